import type { Tokenizer } from './counter';

const FEATURES: readonly (readonly [RegExp, number, number])[] = [
  [/[A-Za-z]+/g, 0.819, -0.236],
  [/[a-z]/g, 0.033, 0.352],
  [/[A-Z]/g, 0.602, 1.195],
  [/\d{1,3}/g, 2.071, 1.963],
  [/[!-/:-@[-`{-~]+/g, 1.089, 0.932],
  [/[!-/:-@[-`{-~]/g, -0.008, 0.092],
  [/\n+|\t+| {2,}/g, 0.837, 1.673],
  [/[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]/g, 1.262, 1.243],
  [/[\u00c0-\u024f\u1e00-\u1eff]/g, 2.419, 3.164],
  [/[\u0080-\u00bf\u0250-\u1dff\u1f00-\u1fff]/g, 0.769, 0.761],
  [/[\u2000-\u2fff\ud800-\udfff\ufe00-\ufe0f]/g, 2.89, 2.738],
];

export function estimateCounter(tokenizer: Exclude<Tokenizer, 'o200k'>): (text: string) => number {
  return (text) =>
    Math.round(
      FEATURES.reduce(
        (total, [pattern, old, current]) =>
          total + (text.match(pattern)?.length ?? 0) * (tokenizer === 'claude-new' ? current : old),
        0,
      ),
    );
}
