import type { Analysis } from '../../analysis/analysis';
import { sum } from '../../base/collections';
import { formatCount, formatDollars, plural } from '../../base/wording';
import { rentOf } from '../../report/totals';
import { resolveModel } from '../../tokens/models';

export interface Reply {
  readonly text: string;
  /** Who answered, as the endpoint or the editor reports it. */
  readonly model?: string;
}

/** Gets the user's own model's reply to a text, whatever the text is about. */
export interface Replier {
  /** The model's name, where it is known before it replies. */
  readonly model?: string;
  /** Where the text goes, for the user to see first. */
  readonly destination: string;
  /** Rejects with an `InputError` that names the cause, or with the signal's reason. */
  reply(text: string, signal: AbortSignal): Promise<Reply>;
}

/** `2 requests, ≈9,100 input tokens`. `paid` is the model that they go to at its list price. */
export function sizeOf({ setup }: Analysis, texts: readonly string[], paid?: string): string {
  const { model: counted, counter } = setup.context;
  const judge = resolveModel(paid ?? counted.id);
  // The user may have given the counted model a price of their own.
  const model = judge.id === counted.id ? counted : judge;
  const sizes = texts.map((text) => counter.offline.text(text));
  const dollars = sum(sizes.map((size) => rentOf(size, model, '')?.perTurn.uncached ?? 0));
  const price = paid !== undefined && dollars > 0 ? `, ≈${formatDollars(dollars)} before output` : '';
  return `${plural(texts.length, 'request')}, ≈${formatCount(sum(sizes))} input tokens${price}`;
}
