import { listOf, plural } from '../../base/wording';
import type { Review } from '../../features/plan/review';
import { changeOf, quote } from '../audit/wording';
import { formatBound, formatTokens } from '../figures';
import type { Outcome, ShownPlan, Status, Totals, Warnings } from './data';

type Start = Pick<ShownPlan, 'summary' | 'before'>;

/** The project's own tokens and the total, each before and after. */
export function figuresOf({ summary, before }: Start, after: Totals): string[] {
  const line = (label: string, from: number, to: number, isPartial?: boolean): string => {
    const share = from > 0 && from !== to ? ` (${changeOf({ before: from, after: to })})` : '';
    return `${label}: ${formatBound(from, isPartial, summary)} → ${formatBound(to, isPartial, summary)}${share}`;
  };
  return [
    line("The project's own", before.own, after.own, before.isOwnPartial),
    line('Total', before.total, after.total, !summary.complete),
  ];
}

export function savingOf({ summary, before }: Start, after: Totals, tense: 'now' | 'past' = 'now'): string {
  const saved = before.total - after.total;
  const [saves, adds] = tense === 'now' ? ['Saves', 'Adds'] : ['Saved', 'Added'];
  return `${saved < 0 ? adds : saves} ${formatTokens(Math.abs(saved), summary)} tokens on every turn`;
}

export function statusOf(
  plan: ShownPlan,
  ticked: number,
  { after, warnings }: Pick<Outcome, 'after' | 'warnings'>,
): Status {
  return {
    warnings,
    saving:
      ticked > 0
        ? `${savingOf(plan, after)}, with ${ticked} of ${plural(plan.steps.length, 'step')}`
        : 'No step is ticked',
    figures: figuresOf(plan, after).join(' · '),
    canApply: ticked > 0,
  };
}

/** What to read before moves are applied: the audit's problems, and the rules that would leave the prompt. */
export function reviewWarnings({ problems, leaving }: Review): Warnings | undefined {
  const rules = leaving.filter(({ isDeferredRule }) => isDeferredRule).map(({ text }) => quote(text, 200));
  const counts = [
    ...(problems.length > 0 ? [plural(problems.length, 'problem')] : []),
    ...(rules.length > 0 ? [`${plural(rules.length, 'rule')} that would no longer be sent on every turn`] : []),
  ];
  const lines = [...problems.map((problem) => `Problem: ${problem}`), ...rules];
  return lines.length > 0 ? { title: `The audit finds ${listOf(counts)}`, lines } : undefined;
}

export function whyNoSteps({ summary, before }: ShownPlan): string {
  const sends = `${summary.clientLabel} sends ${formatBound(before.total, !summary.complete, summary)} tokens on every turn`;
  if (before.own === 0) return `${sends}, and none of those come from this project. The plan edits nothing outside it.`;
  return `${sends}, of which ${formatBound(before.own, before.isOwnPartial, summary)} are the project's own. The plan has no step of its own for them.`;
}
