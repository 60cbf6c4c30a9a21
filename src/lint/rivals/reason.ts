import { memoByKey, memoByObject } from '../../base/memo';
import { listOf } from '../../base/wording';
import type { Profile } from './profile';
import { spaced, termOf, wordsOf } from './terms';

const MOST_QUOTED = 3;
const RUN = /(?:pull|merge) requests?|looks? up|[\p{L}\p{M}\d]+/giu;

const quotesOfRun = memoByKey((run) => {
  const words = wordsOf(run);
  return words
    .filter(termOf)
    .map((word) => ({ word, term: termOf(word), quote: `"${words.length > 1 ? word : run}"` }));
});

/** The words of its name and description as written, the name's first. */
const quotesOf = memoByObject(({ choice, read }: Profile) =>
  (`${spaced(choice.name)} ${read}`.match(RUN) ?? []).flatMap(quotesOfRun),
);

/** Quotes what two definitions share, or is empty. Two words for one thing are quoted only when little else is shared. */
export function reasonOf(a: Profile, b: Profile): string {
  if (a.choice.name === b.choice.name) return `both are named "${a.choice.name}"`;
  if (a.choice.description === b.choice.description && a.text.size > 0) return 'they have the same description';
  const [same] = matchesOf(a, b, 'word');
  const [ours, theirs] = same.length > 1 ? [[], []] : matchesOf(a, b, 'term');
  if (ours.length > same.length) return `one says ${listOf(ours)} where the other says ${listOf(theirs)}`;
  return same.length > 0 ? `both say ${listOf(same)}` : '';
}

/** The first few that both have, as each of them writes them. */
function matchesOf(a: Profile, b: Profile, key: 'word' | 'term'): [string[], string[]] {
  const [ours, theirs, terms]: [string[], string[], string[]] = [[], [], []];
  for (const one of quotesOf(a)) {
    const other = terms.includes(one.term) ? undefined : quotesOf(b).find((it) => it[key] === one[key]);
    if (!other) continue;
    ours.push(one.quote);
    theirs.push(other.quote);
    if (terms.push(one.term) === MOST_QUOTED) break;
  }
  return [ours, theirs];
}
