import type { Profile } from './profile';

const NEAREST = 5;
/** To stay linear, a term leads only to this many of its holders on either side. */
const REACH = 40;
/** Rarity is taken as if the setup had at least this many items, so that a small one behaves like a large one. */
const PRIOR_ITEMS = 30;
const LEAD_WEIGHT = 0.7;
const NAME_WEIGHT = 2;
const PARAMETER_WEIGHT = 0.4;

export interface Neighbour {
  /** In the list of profiles. */
  readonly index: number;
  readonly cosine: number;
}

/** The profiles that have one term, in order. */
interface Posting {
  readonly holders: number[];
  readonly weights: number[];
  /** How many of them have been compared. */
  done: number;
}

/** For each profile, the nearest by TF-IDF in its own group and the nearest outside it, nearest first. */
export function nearestOf(profiles: readonly Profile[]): Neighbour[][] {
  const index = new Map<string, Posting>();
  const postings = profiles.map(({ text, lead, parameters, name }, holder) => {
    const own: Posting[] = [];
    const add = (term: string, weight: number): void => {
      let posting = index.get(term);
      if (!posting) index.set(term, (posting = { holders: [], weights: [], done: 0 }));
      const { holders, weights } = posting;
      const isNew = holders.at(-1) !== holder;
      weights.push(isNew ? weight : (weights.pop() as number) + weight);
      if (!isNew) return;
      holders.push(holder);
      own.push(posting);
    };
    text.forEach((term) => add(term, lead.has(term) ? 1 + LEAD_WEIGHT : 1));
    parameters.forEach((term) => add(term, PARAMETER_WEIGHT));
    name.forEach((term) => add(term, NAME_WEIGHT));
    return own;
  });
  const [squares, dots] = [new Float64Array(profiles.length), new Float64Array(profiles.length)];
  for (const posting of index.values()) weighByRarity(posting, squares);
  const groups = profiles.map(({ choice }) => choice.group);
  return postings.map((own, self) => {
    const met: number[] = [];
    for (const posting of own) addProducts(posting, dots, met);
    const [inside, outside]: [Neighbour[], Neighbour[]] = [[], []];
    for (const other of met) {
      const cosine = (dots[other] as number) / Math.sqrt((squares[self] as number) * (squares[other] as number));
      dots[other] = 0;
      if (other !== self) keepIfNear(groups[other] === groups[self] ? inside : outside, other, cosine);
    }
    return inside.concat(outside).sort((a, b) => b.cosine - a.cosine);
  });
}

/** `squares` gathers the square of each profile's length. */
function weighByRarity({ holders, weights }: Posting, squares: Float64Array): void {
  const rarity = Math.log(1 + (squares.length + PRIOR_ITEMS) / (holders.length + 1));
  holders.forEach((holder, at) => ((squares[holder] as number) += ((weights[at] as number) *= rarity) ** 2));
}

/** Adds what this term gives to the dot products of its next holder with the others. */
function addProducts(posting: Posting, dots: Float64Array, met: number[]): void {
  const { holders, weights } = posting;
  const place = posting.done++;
  for (let at = Math.max(0, place - REACH), end = Math.min(holders.length, place + REACH); at < end; at++) {
    const other = holders[at] as number;
    if (dots[other] === 0) met.push(other);
    (dots[other] as number) += (weights[place] as number) * (weights[at] as number);
  }
}

function keepIfNear(nearest: Neighbour[], index: number, cosine: number): void {
  let at = nearest.length;
  for (; at > 0 && (nearest[at - 1] as Neighbour).cosine < cosine; at--)
    if (at < NEAREST) nearest[at] = nearest[at - 1] as Neighbour;
  if (at < NEAREST) nearest[at] = { index, cosine };
}
