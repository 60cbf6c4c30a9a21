import { groupBy } from '../../base/collections';
import { formatCount, formatShare, listOf, plural } from '../../base/wording';
import { isLost, type Audit, type AuditedPassage } from '../../features/audit';

export type Passages = readonly [AuditedPassage, ...AuditedPassage[]];

/** On one line, without markers and emphasis. */
export function gist(text: string): string {
  return text
    .replace(/^\s*(?:[-*+>]|\d+[.)])\s+(\[[ x]\] )?|^\s*(`{3,}|~{3,}).*|\*\*/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function changeOf({ before, after }: Audit['clients'][number]): string {
  if (before === after || before === 0) return before === after ? 'no change' : 'all new';
  return `${formatShare(Math.abs(1 - after / before))} ${after < before ? 'less' : 'more'}`;
}

export function savingOf(client: Audit['clients'][number]): string {
  return `${client.label} ${formatCount(client.before)} → ${formatCount(client.after)} (${changeOf(client)})`;
}

export function bySection(passages: readonly AuditedPassage[]): Passages[] {
  return [...groupBy(passages, ({ sections }) => sections[0]).values()];
}

export function unexplained({ passages }: Audit): AuditedPassage[] {
  return passages.filter((passage) => isLost(passage) && !passage.reason);
}

/** The rewordings that may have changed what the agent does, the likeliest first. */
export function changedRules({ passages }: Audit): AuditedPassage[] {
  const weightOf = ({ isRule, dropped = [] }: AuditedPassage): number =>
    2 * Number(isRule && dropped.length > 0) + Number(dropped.length > 0) + Number(isRule);
  return passages
    .filter((one) => one.fate === 'reworded' && weightOf(one) > 0)
    .sort((a, b) => weightOf(b) - weightOf(a));
}

/** Rules that an agent now has to go and fetch. */
export function deferredRules({ passages }: Audit): AuditedPassage[] {
  return passages.filter(({ isDeferredRule }) => isDeferredRule);
}

export function forWhom({ clients }: AuditedPassage): string {
  return clients ? ` for ${listOf(clients)}` : '';
}

export function verdictOf(audit: Audit): string {
  const [lost, { problems, passages }] = [unexplained(audit), audit];
  const faults = [
    ...(problems.length > 0 ? [plural(problems.length, 'problem')] : []),
    ...(lost.length > 0 ? [`${plural(lost.length, 'passage')} lost without a reason`] : []),
  ];
  if (faults.length > 0) return `The audit fails: ${listOf(faults)}.`;
  if (passages.length === 0) return 'The audit passes: every passage is still sent on every turn.';
  return `The audit passes: ${passages.some(isLost) ? 'each loss has a reason' : 'no passage is lost'}.`;
}
