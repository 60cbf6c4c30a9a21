import type { Analysis } from '../analysis/analysis';
import { collectionOf } from '../analysis/lintInput';
import { groupBy } from '../base/collections';
import { memoByObject } from '../base/memo';
import { listOf, plural } from '../base/wording';
import { hasBlank, judgedBy, type Finding } from '../report/finding';
import type { Choice } from '../report/item';
import { SEVERITIES, type RuleId } from '../report/rules';
import { entryOf, isLikely, lookAlikesIn, membersOf } from './lookAlikes';

/** What a person reads as one finding, in the terminal and in Problems. Its other fields are those of its first part. */
export type Entry<T extends Finding = Finding> = T & {
  readonly parts: readonly [T, ...T[]];
  /** The server, "skills" or "subagents", where it speaks for all that lack "when not to use". */
  readonly collection?: string;
};

/** What the findings are about. */
export interface Subjects {
  readonly choices: readonly Choice[];
  /** The subjects whose missing "when not to use" is a note where several lack it, although each alone is a hint. */
  readonly noted?: ReadonlySet<string>;
}

/** Within a severity: what is wrong, then what misleads, then what costs, and advice last. Other rules are faults of the setup. */
const BY_HARM: readonly RuleId[] = [
  'empty-description',
  'overlap',
  'vague-description',
  'schema-waste',
  'oversized-description',
  'repeated-text',
  'too-many-tools',
  'unbounded-results',
  'tool-family',
  'duplicates-built-in',
  'caveat-first',
  'missing-when-not',
  'missing-when-to-use',
  'undocumented-output',
];

/** Up to so many warnings of one rule about one server each keep an entry. */
const MOST_APART = 3;
const MOST_NAMED = 5;

export function subjectsOf(analysis: Analysis): Subjects {
  const isSet = analysis.project.settings.rules?.['missing-when-not'] !== undefined;
  const own = analysis.items.filter(({ kind, scope, plugin }) => kind !== 'tool' && scope === 'project' && !plugin);
  return {
    choices: analysis.lintInput().choices,
    noted: new Set(isSet ? [] : own.flatMap(({ choice }) => (choice?.site ? choice.subject : []))),
  };
}

export const shownEntries = memoByObject((analysis: Analysis) => entriesOf(analysis.findings(), subjectsOf(analysis)));

/** Folds what would be said many times, and puts the most harmful first. */
export function entriesOf<T extends Finding>(findings: readonly T[], { choices, noted }: Subjects): Entry<T>[] {
  const bySubject = new Map(choices.map((choice) => [choice.subject, choice]));
  const choiceOf = ({ subjects: [subject = ''] }: Finding): Choice | undefined => bySubject.get(subject);
  const nameOf = (subject: string): string => bySubject.get(subject)?.name ?? subject;
  const pairs = findings.filter(({ rule }) => rule === 'overlap');
  const groups = lookAlikesIn(pairs);
  const grouped = new Set(groups.flat());
  const rivals = new Set(membersOf([...grouped].filter(({ severity }) => severity !== 'hint')));
  const lacksWhenNot = (finding: Finding): boolean =>
    finding.rule === 'missing-when-not' && !hasBlank(choiceOf(finding)?.description ?? '');
  const hasRival = (finding: Finding): boolean => lacksWhenNot(finding) && rivals.has(finding.subjects[0] ?? '');
  const told = findings.filter((finding) => finding.rule !== 'overlap' && !hasRival(finding));
  const notes = told.filter((finding) => lacksWhenNot(finding) && noted?.has(finding.subjects[0] ?? ''));
  const several = [...groupBy(notes, (note) => choiceOf(note)?.kind).values()].filter(({ length }) => length > 1);
  const raised = new Set(several.flat());
  const rest = told.map((finding): T => (raised.has(finding) ? { ...finding, severity: 'info' } : finding));
  const alike = groupBy(rest, (finding) => {
    const choice = choiceOf(finding);
    const { rule, severity, saves } = finding;
    // A saving is already one finding for its server, and a blank is the user's unfinished work.
    const isFolded =
      rule === 'missing-when-not' ? lacksWhenNot(finding) : choice?.kind === 'tool' && saves === undefined;
    return choice && isFolded && severity !== 'hint' ? `${rule} ${severity} ${collectionOf(choice)}` : finding;
  });
  const folded = (parts: [T, ...T[]]): Entry<T>[] => {
    const [first, ...others] = parts;
    const choice = choiceOf(first);
    const isNote = first.severity === 'info' || first.rule === 'missing-when-not';
    if (!choice || parts.length <= (isNote ? 1 : MOST_APART)) return parts.map((part) => ({ ...part, parts: [part] }));
    const common = { ...first, subjects: membersOf(parts), parts };
    if (first.rule !== 'missing-when-not') {
      const names = others.map(({ subjects }) => subjects.map(nameOf).join(' with '));
      return [{ ...common, message: `${first.message} Likewise ${listOf(names, MOST_NAMED)}.` }];
    }
    const collection = collectionOf(choice);
    const isPeer = (other: Choice): boolean =>
      collectionOf(other) === collection && noted?.has(other.subject) === noted?.has(choice.subject);
    const peers = choices.filter(isPeer).map(({ subject }) => subject);
    const warned = findings.filter((it) => hasRival(it) && peers.includes(it.subjects[0] ?? '')).length;
    const counted = `${parts.length + warned} of ${plural(peers.length, choice.kind)}`;
    const named = common.subjects.slice(0, MOST_NAMED).map(nameOf);
    if (parts.length > MOST_NAMED) named.push(`${parts.length - MOST_NAMED} more`);
    if (warned > 0) named.push(`${warned} with a rival`);
    const names = listOf(named, Infinity);
    const where = choice.kind === 'tool' ? ` of ${collection}` : '';
    const message = `${counted}${where} do not say when not to use them: ${names}.${judgedBy(parts.map(({ judge }) => judge))}`;
    return [{ ...common, collection, message }];
  };
  const likely = pairs.filter((pair) => !grouped.has(pair));
  return [
    ...groups.map((group) => ({ ...entryOf(group), parts: group })),
    ...[...alike.values()].flatMap(folded),
    ...likelyEntry(likely, nameOf),
  ].sort(byHarm);
}

function likelyEntry<T extends Finding>(pairs: readonly T[], nameOf: (subject: string) => string): Entry<T>[] {
  const [first, ...others] = pairs.toSorted(byHarm);
  if (!first) return [];
  if (others.length === 0) return [{ ...first, parts: [first] }];
  const parts = [first, ...others] as const;
  const names = parts.map(({ subjects }) => {
    const short = subjects.map(nameOf);
    return (short[0] === short[1] ? subjects : short).join(' or ');
  });
  const more = names.length > MOST_APART ? `; and ${names.length - MOST_APART} more` : '';
  const message = `${parts.length} pairs look alike, and a model can judge whether they compete: ${names.slice(0, MOST_APART).join('; ')}${more}.`;
  return [{ ...first, subjects: membersOf(parts), message, parts }];
}

export function byHarm(a: Finding, b: Finding): number {
  const harm = (finding: Finding): number => (isLikely(finding) ? BY_HARM.length : BY_HARM.indexOf(finding.rule));
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || harm(a) - harm(b);
}
