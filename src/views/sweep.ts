import { sum } from '../base/collections';
import { formatCount, formatShare, plural } from '../base/wording';
import type { Sweep, SweepPoint } from '../features/evals/sweep/results';

/** A row for each length, with a cell for each sweep. The sweeps have the same lengths. */
export function sweepRows(sweeps: readonly Sweep[]): { label: string; cells: string[] }[] {
  return (sweeps[0]?.lengths ?? []).map((length) => ({
    label: formatCount(length),
    cells: sweeps.map(({ points }) => pointText(points.find((point) => point.length === length))),
  }));
}

function pointText(point: SweepPoint | undefined): string {
  const score = point?.total
    ? `${point.passed} of ${point.total} (${formatShare(point.passed / point.total)})`
    : 'no answer';
  return point?.errors ? `${score}, ${plural(point.errors, 'error')}` : score;
}

/** The conditions that the sweeps share. */
export function sweepNotes(sweeps: readonly Sweep[]): string[] {
  const [first] = sweeps;
  if (!first) return [];
  const errors = sum(sweeps.flatMap(({ points }) => points.map((point) => point.errors)));
  const model = first.local ? `a model on this machine, addressed as ${first.model}` : first.model;
  return [
    `Answered by ${model}. Task ${first.task}, seed ${first.seed}.`,
    ...(errors > 0 ? [`Not scored: ${plural(errors, 'request')} that failed or did not run.`] : []),
  ];
}
