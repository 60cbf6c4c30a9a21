import type { ScannedItem, Start } from '../../report/item';
import { totalOf } from '../../report/totals';
import type { Counter } from '../../tokens/counter';
import { resolveModel, type Model } from '../../tokens/models';
import type { Client, ScanContext } from '../client';
import { densityOf } from './builtIn';
import { Scan } from './scan';

/** A subagent's own conversation, on the model that it names or else on the main one. It is always counted offline. */
export function subagentContext({ context }: Scan, client: Pick<Client, 'window'>, modelId?: string): ScanContext {
  const { offline } = context.counter;
  const model = modelId ? resolveModel(modelId) : context.model;
  if (model.id === context.model.id && !(model.longContext && modelId)) return { ...context, counter: offline };
  const window = client.window?.(model, context, context.editor, context.version)?.value ?? model.window;
  return { ...context, model, window, counter: scaled(offline, context.model, model) };
}

/** Only the main model's tokenizer is loaded, so another's counts are taken in proportion. */
function scaled(counter: Counter, from: Model, to: Model): Counter {
  const scale = (tokens: number): number => Math.round((tokens * densityOf(to)) / densityOf(from));
  const other: Counter = {
    ...counter,
    text: (text) => scale(counter.text(text)),
    tool: (tool) => scale(counter.tool(tool)),
    preamble: () => to.preamble[0],
    get offline(): Counter {
      return other;
    },
  };
  return other;
}

/** Reads the setup once more, without adding rows or findings to `main`. */
export function itemsApart(main: Scan, context: ScanContext, read: (scan: Scan) => void): ScannedItem[] {
  const scan = new Scan(context, main.clientLabel);
  scan.run({ scan: read });
  return scan.items;
}

export function startOf({ window }: ScanContext, items: readonly ScannedItem[]): Start {
  const tokens = totalOf(items);
  return { tokens, share: tokens / window, complete: items.every((item) => item.tokens !== null), items };
}
