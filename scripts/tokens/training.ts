import { memoByObject } from '../../src/base/memo';
import { COEFFICIENT_SCALE, type EstimatedTokenizer } from '../../src/tokens/estimate';
import { FEATURE_COUNT, visitFeatures } from '../../src/tokens/features';
import { composed } from '../../src/tokens/unicode';
import type { Sample } from './data';
import { ridge, type Row } from './regression';

const PENALTY = 0.1;
/** The kinds of text that the product counts most weigh most. */
const EMPHASIS: Readonly<Record<string, number>> = {
  agent: 3,
  tool: 3,
  description: 2,
  manual: 2,
  code: 2,
  prose: 2,
  declaration: 0.5,
};
/** Keeps the shortest passages from outweighing the rest. */
const SMOOTHING_TOKENS = 20;

const featuresOf = memoByObject((sample: Sample): Pick<Row, 'features' | 'counts'> => {
  const counts = new Map<number, number>();
  visitFeatures(composed(sample.text), (feature) => counts.set(feature, (counts.get(feature) ?? 0) + 1));
  return { features: Uint16Array.from(counts.keys()), counts: Float32Array.from(counts.values()) };
});

export function fitCoefficients(samples: readonly Sample[], tokenizer: EstimatedTokenizer): number[] {
  const rows = samples.map((sample): Row => {
    const target = sample.tokens[tokenizer];
    return { ...featuresOf(sample), target, weight: (EMPHASIS[sample.kind] ?? 1) / (target + SMOOTHING_TOKENS) };
  });
  const solution = ridge(rows, new Float64Array(FEATURE_COUNT).fill(PENALTY));
  return Array.from(solution, (value) => Math.round(value * COEFFICIENT_SCALE));
}
