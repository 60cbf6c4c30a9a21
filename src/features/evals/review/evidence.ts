import { unique } from '../../../base/collections';
import { formatCount, formatShare, listOf, plural } from '../../../base/wording';
import { compareRuns } from '../selection/compare';
import type { EvalRun } from '../storedRuns';
import { sweepDifference, type Sweep } from '../sweep/results';
import { modelLine, noEvidence, pairOf, type Outcome, type States } from './verdict';

/** `lostQueries` come from the free check, which needs no run. The `personal` queries are not quoted. */
export function curation(
  runs: readonly EvalRun[],
  states: States,
  lostQueries: readonly string[],
  personal: readonly string[],
): Outcome {
  const current = runs.find(({ state }) => state === states.after);
  const lost = [
    ...new Set([...lostQueries, ...(current?.cases ?? []).filter((each) => each.lost).map(({ query }) => query)]),
  ];
  if (lost.length > 0)
    return {
      verdict: 'fail',
      figures: [
        `Coverage was lost: no expected tool is left for ${listOf(unique(lost.map((query) => (personal.includes(query) ? 'a personal case' : `"${query}"`))))}.`,
      ],
    };
  // A run of a few cases from the Testing view does not replace a whole one.
  const pair = pairOf(
    runs.toSorted((a, b) => b.cases.length - a.cases.length),
    states,
    'selection eval',
  );
  if ('verdict' in pair) return pair;
  if (pair.before.model !== pair.after.model)
    return noEvidence(`The model differs: ${pair.before.model} against ${pair.after.model}.`);
  const { before, after, paired, broke, mended, tooFew, errors } = compareRuns(pair.before, pair.after);
  const figures = [
    `Accuracy went from ${formatShare(before.value)} to ${formatShare(after.value)} (95% interval ${formatShare(after.low)} to ${formatShare(after.high)}).`,
    `Of ${plural(paired, 'case')}, ${broke.length} broke and ${mended.length} mended.`,
    modelLine(pair.after),
  ];
  if (broke.length > mended.length) return { verdict: 'fail', figures };
  if (errors > 0) return noEvidence(...figures, `${plural(errors, 'request')} failed. Run the eval again.`);
  // Deleting the cases that a cut would fail must not make it pass.
  const asked = new Set(pair.after.cases.map(({ query }) => query));
  const dropped = pair.before.cases.filter(({ query }) => !asked.has(query)).length;
  if (dropped > 0) return noEvidence(...figures, `${plural(dropped, 'case')} of the baseline's run did not run again.`);
  return tooFew ? noEvidence(...figures, 'There are too few cases to tell.') : { verdict: 'pass', figures };
}

export function reliability(sweeps: readonly Sweep[], states: States): Outcome {
  const pair = pairOf(sweeps, states, 'sweep');
  if ('verdict' in pair) return pair;
  const difference = sweepDifference(pair.before, pair.after);
  if (difference !== undefined) return noEvidence(`The sweeps cannot be compared: ${difference}`);
  const rateAt = ({ points }: Sweep, length: number): number => {
    const point = points.find((each) => each.length === length);
    return point && point.errors === 0 ? point.passed / point.total : NaN;
  };
  const rates = pair.after.lengths.map((length) => ({
    length,
    before: rateAt(pair.before, length),
    after: rateAt(pair.after, length),
  }));
  const scored = rates.filter(({ before, after }) => !Number.isNaN(before + after));
  const figures = [
    ...scored.map(
      ({ length, before, after }) =>
        `With ${formatCount(length)} irrelevant tokens: from ${formatShare(before)} to ${formatShare(after)}.`,
    ),
    modelLine(pair.after),
  ];
  if (scored.every(({ before }) => before === 0) && scored.length > 0)
    return noEvidence(...figures, 'No question passed on the baseline, so nothing could get worse.');
  if (scored.some(({ before, after }) => after < before)) return { verdict: 'fail', figures };
  return scored.length < rates.length || scored.length === 0
    ? noEvidence(...figures, 'Some requests failed. Run the sweep again.')
    : { verdict: 'pass', figures };
}
