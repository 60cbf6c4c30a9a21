import type { Analysis } from '../../analysis/analysis';
import { best, groupBy, unique } from '../../base/collections';
import { memoByKey } from '../../base/memo';
import { addsTo, droppedFrom, likenessIn, type Likeness } from './likeness';
import { copyTestFor, DOCUMENT, passagesOf, type Passage } from './passages';
import { reachOf, sentPassages, sentPaths, type Route } from './reach';
import type { Repository } from './repository';

/** The gravest first. */
export const FATES = ['deleted', 'unreachable', 'reworded', 'moved', 'duplicate'] as const;

export interface Outcome {
  /** The agent's. */
  readonly label: string;
  readonly old: Passage;
  readonly fate: (typeof FATES)[number];
  readonly to?: Passage;
  readonly route?: Route;
  readonly dropped?: readonly string[];
}

/** Text shorter than this turns up anywhere, so only its heading or lead-in shows that it is the same. */
const DISTINCT_LENGTH = 25;
const POINTS = /\w\.mdc?\b/;
const MOST_SEARCHES = 12;

/** What became of each passage that one agent got on every turn, unless it still does. */
export async function outcomesOf(before: Analysis, after: Analysis, repository: Repository): Promise<Outcome[]> {
  const [olds, sent] = [sentPassages(before), sentPassages(after)];
  const twins = twinsOf(before, after);
  const gone = olds.filter((old) => !twins.has(old));
  if (gone.length === 0) return [];
  const routes = reachOf(after, repository);
  const [wasSent, isSent] = [sentPaths(before), sentPaths(after)];
  const keysAt = memoByKey((path) => {
    const file = repository.earlier(path);
    return new Set(file && passagesOf(file).map(({ key }) => key));
  });
  const isNew = ({ file, key }: Passage): boolean => repository.isEdited(file.path) && !keysAt(file.path).has(key);
  // Most documents in reach hold none of the text, and parsing them would take longer than all the rest.
  const mayHoldCopy = copyTestFor(gone);
  const isOfUse = ({ file, hops }: Route): boolean => hops <= 1 || repository.isEdited(file.path) || mayHoldCopy(file);
  const reached = [...routes.values()].filter((route) => !isSent.has(route.file.path) && isOfUse(route));
  const inReach = [...sent, ...reached.flatMap(({ file }) => passagesOf(file))];
  // The end of a file that the agent cuts off is out of reach too.
  const lastSent = new Map(sent.map(({ file, start }) => [file.path, start]));
  const astray = unique([...repository.changed, ...wasSent])
    .filter((path) => DOCUMENT.test(path) && (!routes.has(path) || isSent.has(path)))
    .flatMap((path) => repository.now(path) ?? [])
    .flatMap(passagesOf)
    .filter(({ file, start }) => start > (lastSent.get(file.path) ?? -1));

  const { label } = after.client;
  const outcomes = new Map<Passage, Outcome>();
  const settle = (find: (old: Passage) => Omit<Outcome, 'label' | 'old'> | undefined): Passage[] => {
    for (const old of gone) {
      const found = outcomes.has(old) ? undefined : find(old);
      if (found) outcomes.set(old, { label, old, ...found, route: found.to && routes.get(found.to.file.path) });
    }
    return gone.filter((old) => !outcomes.has(old));
  };
  const copiesIn = (pool: readonly Passage[], fateOf: (old: Passage, to: Passage) => Outcome['fate']): Passage[] => {
    const byKey = groupBy(pool, ({ key }) => key);
    let last: Passage | undefined;
    return settle((old) => {
      const isInPlace = (to: Passage): boolean => to.piece.parent?.words === old.piece.parent?.words;
      const rankOf = (to: Passage): number =>
        Number(old.key.length >= DISTINCT_LENGTH) +
        4 * Number(isNew(to)) +
        2 * Number(isInPlace(to)) +
        Number(to.file === last?.file);
      const to = best(byKey.get(old.key)?.slice(0, 50) ?? [], rankOf);
      last = to ?? last;
      return to && { fate: fateOf(old, to), to };
    });
  };
  copiesIn(inReach, (old, to) =>
    isNew(to) || (to.file.path === old.file.path && !isSent.has(to.file.path)) ? 'moved' : 'duplicate',
  );
  const open = copiesIn(astray, () => 'unreachable');
  if (open.length === 0) return [...outcomes.values()];

  const oldKeys = new Set(olds.map(({ key }) => key));
  const isFresh = (passage: Passage): boolean => isNew(passage) && !oldKeys.has(passage.key);
  const isNear = (passage: Passage): boolean => (routes.get(passage.file.path)?.hops ?? 0) <= 1;
  const alike = [
    inReach.filter(isFresh),
    inReach.filter((one) => !isFresh(one) && isNear(one)),
    astray.filter(isFresh),
  ];
  for (const [tier, pool] of alike.entries()) {
    const likenessOf = likenessIn(pool, open.some((old) => !outcomes.has(old)) ? open : []);
    const scoreOf = (old: Passage, one: Likeness): number => (tier === 1 ? restates(one) : rewords(old, one));
    const bids = open.flatMap((old) => {
      const all = outcomes.has(old) ? [] : likenessOf(old);
      const bid = best(all, (one) => scoreOf(old, one));
      return bid ? { old, all, ...bid, score: scoreOf(old, bid) } : [];
    });
    const owners = new Map(bids.toSorted((a, b) => a.score - b.score).map(({ passage, old }) => [passage, old]));
    const byOld = new Map(bids.map((bid) => [bid.old, bid]));
    settle((old) => {
      const { all = [], passage: to, kept = 0 } = byOld.get(old) ?? {};
      if (!to) return undefined;
      const isPart = ({ passage, taken }: Likeness): boolean =>
        passage === to || (passage.heading === to.heading && taken >= 0.6 && !owners.has(passage));
      const dropped = droppedFrom(
        old,
        all.filter(isPart).map(({ passage }) => passage),
      );
      // Lines of one pattern look alike, so text that another passage accounts for must hold all of this one.
      const owner = oldKeys.has(to.key) ? to : (owners.get(to) ?? old);
      const isWhole = kept > 0.99 && dropped.length === 0;
      if (owner !== old && !isWhole && !addsTo(owner, old, to)) return undefined;
      return tier === 1 && dropped.length > 0
        ? undefined
        : { fate: tier === 2 ? 'unreachable' : 'reworded', to, dropped };
    });
  }
  const lost = gone.filter((old) => !outcomes.has(old));
  const unlinked = (await repository.mentioning(searchesFor(lost), '*.md')).filter(({ path }) => !routes.has(path));
  copiesIn(unlinked.flatMap(passagesOf), () => 'unreachable');
  return gone.map((old) => outcomes.get(old) ?? { label, old, fate: 'deleted' });
}

