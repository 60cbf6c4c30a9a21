import { sum, unique, uniqueBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { neighboursOf } from '../../lint/rivals';
import type { Choice } from '../../report/item';
import { canBeRivals, definitionLine, keyOf } from './definition';
import { opinionsOf } from './opinions';
import { packed, partId } from './questionnaire';
import type { Store } from './store';

const MOST_ITEMS = 160;
const MOST_CHARACTERS = 240_000;
/** When a setup is split, the rest of each part is for the look-alikes that other parts hold. */
const OWN_SHARE = 0.6;

/** What a model reads at once. It depends on the definitions alone, so a later process finds the same parts. */
export interface Part {
  readonly id: string;
  readonly members: readonly Choice[];
  /** The members that this part asks about, each with those that it must have been compared with. */
  readonly own: ReadonlyMap<Choice, readonly Choice[]>;
}

export interface OpenPart extends Part {
  readonly asked: readonly Choice[];
}

type Neighbours = ReturnType<typeof neighboursOf>;

const sizeOf = memoByObject((choice: Choice) => definitionLine(choice).length);

export function descriptionParts(choices: readonly Choice[], mostCharacters = MOST_CHARACTERS): Part[] {
  const all = inOrder(uniqueBy(choices, ({ subject }) => subject));
  const fits = (members: readonly Choice[], share = 1): boolean =>
    members.length <= MOST_ITEMS * share &&
    sum(members.map(sizeOf)) <= Math.min(mostCharacters, MOST_CHARACTERS) * share;
  if (fits(all)) return [partOf(all, new Map(all.map((choice) => [choice, all])))];

  const neighbours = neighboursOf(all);
  return clustersOf(all, neighbours, (members) => fits(members, OWN_SHARE)).map((own) => {
    const members = [...own];
    for (const other of unique(linksOf(own, neighbours).map(({ to }) => to)))
      if (!members.includes(other) && fits([...members, other])) members.push(other);
    const nearest = (choice: Choice): Choice[] =>
      (neighbours.get(choice) ?? []).slice(0, 1).filter((other) => members.includes(other));
    return partOf(inOrder(members), new Map(inOrder(own).map((choice) => [choice, nearest(choice)])));
  });
}

/** The parts with an item that is new or edited, or that has not been read beside its possible rivals, or is `doubted`. */
export function openParts(parts: readonly Part[], store: Store, doubted: ReadonlySet<Choice>): OpenPart[] {
  const opinions = opinionsOf(store, []);
  return parts.flatMap((part) => {
    const asked = new Set([...part.own.keys()].filter((choice) => doubted.has(choice) || !opinions.guidanceOf(choice)));
    for (const [choice, others] of part.own) {
      const isUnmet = (other: Choice): boolean =>
        canBeRivals(choice, other) &&
        !asked.has(other) &&
        opinions.guidanceOf(other) !== undefined &&
        !opinions.hasCompared(choice, other);
      if (others.some(isUnmet)) asked.add(choice);
    }
    return asked.size > 0 ? { ...part, asked: inOrder([...asked]) } : [];
  });
}

function partOf(members: readonly Choice[], own: Part['own']): Part {
  return { id: partId(members.map((choice) => [choice.subject, keyOf(choice)])), members, own };
}

function inOrder(choices: readonly Choice[]): Choice[] {
  return choices.toSorted((a, b) => (a.subject < b.subject ? -1 : 1));
}

/** Every choice with its nearest neighbour, then with its second nearest, and so on. */
function linksOf(choices: readonly Choice[], neighbours: Neighbours): { from: Choice; to: Choice }[] {
  return choices
    .flatMap((from) => (neighbours.get(from) ?? []).map((to, rank) => ({ from, to, rank })))
    .sort((a, b) => a.rank - b.rank);
}

/** Joins the nearest first, as long as they fit, and then packs the clusters. */
function clustersOf(
  all: readonly Choice[],
  neighbours: Neighbours,
  fits: (part: readonly Choice[]) => boolean,
): Choice[][] {
  const clusterOf = new Map(all.map((choice) => [choice, [choice]]));
  for (const { from, to } of linksOf(all, neighbours)) {
    const [one = [], other = []] = [clusterOf.get(from), clusterOf.get(to)];
    const joined = [...one, ...other];
    if (one !== other && fits(joined)) for (const choice of joined) clusterOf.set(choice, joined);
  }
  return packed(unique(clusterOf.values()), fits);
}
