import { formatShare, plural } from '../../base/wording';
import { formatTokens } from '../figures';
import type { ShownPlan, Status, Totals } from './data';

/** The project's own tokens and the total, each before and after. */
export function figuresOf({ summary, before }: ShownPlan, after: Totals): string[] {
  const line = (label: string, from: number, to: number): string => {
    const share =
      from > 0 && from !== to ? ` (${formatShare(Math.abs(1 - to / from))} ${to < from ? 'less' : 'more'})` : '';
    return `${label}: ${formatTokens(from, summary)} → ${formatTokens(to, summary)}${share}`;
  };
  return [line("The project's own", before.own, after.own), line('Total', before.total, after.total)];
}

export function savingOf({ summary, before }: ShownPlan, after: Totals, tense: 'now' | 'past' = 'now'): string {
  const saved = before.total - after.total;
  const [saves, adds] = tense === 'now' ? ['Saves', 'Adds'] : ['Saved', 'Added'];
  return `${saved < 0 ? adds : saves} ${formatTokens(Math.abs(saved), summary)} tokens on every turn`;
}

export function statusOf(plan: ShownPlan, ticked: number, after: Totals): Status {
  return {
    saving:
      ticked > 0
        ? `${savingOf(plan, after)}, with ${ticked} of ${plural(plan.steps.length, 'step')}`
        : 'No step is ticked',
    figures: figuresOf(plan, after).join(' · '),
    canApply: ticked > 0,
  };
}

export function whyNoSteps({ summary, before }: ShownPlan): string {
  const sends = `${summary.clientLabel} sends ${formatTokens(before.total, summary)} tokens on every turn`;
  if (before.own === 0) return `${sends}, and none of those come from this project. The plan edits nothing outside it.`;
  return `${sends}, of which ${formatTokens(before.own, summary)} are the project's own. The plan has no step of its own for them.`;
}
