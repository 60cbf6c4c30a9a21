import { sweepDifference, type Sweep, type SweepPair } from '../../features/evals/sweep/results';
import { verdictLabel } from '../review';
import { sweepNotes } from '../sweep';
import type { PageData, Section } from './data';
import { element, html, notes } from './html';
import { lineChart, type Series } from './lineChart';

export function reviewSection({ review }: PageData): Section | undefined {
  if (!review) return undefined;
  const entries = review.verdicts.map((it) => element('li', [element('strong', verdictLabel(it)), notes(it.figures)]));
  const passes = review.verdicts.filter(({ verdict }) => verdict === 'pass').length;
  const progress = review.passed ? 'passed' : `${passes} of ${entries.length} checks passed so far`;
  return { title: `Review: ${progress}`, body: element('ol', entries) };
}

export function sweepSection({ before, after }: SweepPair = {}): Section | undefined {
  if (!before && !after) return undefined;
  const title = 'Quality against irrelevant context';
  const difference = before && after && sweepDifference(before, after);
  if (difference) return { title, body: element('p', `The sweeps cannot be compared: ${difference}.`, 'note') };
  const chart = lineChart({
    title: 'Questions passed at each length of filler',
    x: { label: 'Tokens of irrelevant text (filler)' },
    y: { label: 'Passed', max: 100, format: (percent) => `${Math.round(percent)}%` },
    series: [...seriesOf('Before', before), ...seriesOf('After', after)],
  });
  const conditions = notes([
    ...sweepNotes([before ?? [], after ?? []].flat()),
    !before && 'There is no sweep of the earlier state to compare with.',
    !after && 'This sweep is stale: there is none of the current files.',
  ]);
  return { title, body: html`${chart}${conditions}` };
}

function seriesOf(label: string, sweep: Sweep | undefined): Series[] {
  if (!sweep) return [];
  const scored = sweep.points.filter(({ total }) => total > 0);
  return [{ label, points: scored.map(({ length, passed, total }) => ({ x: length, y: (100 * passed) / total })) }];
}
