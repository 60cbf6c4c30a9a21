import { memoByObject, memoByText } from '../base/memo';
import type { Counter, SentTool, Tokenizer } from './counter';
import { estimateCounter } from './estimate';
import type { Model } from './models';
import { renderTool, type ToolFormat } from './toolFormats';

export type TextCounter = (text: string) => number;

const TOKENIZER_NAMES: Readonly<Record<Tokenizer, string>> = {
  'claude-new': 'the tokenizer of Claude 4.7 and later',
  'claude-old': 'the tokenizer of Claude 3 to 4.6',
  gemini: "Gemini's tokenizer",
  o200k: "OpenAI's o200k tokenizer",
};

/** The best counter that needs no network. `vocabulary` must be the one of this model's tokenizer. */
export async function offlineCounter(model: Model, vocabulary?: TextCounter): Promise<Counter> {
  const { tokenizer } = model;
  const count =
    vocabulary ?? (tokenizer === 'o200k' ? (await import('./o200k')).countO200k : estimateCounter(tokenizer));
  const text = memoByText((content) => (content === '' ? 0 : Math.max(1, count(content))));
  const method = vocabulary ? 'exact count with' : tokenizer === 'o200k' ? 'estimate with' : 'estimate for';
  const counter: Counter = {
    name: vocabulary ? 'vocabulary' : 'estimate',
    label: `${method} ${TOKENIZER_NAMES[tokenizer]}`,
    exact: vocabulary !== undefined,
    text,
    tool: toolCounter(text, model.toolFormat),
    preamble: () => model.preamble[0],
    get offline(): Counter {
      return counter;
    },
  };
  return counter;
}

/** Clients rename and re-describe tools but keep their schema objects, so those are the key. */
function toolCounter(text: TextCounter, format: ToolFormat): (tool: SentTool) => number {
  const countsOf = memoByObject<object, Map<string, { description?: string; tokens: number }>>(() => new Map());
  return (tool) => {
    const counts = countsOf(tool.inputSchema);
    const known = counts.get(tool.name);
    if (known && known.description === tool.description) return known.tokens;
    const tokens = text(renderTool(tool, format));
    counts.set(tool.name, { description: tool.description, tokens });
    return tokens;
  };
}
