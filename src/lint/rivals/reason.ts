import { uniqueBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { listOf } from '../../base/wording';
import type { Profile } from './profile';
import { spaced, termOf, wordsOf } from './terms';

const MOST_QUOTED = 3;

/** The words of its name and description as written, the name's first. */
const wordsIn = memoByObject(({ choice, read }: Profile) =>
  (`${spaced(choice.name)} ${read}`.match(/(?:pull|merge) requests?|looks? up|[\p{L}\p{M}\d]+/giu) ?? []).flatMap(
    (run) =>
      wordsOf(run).flatMap((word, _, { length }) =>
        termOf(word) ? { word, term: termOf(word), quoted: `"${length === 1 ? run : word}"` } : [],
      ),
  ),
);

/** Quotes what two definitions share, or is empty. Two words for one thing are quoted only when little else is shared. */
export function reasonOf(a: Profile, b: Profile): string {
  if (a.choice.name === b.choice.name) return `both are named "${a.choice.name}"`;
  if (a.choice.description === b.choice.description && a.text.size > 0) return 'they have the same description';
  const matches = (key: 'word' | 'term'): { term: string; quotes: readonly [string, string] }[] => {
    const theirs = new Map(
      wordsIn(b)
        .toReversed()
        .map((it) => [it[key], it.quoted]),
    );
    const all = wordsIn(a).flatMap((it) => {
      const other = theirs.get(it[key]);
      return other ? { term: it.term, quotes: [it.quoted, other] as const } : [];
    });
    return uniqueBy(all, ({ term }) => term).slice(0, MOST_QUOTED);
  };
  const same = matches('word');
  const alike = same.length > 1 ? [] : matches('term');
  const side = (all: typeof same, at: 0 | 1): string => listOf(all.map(({ quotes }) => quotes[at]));
  if (alike.length > same.length) return `one says ${side(alike, 0)} where the other says ${side(alike, 1)}`;
  return same.length > 0 ? `both say ${side(same, 0)}` : '';
}
