import type { Choice } from '../../report/item';
import { indexOf, type Index } from './neighbours';
import { profilesOf, type Profile, type Terms } from './profile';
import { areKin, isAction } from './terms';

const TEMPLATE = 0.6;
const IN_LEAD = 0.8;
/** A term that this share of a server's tools claim is what the server is about. */
const TOPIC_SHARE = 0.3;

/** Each has its own weights: tools of one server, tools of two, and skills or subagents. */
export type Kind = 'inside' | 'across' | 'skills';

export interface Features {
  /** The TF-IDF likeness of the whole definitions. */
  readonly text: number;
  /** 1 if neither has a nearer neighbour on the other's server. */
  readonly nearest: number;
  readonly leads: number;
  /** How alike the descriptions are, unless one of them stands on a word of its name that the other lacks. */
  readonly restated: number;
  readonly parameters: number;
  /** The same action, on objects that the other speaks of. */
  readonly sameJob: number;
  /** The same job, and one name only adds to the other. */
  readonly variant: number;
  /** Each stands on a word of its name that the other lacks, as siblings from one template do. */
  readonly siblings: number;
  /** A general tool and one "by" something. */
  readonly narrowed: number;
  /** Related actions, such as get and find, on the same objects. */
  readonly kinJob: number;
  readonly unknownAction: number;
  readonly otherAction: number;
  /** How many words of one name the other never says. */
  readonly ownObjects: number;
  readonly searches: number;
  readonly sameCommons: number;
  readonly sameKind: number;
}

export interface Candidate {
  readonly a: Profile;
  readonly b: Profile;
  readonly kind: Kind;
  readonly features: Features;
}

/** The pairs that are worth scoring, among choices that are all tools or all not. */
export function candidatesOf(choices: readonly Choice[]): Candidate[] {
  const profiles = profilesOf(choices);
  const index = indexOf(profiles);
  const places = new Map(profiles.map((profile, place) => [profile, place]));
  const pairs = new Map<number, Candidate>();
  for (const [one, neighbours] of index.nearest) {
    for (const { profile: other, cosine } of neighbours) {
      const [first, second] = [places.get(one) ?? 0, places.get(other) ?? 0];
      const key = Math.min(first, second) * profiles.length + Math.max(first, second);
      if (pairs.has(key) || doOtherJobs(one, other)) continue;
      const [a, b] = first < second ? [one, other] : [other, one];
      const kind = a.choice.kind !== 'tool' ? 'skills' : a.group === b.group ? 'inside' : 'across';
      pairs.set(key, { a, b, kind, features: featuresOf(a, b, cosine, index) });
    }
  }
  return [...pairs].sort(([x], [y]) => x - y).map(([, pair]) => pair);
}

function featuresOf(a: Profile, b: Profile, cosine: number, index: Index): Features {
  const least = (measure: (one: Profile, other: Profile) => number): number => Math.min(measure(a, b), measure(b, a));
  const nearestIn = (one: Profile, { group }: Profile): number =>
    index.nearest.get(one)?.find(({ profile }) => profile.group === group)?.cosine ?? 0;
  const unsaid = (one: Profile, other: Profile): number =>
    [...one.objects].filter((term) => prominence(term, other) === 0).length;
  const isKnown = a.action !== undefined && b.action !== undefined;
  const isSameAction = isKnown && a.action === b.action;
  const isKin = isKnown && !isSameAction && areKin(a.action, b.action);
  const isSameNumber = a.isPlural === b.isPlural;
  const [aWithinB, bWithinA] = [isWithin(a.objects, b.name), isWithin(b.objects, a.name)];
  const sameJob = isSameAction ? least((one, other) => coverage(one.objects, other, index)) : 0;
  const coreSaid = least((one, other) => Math.min(1, ...[...one.core].map((term) => prominence(term, other))));
  return {
    text: Math.sqrt(cosine),
    nearest: least((one, other) => cosine / Math.max(cosine, nearestIn(one, other))),
    restated:
      isSameNumber && !standsApart(a, b) && !standsApart(b, a)
        ? likeness(new Set(a.text.keys()), new Set(b.text.keys())) ** 2
        : 0,
    leads: likeness(a.lead, b.lead) ** 2,
    parameters: likeness(a.parameters, b.parameters),
    sameJob,
    variant: isSameNumber && (aWithinB || bWithinA) ? sameJob : 0,
    siblings: standsApart(a, b) && standsApart(b, a) ? cosine : 0,
    narrowed: Number(isSameAction && a.isNarrowed !== b.isNarrowed && coreSaid >= IN_LEAD),
    kinJob: Number(isKin && isSameNumber && aWithinB && bWithinA),
    unknownAction: Number(!isKnown),
    otherAction: Number(isKnown && !isSameAction && !isKin),
    ownObjects: Math.min(2, Math.max(unsaid(a, b), unsaid(b, a))),
    searches: Number(a.action === 'search' || b.action === 'search'),
    sameCommons: Number(isSameAction && likeness(a.commons, b.commons) > 0),
    sameKind: Number(a.choice.kind === b.choice.kind),
  };
}

function standsApart({ name, text, action }: Profile, other: Profile): boolean {
  return [...name].some((term) => term !== action && text.has(term) && !other.text.has(term) && !other.name.has(term));
}

export function isWithin(terms: Terms, others: Terms): boolean {
  return [...terms].every((term) => others.has(term));
}

/** How much of the terms the other choice says too, by rarity and by how prominently it says them. */
function coverage(terms: Terms, other: Profile, index: Index): number {
  let [said, all] = [0, 0];
  for (const term of terms) {
    const weight = index.rarity(term);
    said += weight * prominence(term, other);
    all += weight;
  }
  // A bare verb, such as "search", leaves its object open.
  return all === 0 ? 0.7 : said / all;
}

/** What a whole server is about goes without saying in each of its tools. */
function prominence(term: string, { name, lead, text, parameters, group }: Profile): number {
  if (name.has(term)) return 1;
  if (lead.has(term) || (group.shares.get(term) ?? 0) >= TOPIC_SHARE) return IN_LEAD;
  return text.has(term) || parameters.has(term) ? 0.5 : 0;
}

/** The cosine of two sets. */
export function likeness(a: Terms, b: Terms): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return shared && shared / Math.sqrt(a.size * b.size);
}

/** Differences that the definitions spell out: two products, two stages or opposites, one and many, or one template. */
function doOtherJobs(a: Profile, b: Profile): boolean {
  if (a.products.size > 0 && b.products.size > 0 && likeness(a.products, b.products) === 0) return true;
  if (a.isPlural !== b.isPlural && a.action === 'get' && likeness(a.name, b.name) === 1) return true;
  if (standsApart(a, b) && standsApart(b, a) && likeness(a.lead, b.lead) > TEMPLATE) return true;
  const verbsOf = ({ name }: Profile, other: Profile): string[] =>
    [...name].filter((term) => isAction(term) && !other.name.has(term));
  const [ours, theirs] = [verbsOf(a, b), verbsOf(b, a)];
  return ours.length > 0 && theirs.length > 0 && !ours.some((one) => theirs.some((other) => areKin(one, other)));
}
