import { groupBy } from '../../../base/collections';
import type { CaseResult, EvalRun } from '../storedRuns';

/** Below this, even a perfect score leaves room for one mistake in six. */
export const FEWEST_CASES = 20;
/** A fall that chance would bring less often than this is taken as real. */
export const SIGNIFICANCE = 0.05;
const Z_95 = 1.96;

/** With Wilson's 95% interval. Failed requests are not scored. */
export interface Accuracy {
  readonly value: number;
  readonly low: number;
  readonly high: number;
  readonly scored: number;
}

interface Confusion {
  readonly expected: string;
  readonly chosen: string;
  readonly count: number;
}

/** Over the cases that were scored in both runs. */
export interface Comparison {
  readonly before: Accuracy;
  readonly after: Accuracy;
  readonly paired: number;
  readonly broke: string[];
  readonly mended: string[];
  /** In the later run. */
  readonly confused: Confusion[];
  readonly tooFew: boolean;
  /** Cases whose request failed in either run. */
  readonly errors: number;
}

type Results = Pick<EvalRun, 'cases'>;

export function accuracyOf(cases: readonly CaseResult[]): Accuracy {
  const scored = cases.filter(({ correct }) => correct !== null).length;
  if (scored === 0) return { value: 0, low: 0, high: 1, scored };
  const value = cases.filter(({ correct }) => correct).length / scored;
  const weight = Z_95 ** 2 / scored;
  const centre = (value + weight / 2) / (1 + weight);
  const margin = Math.sqrt(weight * value * (1 - value) + weight ** 2 / 4) / (1 + weight);
  return { value, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin), scored };
}

export function confusionsOf(cases: readonly CaseResult[]): Confusion[] {
  const pairs = cases.flatMap(({ correct, lost, expected, chosen }) =>
    correct === false && !lost && chosen !== null && expected.length > 0
      ? { expected: expected.join(' or '), chosen }
      : [],
  );
  return [...groupBy(pairs, (pair) => JSON.stringify(pair)).values()]
    .map((same) => ({ ...same[0], count: same.length }))
    .sort((a, b) => b.count - a.count);
}

/** Cases pair up by their query; repeats of a query pair in order. */
export function compareRuns(before: Results, after: Results): Comparison {
  const earlier = groupBy(before.cases, ({ query }) => query);
  const matched = after.cases.flatMap((now) => {
    const then = earlier.get(now.query)?.shift();
    return then ? { then, now } : [];
  });
  const pairs = matched.filter(({ then, now }) => then.correct !== null && now.correct !== null);
  return {
    before: accuracyOf(pairs.map(({ then }) => then)),
    after: accuracyOf(pairs.map(({ now }) => now)),
    paired: pairs.length,
    broke: pairs.filter(({ then, now }) => then.correct && !now.correct).map(({ now }) => now.query),
    mended: pairs.filter(({ then, now }) => !then.correct && now.correct).map(({ now }) => now.query),
    confused: confusionsOf(after.cases),
    tooFew: pairs.length < FEWEST_CASES,
    errors: matched.length - pairs.length,
  };
}

/** The one-sided sign test: how often at least this many of the flips would be for the worse by chance. */
export function chanceOfFall({ broke, mended }: Comparison): number {
  const flips = broke.length + mended.length;
  let logTerm = -flips * Math.LN2;
  let chance = 0;
  for (let count = 0; count <= mended.length; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log((flips - count) / (count + 1));
  }
  return Math.min(1, chance);
}
