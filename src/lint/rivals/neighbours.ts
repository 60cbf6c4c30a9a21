import { sum } from '../../base/collections';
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
  readonly profile: Profile;
  readonly cosine: number;
}

interface Posting {
  readonly holders: number[];
  readonly weights: number[];
}

/** For each profile, the nearest by TF-IDF in its own group and the nearest outside it, nearest first. */
export function nearestOf(profiles: readonly Profile[]): Map<Profile, Neighbour[]> {
  const postings = new Map<string, Posting>();
  const entries = profiles.map((profile, holder) => {
    const weights = new Map<string, number>();
    for (const term of profile.text) weights.set(term, 1 + LEAD_WEIGHT * Number(profile.lead.has(term)));
    for (const term of profile.parameters) weights.set(term, (weights.get(term) ?? 0) + PARAMETER_WEIGHT);
    for (const term of profile.name) weights.set(term, (weights.get(term) ?? 0) + NAME_WEIGHT);
    return Array.from(weights, ([term, weight]) => {
      const posting = postings.get(term) ?? { holders: [], weights: [] };
      postings.set(term, posting);
      posting.weights.push(weight);
      return { posting, place: posting.holders.push(holder) - 1, weight };
    });
  });
  const rarityOf = (holders: number): number => Math.log(1 + (profiles.length + PRIOR_ITEMS) / (holders + 1));
  const norms = entries.map((own) =>
    Math.sqrt(sum(own.map(({ posting, weight }) => (weight * rarityOf(posting.holders.length)) ** 2))),
  );
  const dots = new Float64Array(profiles.length);
  const nearest = profiles.map((profile, self): [Profile, Neighbour[]] => {
    const met: number[] = [];
    for (const { posting, place, weight } of entries[self] ?? []) {
      const { holders, weights } = posting;
      const factor = weight * rarityOf(holders.length) ** 2;
      for (let at = Math.max(0, place - REACH); at < Math.min(holders.length, place + REACH); at++) {
        const other = holders[at] as number;
        if (dots[other] === 0) met.push(other);
        (dots[other] as number) += factor * (weights[at] as number);
      }
    }
    const [inside, outside]: [Neighbour[], Neighbour[]] = [[], []];
    for (const other of met) {
      const cosine = (dots[other] as number) / ((norms[self] as number) * (norms[other] as number));
      const candidate = profiles[other] as Profile;
      dots[other] = 0;
      const best = candidate.choice.group === profile.choice.group ? inside : outside;
      if (other === self || cosine <= (best[NEAREST - 1]?.cosine ?? 0)) continue;
      best[Math.min(best.length, NEAREST - 1)] = { profile: candidate, cosine };
      best.sort(nearestFirst);
    }
    return [profile, [...inside, ...outside].sort(nearestFirst)];
  });
  return new Map(nearest);
}

function nearestFirst(a: Neighbour, b: Neighbour): number {
  return b.cosine - a.cosine;
}
