import { asStrings } from '../../base/values';
import type { Profile, Terms } from './profile';
import { areKin } from './terms';

// The least TF-IDF likeness at which each kind of evidence counts. One server's tools share its wording, so they need more.
const INSIDE = { sameJob: 0.6, narrowed: 0.5, likely: 0.5 };
const ACROSS = { sameJob: 0.25, commons: 0.15, restated: 0.4, likely: 0.2 };
const SKILLS = { sameJob: 0.25, restated: 0.3, wording: 0.55, likely: 0.22 };
const NEAR = 0.85;
const TEMPLATE = 0.6;
/** Related verbs, such as get and find, count as one where the descriptions are this alike. */
const KIN_WORDING = 0.7;
/** Below this, two servers know too little of each other's topics to be one product. */
const KNOWN_TOPICS = 0.15;

type Certainty = 'sure' | 'likely' | undefined;

export interface Pair {
  readonly a: Profile;
  readonly b: Profile;
  readonly cosine: number;
  /** 1 if neither has a nearer neighbour on the other's server. */
  readonly nearness: number;
}

export function certaintyOf(pair: Pair): Certainty {
  const { a, b } = pair;
  const isTool = a.choice.kind === 'tool';
  const isInside = a.choice.group === b.choice.group;
  const isNamesake = a.choice.name === b.choice.name;
  if (isNamesake && (isInside || !isTool)) return 'sure';
  // Most pairs are neighbours by chance, and end here.
  if (!isNamesake && pair.cosine <= ACROSS.commons && !areSame(a.text, b.text) && !areSame(a.objects, b.objects))
    return undefined;
  if (areOtherProducts(a, b) || doOtherJobs(a, b)) return undefined;
  // One author named these two apart on purpose, so a word that the terms leave out may be the difference.
  const mayDiffer = isTool && isInside && a.read !== b.read;
  if (mayDiffer && (a.isPlural !== b.isPlural || isPartOf(a, b) || isPartOf(b, a))) return undefined;
  if (isNamesake || readAlike(a, b)) return 'sure';
  if (!isTool) return amongSkills(pair);
  if (!actAlike(a, b) || areSiblings(a, b) || (a.key && b.key && a.key !== b.key)) return undefined;
  // In a short description the verb weighs too much for that share.
  const differInVerb =
    areSame(a.parameters, b.parameters) && a.text.size + b.text.size - 2 * sharedBy(a.text, b.text) <= 2;
  const areAlike = differInVerb || likeness(a.text, b.text) > KIN_WORDING;
  if (a.action !== b.action && haveSameObjects(a, b) && areAlike) return 'sure';
  return isInside ? insideServer(pair) : acrossServers(pair);
}

function amongSkills({ a, b, cosine, nearness }: Pair): Certainty {
  // One acts on what the other makes, as a critique does on a plan.
  if (!actAlike(a, b) && (a.objects.has(b.action ?? '') || b.objects.has(a.action ?? ''))) return undefined;
  if (areSame(a.name, b.name) && cosine > SKILLS.sameJob) return 'sure';
  const least = a.action === b.action && shareObjects(a, b) ? SKILLS.restated : SKILLS.wording;
  if (nearness === 1 && cosine > least && !areSiblings(a, b)) return 'sure';
  return nearness > NEAR && cosine > SKILLS.likely ? 'likely' : undefined;
}

function insideServer({ a, b, cosine }: Pair): Certainty {
  const least = a.key === b.key ? INSIDE.sameJob : INSIDE.narrowed;
  if (a.action === b.action && areSame(a.objects, b.objects) && cosine > least) return 'sure';
  return shareObjects(a, b) && cosine > INSIDE.likely ? 'likely' : undefined;
}

