import { sweepDifference, type Sweep, type SweepPair } from '../../features/evals/sweep/results';
import { sweepNotes } from '../sweep';
import type { Section } from './data';
import { html } from './html';
import { lineChart, type Series } from './lineChart';

const TITLE = 'Quality against irrelevant context';

export function sweepSection({ sweeps: { before, after } = {} }: { readonly sweeps?: SweepPair }): Section | undefined {
  if (!before && !after) return undefined;
  const difference = before && after && sweepDifference(before, after);
  if (difference)
    return { title: TITLE, body: html`<p class="note">The sweeps cannot be compared: ${difference}.</p>` };
  const chart = lineChart({
    title: 'Questions passed at each length of filler',
    x: { label: 'Tokens of irrelevant text (filler)' },
    y: { label: 'Passed', max: 100, format: (percent) => `${Math.round(percent)}%` },
    series: [...seriesOf('Before', before), ...seriesOf('After', after)],
  });
  const notes = [
    ...sweepNotes([before ?? [], after ?? []].flat()),
    ...(before ? [] : ['There is no sweep of the earlier state to compare with.']),
    ...(after ? [] : ['This sweep is stale: there is none of the current files.']),
  ];
  return { title: TITLE, body: html`${chart}${notes.map((note) => html`<p class="note">${note}</p>`)}` };
}

function seriesOf(label: string, sweep: Sweep | undefined): Series[] {
  if (!sweep) return [];
  const scored = sweep.points.filter(({ total }) => total > 0);
  return [{ label, points: scored.map(({ length, passed, total }) => ({ x: length, y: (100 * passed) / total })) }];
}
