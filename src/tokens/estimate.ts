import coefficients from './coefficients.json';
import type { Tokenizer } from './counter';
import { visitFeatures } from './features';
import { composed } from './unicode';

export type EstimatedTokenizer = Exclude<Tokenizer, 'o200k'>;

/** Coefficients are stored as whole numbers: this many make one token. */
export const COEFFICIENT_SCALE = 1000;

/** A weighted sum of the features of a text. `scripts/tokens/fit.ts` writes the weights. */
export function estimateCounter(
  tokenizer: EstimatedTokenizer,
  weights: readonly number[] = coefficients[tokenizer],
): (text: string) => number {
  let total = 0;
  // One function for all texts, so that the engine inlines it.
  const add = (feature: number): void => {
    total += weights[feature] ?? 0;
  };
  return (text) => {
    total = 0;
    visitFeatures(composed(text), add);
    return Math.round(total / COEFFICIENT_SCALE);
  };
}
