import { groupBy, unique } from '../../base/collections';
import { formatCount, formatShare, listOf, plural, shortened } from '../../base/wording';
import { isLost, type Audit, type AuditedPassage } from '../../features/audit';

export type Passages = readonly [AuditedPassage, ...AuditedPassage[]];

/** On one line, without markers and emphasis. */
export function gist(text: string): string {
  return text
    .replace(/^\s*(?:[-*+>]|\d+[.)])\s+(\[[ x]\] )?|^\s*(`{3,}|~{3,}).*|\*\*/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function changeOf({ before, after }: { before: number; after: number }): string {
  if (before === after || before === 0) return before === after ? 'no change' : 'all new';
  return `${formatShare(Math.abs(1 - after / before))} ${after < before ? 'less' : 'more'}`;
}

export function savingOf(client: Audit['clients'][number]): string {
  return `${client.label} ${formatCount(client.before)} → ${formatCount(client.after)} (${changeOf(client)})`;
}

export function bySection(passages: readonly AuditedPassage[]): Passages[] {
  return [...groupBy(passages, ({ sections }) => sections[0]).values()];
}

/** The passages as every rendering sorts them. */
export interface Digest {
  /** Without a reason. */
  readonly lost: readonly AuditedPassage[];
  readonly explained: readonly AuditedPassage[];
  /** The rewordings that may have changed what the agent does, the likeliest first. */
  readonly changed: readonly AuditedPassage[];
  /** Those, and then the others. */
  readonly reworded: readonly AuditedPassage[];
  /** Rules that an agent now has to go and fetch. */
  readonly deferred: readonly AuditedPassage[];
  /** By the place that they went to, the most first. */
  readonly moves: readonly Passages[];
}

export function digestOf(passages: readonly AuditedPassage[]): Digest {
  const weightOf = ({ isRule, dropped = [] }: AuditedPassage): number =>
    2 * Number(isRule && dropped.length > 0) + Number(dropped.length > 0) + Number(isRule);
  const reworded = passages.filter(({ fate }) => fate === 'reworded').sort((a, b) => weightOf(b) - weightOf(a));
  const moved = passages.filter(({ fate }) => fate === 'moved' || fate === 'duplicate');
  return {
    lost: passages.filter((one) => isLost(one) && !one.reason),
    explained: passages.filter((one) => isLost(one) && one.reason),
    changed: reworded.filter(weightOf),
    reworded,
    deferred: passages.filter(({ isDeferredRule }) => isDeferredRule),
    moves: [...groupBy(moved, ({ fate, to }) => `${fate} ${to?.path}`).values()].sort((a, b) => b.length - a.length),
  };
}

export const DEFERRED = 'Rules that are no longer sent on every turn';

export function quote(text: string, length: number): string {
  return shortened(gist(text), length);
}

export function dropsOf({ dropped = [] }: AuditedPassage, most = 5): string {
  const facts = dropped.map((fact) => `"${shortened(fact, 32)}"`);
  return listOf(facts, most);
}

/** What stands before the place that the passages went to, and the headings that they came from. */
export function moveOf(group: Passages, nameOf: (path: string) => string): [what: string, whence: string] {
  const headings = unique(group.map(({ heading, from }) => `"${quote(heading ?? nameOf(from.path), 30)}"`));
  return [`${plural(group.length, 'passage')} ${group[0].fate === 'moved' ? 'to' : 'already in'}`, listOf(headings)];
}

export function forWhom({ clients }: AuditedPassage): string {
  return clients ? ` for ${listOf(clients)}` : '';
}

export function verdictOf({ problems, passages }: Audit): string {
  const { lost } = digestOf(passages);
  const faults = [
    ...(problems.length > 0 ? [plural(problems.length, 'problem')] : []),
    ...(lost.length > 0 ? [`${plural(lost.length, 'passage')} lost without a reason`] : []),
  ];
  if (faults.length > 0) return `The audit fails: ${listOf(faults)}.`;
  if (passages.length === 0) return 'The audit passes: every passage is still sent on every turn.';
  return `The audit passes: ${passages.some(isLost) ? 'each loss has a reason' : 'no passage is lost'}.`;
}
