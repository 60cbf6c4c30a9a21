import type { Analysis } from '../../analysis/analysis';
import { sum } from '../../base/collections';
import { formatCount, formatDollars, plural } from '../../base/wording';
import { rentOf } from '../../report/totals';
import { resolveModel, type Model } from '../../tokens/models';

/** Of the input alone, before the provider's prompt cache. */
export interface Cost {
  readonly requests: number;
  readonly tokens: number;
  readonly dollars?: number;
}

/** `paid` is the model that requests of these sizes go to at its list price. */
export function costOf(sizes: readonly number[], paid?: Model): Cost {
  const dollars = paid?.price && sum(sizes.map((size) => rentOf(size, paid, '')?.perTurn.uncached ?? 0));
  return { requests: sizes.length, tokens: sum(sizes), dollars };
}

/** `2 requests, ≈9,100 input tokens`, and the price before what is `unpriced`. */
export function costText({ requests, tokens, dollars }: Cost, unpriced: string): string {
  const price = dollars ? `, ≈${formatDollars(dollars)} before ${unpriced}` : '';
  return `${plural(requests, 'request')}, ≈${formatCount(tokens)} input tokens${price}`;
}

export function sizeOf({ setup }: Analysis, texts: readonly string[], paid?: string): string {
  const { model, counter } = setup.context;
  const judge = paid === undefined ? undefined : resolveModel(paid);
  const sizes = texts.map((text) => counter.offline.text(text));
  // The user may have given the counted model a price of their own.
  return costText(costOf(sizes, judge?.id === model.id ? model : judge), 'output');
}