function acrossServers({ a, b, cosine, nearness }: Pair): Certainty {
  const isSameAction = a.action === b.action;
  const inCommons = sharedBy(a.commons, b.commons) > 0;
  if (isSameAction && a.isPlural === b.isPlural) {
    // Two bare verbs say little, so their descriptions must say more.
    const least = a.objects.size > 0 ? ACROSS.sameJob : ACROSS.restated;
    if (haveSameObjects(a, b) && cosine > least) return 'sure';
    if (inCommons && nearness === 1 && cosine > ACROSS.commons) return 'sure';
  }
  const isShared = shareObjects(a, b);
  const isPlain = nearness > NEAR && !standsApart(a, b) && !standsApart(b, a);
  if (isShared && isPlain && (isSameAction || !a.action || !b.action) && cosine > ACROSS.restated) return 'sure';
  return (isShared || isPlain || inCommons) && cosine > ACROSS.likely ? 'likely' : undefined;
}

function readAlike(a: Profile, b: Profile): boolean {
  return a.text.size > 1 && areSame(a.text, b.text) && actAlike(a, b);
}

/** A pasted description proves nothing, so the names must speak of the same things too. */
export function isCopy(a: Profile, b: Profile): boolean {
  return readAlike(a, b) && shareObjects(a, b);
}

/** They name two products, or their servers are about other things. */
function areOtherProducts(a: Profile, b: Profile): boolean {
  if (a.products.size > 0 && b.products.size > 0) return sharedBy(a.products, b.products) === 0;
  if (a.topics.size === 0 || b.topics.size === 0 || sharedBy(a.commons, b.commons) > 0) return false;
  const known = (sharedBy(a.topics, b.vocabulary) / a.topics.size) * (sharedBy(b.topics, a.vocabulary) / b.topics.size);
  return known < KNOWN_TOPICS;
}

/** Differences that the definitions spell out: two stages or opposites, one and many, or one template. */
function doOtherJobs(a: Profile, b: Profile): boolean {
  if (a.isPlural !== b.isPlural && (a.isPlural ? b : a).action === 'get' && areSame(a.objects, b.objects)) return true;
  if (likeness(a.lead, b.lead) > TEMPLATE && areSiblings(a, b)) return true;
  const ours = a.verbs.filter((verb) => !b.name.has(verb));
  const theirs = b.verbs.filter((verb) => !a.name.has(verb));
  return ours.length > 0 && theirs.length > 0 && !ours.some((one) => theirs.some((other) => areKin(one, other)));
}

/** Its name adds a thing to the other's, and it takes more to say which one is meant. */
function isPartOf(part: Profile, whole: Profile): boolean {
  const [more = 0, fewer = 0] = [part, whole].map(({ choice }) => asStrings(choice.inputSchema?.required).length);
  return more > fewer && sharedBy(part.objects, whole.name) < part.objects.size;
}

/** Its name and its description have a word that the other lacks. */
function standsApart({ name, text, action }: Profile, other: Profile): boolean {
  return [...name].some((term) => term !== action && text.has(term) && !other.text.has(term) && !other.name.has(term));
}

function areSiblings(a: Profile, b: Profile): boolean {
  return standsApart(a, b) && standsApart(b, a);
}

function actAlike({ action: ours }: Profile, { action: theirs }: Profile): boolean {
  return !ours || !theirs || ours === theirs || areKin(ours, theirs);
}

function haveSameObjects(a: Profile, b: Profile): boolean {
  return a.isPlural === b.isPlural && a.key === b.key && areSame(a.objects, b.objects);
}

/** Each speaks of all that the other's name acts on. */
function shareObjects(a: Profile, b: Profile): boolean {
  const says = ({ name, lead }: Profile, { objects }: Profile): boolean =>
    [...objects].every((term) => name.has(term) || lead.has(term));
  return says(a, b) && says(b, a);
}

function areSame(a: Terms, b: Terms): boolean {
  return a.size === b.size && sharedBy(a, b) === a.size;
}

/** The cosine of two sets. */
function likeness(a: Terms, b: Terms): number {
  return sharedBy(a, b) / Math.max(1, Math.sqrt(a.size * b.size));
}

function sharedBy(a: Terms, b: Terms): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return shared;
}
