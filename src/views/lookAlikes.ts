import { groupBy, unique } from '../base/collections';
import { listOf } from '../base/wording';
import { judgedBy, type Finding } from '../report/finding';

const MOST_NAMED = 6;

/** The `overlap` findings that a person sees as one, the surest first. */
export type LookAlikes<T extends Finding = Finding> = readonly [T, ...T[]];

export function isLikely({ likeness }: Finding): boolean {
  return likeness?.isSure === false;
}

/** Joins the sure pairs that share a member. A likely pair is in a group only if both its members are, and a measured confusion stands alone. */
export function lookAlikesIn<T extends Finding>(pairs: readonly T[]): LookAlikes<T>[] {
  const sure = pairs.filter((pair) => !isLikely(pair));
  const rootOf = rootsOf(sure.filter(({ likeness }) => likeness));
  const inside = pairs.filter(
    (pair) => isLikely(pair) && unique(pair.subjects.map(rootOf)).length < unique(pair.subjects).length,
  );
  return [...groupBy([...sure, ...inside], (pair) => (pair.likeness ? rootOf(pair.subjects[0] ?? '') : pair)).values()];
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
  const claim = `A model could confuse ${listOf(subjects, MOST_NAMED)}, which do not say how to choose.`;
  const judges = judgedBy(group.map(({ judge }) => judge));
  return { ...first, subjects, message: `${claim} For the first two, ${first.likeness?.reason}.${judges}` };
}
