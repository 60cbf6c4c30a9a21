import type { Rivalry } from '../rivalry';
import type { Profile } from './profile';
import { COMMONPLACE_KEYS, keysOf, TECHNOLOGY_KEYS } from './terms';

const ALIKE = 0.55;
const SAME = 0.75;
const CLOSE = 0.3;
const RELATED = 0.15;
const FEWEST_SHARED = 2;
const MOST_TERMS = 8;
const ROLE_KEYS = keysOf('architect');

/** The rivalry of two skills, if one request fits both. */
export function rivalryOf(a: Profile, b: Profile): Rivalry | undefined {
  if (differInTechnology(a, b)) return undefined;
  const shared = a.keys.filter((key) => b.words.has(key));
  const likeness = shared.length / Math.sqrt(a.words.size * b.words.size || 1);
  const readAlike = likeness >= ALIKE && shared.filter(isTelling).length >= FEWEST_SHARED && !areSiblings(a, b);
  const areRivals =
    readAlike ||
    doSameJob(a, b) ||
    takesOnJobOf(a, b) ||
    takesOnJobOf(b, a) ||
    (likeness >= RELATED && coverEachOther(a, b)) ||
    (likeness >= CLOSE && (narrowsTopicOf(a, b) || narrowsTopicOf(b, a)));
  if (!areRivals) return undefined;
  return {
    a: a.choice,
    b: b.choice,
    isSure: true,
    reason: `both are about ${tellingWords(shared, a, b).join(', ')}`,
    interchangeable: readAlike && likeness >= SAME,
  };
}

function differInTechnology(a: Profile, b: Profile): boolean {
  const isForeign = (one: Profile, other: Profile): boolean =>
    one.technologies.length > 0 && !one.technologies.some((key) => mentions(other, key));
  return isForeign(a, b) && isForeign(b, a);
}

/** Written from one template, with the difference in each name. */
function areSiblings(a: Profile, b: Profile): boolean {
  const standsApart = (one: Profile, other: Profile): boolean =>
    one.name.some((key) => one.words.has(key) && !mentions(other, key));
  return standsApart(a, b) && standsApart(b, a);
}

/** The same activity, and neither is narrowed to a subject that the other leaves out. */
function doSameJob(a: Profile, b: Profile): boolean {
  const isWithin = (one: Profile, other: Profile): boolean => one.subjects.every((key) => mentions(other, key));
  return a.job !== undefined && a.job === b.job && isWithin(a, b) && isWithin(b, a);
}

/** It does a generalist's job too: for one technology, or because its description offers to. */
function takesOnJobOf(one: Profile, generalist: Profile): boolean {
  const { job, isGeneralist } = generalist;
  if (!job || !isGeneralist) return false;
  if (one.job === job) return one.offers.includes(job) || one.subjects.every((key) => TECHNOLOGY_KEYS.has(key));
  // A skill with another job often mentions a broad one, such as testing, as one of its steps.
  const isNarrow = job.signs.every((sign) => sign.length > 1);
  return one.offers.includes(job) && (isNarrow || (!one.job && one.technologies.length === 0));
}

/** Its name is the other's topic with more words. */
function narrowsTopicOf(one: Profile, broad: Profile): boolean {
  return !one.job && !broad.job && broad.name.some(isTelling) && broad.name.every((key) => one.name.includes(key));
}

/** Each claims the topic that the other is named after. This needs no lexicon. */
function coverEachOther(a: Profile, b: Profile): boolean {
  if (a.job && b.job && a.job !== b.job) return false;
  const isCovered = (one: Profile, other: Profile): boolean => {
    // In "x-architect" the topic is x.
    const topic = one.name.filter((key) => isTelling(key) && (one.name.length === 1 || !ROLE_KEYS.has(key)));
    return (
      topic.some((key) => mentions(other, key)) && topic.every((key) => mentions(other, key) || !one.words.has(key))
    );
  };
  return isCovered(a, b) && isCovered(b, a);
}

function isTelling(key: string): boolean {
  return !COMMONPLACE_KEYS.has(key);
}

function mentions({ words, headline }: Profile, key: string): boolean {
  return words.has(key) || headline.has(key);
}

/** Words of either name come first, and commonplace ones last. */
function tellingWords(shared: readonly string[], a: Profile, b: Profile): string[] {
  const telling = shared.filter(isTelling);
  const named = telling.filter((key) => a.name.includes(key) || b.name.includes(key));
  const keys = new Set([...named, ...telling.slice(0, MOST_TERMS), ...shared.slice(0, MOST_TERMS)]);
  return [...new Set([...keys].map((key) => a.words.get(key) ?? key))].slice(0, MOST_TERMS);
}
