import { groupBy, unique } from '../base/collections';
import { memoByKey } from '../base/memo';
import { listOf } from '../base/wording';
import { judgedBy, type Finding } from '../report/finding';

const MOST_NAMED = 6;

/** The `overlap` findings that a person sees as one, the surest first. */
export type LookAlikes<T extends Finding = Finding> = readonly [T, ...T[]];

export function isLikely({ likeness }: Finding): boolean {
  return likeness?.isSure === false;
}

/** Joins pairs that share a member. A likely pair never widens a sure group, and a measured confusion stands alone. */
export function lookAlikesIn<T extends Finding>(findings: readonly T[]): LookAlikes<T>[] {
  const pairs = findings.filter(({ rule }) => rule === 'overlap');
  const [sure, likely] = [pairs.filter((pair) => !isLikely(pair)), pairs.filter(isLikely)];
  const sureRootOf = rootsOf(sure.filter(({ likeness }) => likeness));
  const likelyRoots = memoByKey((severity) => rootsOf(likely.filter((pair) => pair.severity === severity)));
  const groups = groupBy([...sure, ...likely], (pair) => {
    const [a = '', b = ''] = pair.subjects;
    if (!pair.likeness) return pair;
    return sureRootOf(a) === sureRootOf(b)
      ? `sure ${sureRootOf(a)}`
      : `${pair.severity} ${likelyRoots(pair.severity)(a)}`;
  });
  return [...groups.values()];
}

/** Gives the same subject for all that the pairs connect. */
function rootsOf(pairs: readonly Finding[]): (subject: string) => string {
  const parents = new Map<string, string>();
  const rootOf = (subject: string): string => {
    let root = subject;
    while (parents.has(root)) root = parents.get(root) ?? root;
    if (root !== subject) parents.set(subject, root);
    return root;
  };
  for (const { subjects } of pairs) {
    const [a = '', b = ''] = subjects.map(rootOf);
    if (a !== b) parents.set(b, a);
  }
  return rootOf;
}

export function membersOf(group: readonly Finding[]): string[] {
  return unique(group.flatMap(({ subjects }) => subjects));
}

/** The group as one finding, in the place of its first pair. */
export function entryOf<T extends Finding>(group: LookAlikes<T>): T {
  const [first] = group;
  if (group.length === 1) return first;
  const subjects = membersOf(group);
  const names = listOf(subjects, MOST_NAMED);
  const claim = isLikely(first)
    ? `Could a model confuse ${names}? They do not say how to choose.`
    : `A model could confuse ${names}, which do not say how to choose.`;
  const judges = judgedBy(group.map(({ judge }) => judge));
  return { ...first, subjects, message: `${claim} For the first two, ${first.likeness?.reason}.${judges}` };
}

/** The findings in their order, with one entry for each group of look-alikes. */
export function terminalFindings<T extends Finding>(findings: readonly T[]): T[] {
  const entries = new Map(lookAlikesIn(findings).map((group) => [group[0], entryOf(group)]));
  return findings.flatMap((finding) => (finding.rule === 'overlap' ? (entries.get(finding) ?? []) : [finding]));
}
