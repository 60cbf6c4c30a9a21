import { groupBy, sum } from '../../src/base/collections';
import { pairKey, type Score, scoreOf } from './scores';

export interface Described {
  readonly subject: string;
  readonly text: string;
}

/** The TF-IDF cosine of every pair, with logarithmic term frequency and smoothed IDF. */
export function cosines(items: readonly Described[]): [string, number][] {
  const counted = items.map(({ subject, text }) => ({
    subject,
    words: groupBy(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [], (word) => word),
  }));
  const documents = groupBy(
    counted.flatMap(({ words }) => [...words.keys()]),
    (word) => word,
  );
  const rarity = (word: string): number => 1 + Math.log((1 + items.length) / (1 + (documents.get(word)?.length ?? 0)));
  const vectors = counted.map(({ subject, words }) => {
    const weights = new Map([...words].map(([word, uses]) => [word, (1 + Math.log(uses.length)) * rarity(word)]));
    return { subject, weights, length: Math.hypot(...weights.values()) || 1 };
  });
  return vectors.flatMap((a, index) =>
    vectors.slice(index + 1).map((b): [string, number] => {
      const product = sum([...a.weights].map(([word, weight]) => weight * (b.weights.get(word) ?? 0)));
      return [pairKey([a.subject, b.subject]), product / a.length / b.length];
    }),
  );
}

/** The threshold is chosen on the labels themselves, which flatters the baseline. */
export function atBestThreshold(
  pairs: readonly (readonly [string, number])[],
  expected: ReadonlySet<string>,
): Score & { threshold: number } {
  const at = (threshold: number): Score & { threshold: number } => ({
    threshold,
    ...scoreOf(new Set(pairs.filter(([, cosine]) => cosine >= threshold).map(([key]) => key)), expected),
  });
  return pairs
    .filter(([key]) => expected.has(key))
    .map(([, cosine]) => at(cosine))
    .reduce((best, next) => (next.f1 > best.f1 ? next : best), at(1));
}
