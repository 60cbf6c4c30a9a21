import { unique } from '../../../base/collections';
import { formatCount, formatShare, listOf, plural } from '../../../base/wording';
import { compareRuns } from '../selection/compare';
import type { EvalRun } from '../storedRuns';
import { sweepDifference, type Sweep } from '../sweep/results';
import { noEvidence, type Outcome } from './verdict';

/** The keys of the two states under review. `before` is absent without a baseline. */
interface States {
  readonly before?: string;
  readonly after: string;
}

type Evidence = EvalRun | Sweep;
type Pair<T> = Readonly<Record<keyof States, T>>;

/** The first evidence for each state, or what is missing. */
function pairOf<T extends Evidence>(all: readonly T[], states: States, noun: string): Pair<T> | Outcome {
  const before = all.find(({ state }) => state === states.before);
  const after = all.find(({ state }) => state === states.after);
  const older = all.find(({ state }) => state !== states.before);
  const age = `The ${noun} of ${older?.date.slice(0, 10)} is from before the last change. Run it again.`;
  if (!after && older) return { ...noEvidence(age), stale: true };
  if (!after) return noEvidence(`No ${noun} has been run on the current files.`);
  if (states.before === undefined) return noEvidence('There is no baseline to compare with.');
  if (states.before === states.after) return noEvidence('Nothing has changed since the baseline.');
  return before ? { before, after } : noEvidence(`No ${noun} was run on the baseline.`);
}

function modelLine({ model, local }: Evidence): string {
  return local ? `Answered by a server on this machine, under the name ${model}.` : `Answered by ${model}.`;
}

/** `lostQueries` come from the free check, which needs no run. The `personal` queries are not quoted. */
export function curation(
  runs: readonly EvalRun[],
  states: States,
  lostQueries: readonly string[],
  personal: readonly string[],
): Outcome {
  const current = runs.find(({ state }) => state === states.after);
  const lost = [...lostQueries, ...(current?.cases ?? []).filter((each) => each.lost).map(({ query }) => query)];
  const named = unique(lost.map((query) => (personal.includes(query) ? 'a personal case' : `"${query}"`)));
  if (lost.length > 0)
    return { verdict: 'fail', figures: [`Coverage was lost: no expected tool is left for ${listOf(named)}.`] };
  // A run of a few cases from the Testing view does not replace a whole one.
  const largestFirst = runs.toSorted((a, b) => b.cases.length - a.cases.length);
  const pair = pairOf(largestFirst, states, 'selection eval');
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
  const { lengths } = pair.after;
  const scored = lengths
    .map((length) => ({ length, before: rateAt(pair.before, length), after: rateAt(pair.after, length) }))
    .filter(({ before, after }) => !Number.isNaN(before + after));
  const figures = scored.map(
    ({ length, before, after }) =>
      `With ${formatCount(length)} irrelevant tokens: from ${formatShare(before)} to ${formatShare(after)}.`,
  );
  figures.push(modelLine(pair.after));
  if (scored.every(({ before }) => before === 0) && scored.length > 0)
    return noEvidence(...figures, 'No question passed on the baseline, so nothing could get worse.');
  if (scored.some(({ before, after }) => after < before)) return { verdict: 'fail', figures };
  return scored.length < lengths.length
    ? noEvidence(...figures, 'Some requests failed. Run the sweep again.')
    : { verdict: 'pass', figures };
}