/** Each passage that is still sent stands for one old one: the one in its own place, if there are several. */
export function twinsOf(before: Analysis, after: Analysis): Map<Passage, Passage> {
  const identities = [
    ({ key, file, heading, piece }: Passage): string =>
      [file.path, heading?.words, piece.parent?.words, key].join('\n'),
    ({ key, heading }: Passage): string => `${heading?.words}\n${key}`,
    ({ key }: Passage): string => key,
  ];
  const twins = new Map<Passage, Passage>();
  let free = sentPassages(after).toReversed();
  for (const identityOf of identities) {
    const groups = groupBy(free, identityOf);
    for (const old of sentPassages(before)) {
      const twin = twins.has(old) ? undefined : groups.get(identityOf(old))?.pop();
      if (twin) twins.set(old, twin);
    }
    free = [...groups.values()].flat();
  }
  return twins;
}

/** Above zero for new text that has most of the old passage's words, or is mostly made of them. Less is asked in the old place. */
function rewords(old: Passage, { passage, kept, taken, common }: Likeness): number {
  const isInPlace = passage.file.path === old.file.path && passage.heading?.words === old.heading?.words;
  // A pointer is made of the words of what it replaces.
  if (kept < 0.75 && POINTS.test(passage.piece.words) && !POINTS.test(old.piece.words)) return 0;
  const least = isInPlace ? 0.4 : 0.55;
  const isShortened = taken >= least + 0.15 && kept >= 0.2 && common >= (isInPlace ? 3 : 5);
  return (kept >= least && common >= (taken >= least ? 2 : 3)) || isShortened
    ? kept + taken / 2 + Number(isInPlace) / 5
    : 0;
}

/** Text that was there before is no rewording of a passage unless it says nearly all of it, and little else. */
function restates({ kept, taken, common }: Likeness): number {
  return kept >= 0.85 && taken >= 0.6 && common >= 6 ? kept + taken : 0;
}

/** A long line from each of the first sections, to find a copy by. Each one costs git a pass over the documents. */
function searchesFor(lost: readonly Passage[]): string[] {
  return [...groupBy(lost, ({ heading }) => heading).values()].slice(0, MOST_SEARCHES).flatMap((section) => {
    const lines = section.flatMap(({ file, start, end }) => file.text.slice(start, end).split(/\r?\n/));
    const longest = best(lines, ({ length }) => length - DISTINCT_LENGTH) ?? '';
    return longest.replace(/^[\s\d.)*+-]+/, '').slice(0, 50) || [];
  });
}
