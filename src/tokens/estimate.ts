import coefficients from './coefficients.json';
import type { Tokenizer } from './counter';
import { visitFeatures } from './features';

export type EstimatedTokenizer = Exclude<Tokenizer, 'o200k'>;

/** Coefficients are stored as whole numbers: this many make one token. */
export const COEFFICIENT_SCALE = 1000;

/** A weighted sum of the features of a text. `scripts/tokens/fit.ts` writes the weights. */
export function estimateCounter(
  tokenizer: EstimatedTokenizer,
  weights: readonly number[] = coefficients[tokenizer],
): (text: string) => number {
  const table = Int32Array.from(weights);
  return (text) => {
    const total = new Float64Array(1);
    visitFeatures(text, (feature) => {
      total[0] = (total[0] ?? 0) + (table[feature] ?? 0);
    });
    return Math.round((total[0] ?? 0) / COEFFICIENT_SCALE);
  };
}
