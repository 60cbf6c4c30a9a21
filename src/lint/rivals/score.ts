import { sum, uniqueBy } from '../../base/collections';
import { listOf } from '../../base/wording';
import type { Choice } from '../../report/item';
import { withoutGuidance } from '../language/guidance';
import { candidatesOf, isWithin, type Candidate, type Features } from './features';
import type { Profile, Terms } from './profile';
import type { Rivalry } from './rivalry';
import { termOf, wordsOf } from './terms';
import MODEL from './weights.json';

const RESTATED = 0.5;
const QUOTED_CHARACTERS = 300;
const MOST_QUOTED = 3;
const FRAGMENT = /^(?:.|[A-Za-z][a-z])$/u;

export type Weights = Readonly<Partial<Record<keyof Features | 'bias', number>>>;

/** The fitted chance that two choices are rivals. */
export function chanceOf(features: Features, { bias = 0, ...weights }: Weights): number {
  const logit = sum(Object.entries(weights).map(([name, weight]) => weight * features[name as keyof Features]));
  return 1 / (1 + Math.exp(-bias - logit));
}

/** The rivals among choices that are all tools or all not. */
export function rivalsAmong(choices: readonly Choice[]): Rivalry[] {
  return candidatesOf(choices).flatMap((candidate) => {
    const { a, b, kind, features } = candidate;
    const { sure, likely, weights } = MODEL[kind];
    const isCopy = isRestated(candidate);
    const chance = isCopy ? 1 : chanceOf(features, weights);
    const interchangeable = isCopy && features.ownObjects === 0;
    if (chance < likely) return [];
    const isSure = chance >= sure && features.siblings === 0;
    return { a: a.choice, b: b.choice, isSure, reason: reasonOf(candidate), interchangeable };
  });
}

/** One says what the other says, nearly word for word. Published servers seldom do, so no weight can learn it. */
function isRestated({ a, b, features }: Candidate): boolean {
  if (a.text.size < 2 || features.otherAction > 0) return false;
  if (a.choice.description === b.choice.description) return true;
  const opensLike = ({ lead, action }: Profile, other: Profile): boolean =>
    [...lead].every((term) => term === action || other.lead.has(term));
  const isSameJob = features.kinJob > 0 || (a.isPlural === b.isPlural && areSame(a.name, b.name));
  return isSameJob && features.restated > RESTATED && (opensLike(a, b) || opensLike(b, a));
}

function areSame(a: Terms, b: Terms): boolean {
  return a.size > 0 && a.size === b.size && isWithin(a, b);
}

function reasonOf({ a, b, features }: Candidate): string {
  if (a.choice.name === b.choice.name) return 'they have the same name';
  if (a.choice.description === b.choice.description && a.text.size > 0) return 'they have the same description';
  if (areSame(a.name, b.name)) return 'their names mean the same';
  const [general, special] = b.isNarrowed || (!a.isNarrowed && a.name.size <= b.name.size) ? [a, b] : [b, a];
  if (features.narrowed > 0 || (features.variant > 0 && isWithin(general.name, special.name)))
    return `${special.choice.name} reads like a variant of ${general.choice.name}`;
  const shared = sharedWords(a, b);
  return features.leads > 0.5 || shared.length < 2
    ? 'they describe much the same job'
    : `both speak of ${listOf(shared.map((word) => `"${word}"`))}`;
}

/** Words of the first description, as written there. Those that the names or the openings share come first. */
function sharedWords(a: Profile, b: Profile): string[] {
  const runs = withoutGuidance(a.choice.description.slice(0, QUOTED_CHARACTERS)).match(/[\p{L}\p{M}\d]+/gu) ?? [];
  const words = runs.flatMap((run) => {
    const parts = wordsOf(run);
    return parts.map((part) => ({ written: parts.length === 1 ? run : part, term: termOf(part) }));
  });
  const prominence = ({ term }: { term: string }): number =>
    [a.name, b.name, a.lead, b.lead].filter((terms) => terms.has(term)).length;
  return uniqueBy(words, ({ term }) => term)
    .filter(({ written, term }) => b.text.has(term) && !FRAGMENT.test(written))
    .sort((one, other) => prominence(other) - prominence(one))
    .slice(0, MOST_QUOTED)
    .map(({ written }) => written);
}
