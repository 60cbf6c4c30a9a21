import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { seededRandom } from '../../../base/random';
import { accuracyOf, chanceOfFall, compareRuns, SIGNIFICANCE, type Accuracy } from './compare';
import { questionOf, type Question } from './questions';
import type { CaseResult } from '../storedRuns';

export interface SizeCurve {
  readonly points: readonly { readonly size: number; readonly accuracy: Accuracy; readonly errors: number }[];
  /** The first size that does worse than the smallest, beyond chance. */
  readonly threshold: number | null;
}

/**
 * The questions at each size: a right tool among seeded others, each catalog inside the next.
 * A size above the smallest whole catalog is lowered to that, so that every point has the same cases.
 */
export function questionsBySize(
  analysis: Analysis,
  questions: readonly Question[],
  sizes: readonly number[],
  seed: number,
): Map<number, Question[]> {
  const random = seededRandom(seed);
  const drawn = questions
    .filter(({ expectation, offered }) => !expectation.lost && offered.length > 0)
    .map((question) => {
      const shuffled = random.shuffled(question.offered);
      const right = shuffled.find((candidate) => question.expectation.right.has(candidate));
      return { question, order: unique(right ? [right, ...shuffled] : shuffled) };
    });
  if (drawn.length === 0) throw new InputError('no case has its expected tool in the catalog');
  const most = drawn.reduce((least, { order }) => Math.min(least, order.length), Infinity);
  const reachable = unique(sizes.map((size) => Math.min(size, most))).sort((a, b) => a - b);
  const questionsAt = (size: number): Question[] =>
    drawn.map(({ question: { prompt, offered, expectation }, order }) => {
      const kept = new Set(order.slice(0, size));
      // The catalog's own order, so that the right tool is not always first.
      const subset = offered.filter((candidate) => kept.has(candidate));
      return questionOf(analysis, prompt, subset, expectation);
    });
  return new Map(reachable.map((size) => [size, questionsAt(size)]));
}

/** `results` goes from the smallest size to the largest. */
export function curveOf(results: readonly { size: number; cases: CaseResult[] }[]): SizeCurve {
  const [smallest] = results;
  const worse = smallest && results.find((point) => chanceOfFall(compareRuns(smallest, point)) < SIGNIFICANCE);
  return {
    points: results.map(({ size, cases }) => {
      const accuracy = accuracyOf(cases);
      return { size, accuracy, errors: cases.length - accuracy.scored };
    }),
    threshold: worse?.size ?? null,
  };
}
