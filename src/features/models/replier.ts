import type { Analysis } from '../../analysis/analysis';
import { sum } from '../../base/collections';
import { formatCount, formatDollars, plural } from '../../base/wording';
import { rentOf } from '../../report/totals';

/** Gets the user's own model's reply to a text, whatever the text is about. */
export interface Replier {
  /** The model's name, where it is known before it replies. */
  readonly model?: string;
  /** Where the text goes, for the user to see first. */
  readonly destination: string;
  /** Rejects with an `InputError` that names the cause, or with the signal's reason. */
  reply(text: string, signal: AbortSignal): Promise<string>;
}

/** `2 requests, ≈9,100 input tokens`. `isPriced` says that they go to the analysis's model, at its list price. */
export function sizeOf({ setup }: Analysis, texts: readonly string[], isPriced = false): string {
  const { model, counter } = setup.context;
  const sizes = texts.map((text) => counter.offline.text(text));
  const dollars = sum(sizes.map((size) => rentOf(size, model, '')?.perTurn.uncached ?? 0));
  const price = isPriced && dollars > 0 ? `, ≈${formatDollars(dollars)} before output` : '';
  return `${plural(texts.length, 'request')}, ≈${formatCount(sum(sizes))} input tokens${price}`;
}
