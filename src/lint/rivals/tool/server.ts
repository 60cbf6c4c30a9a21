import { unique } from '../../../base/collections';
import type { Choice } from '../../../report/item';
import { readingOf } from './reading';
import { actionOf, isCommonWord, meaningsOf, type Terms, termsOf, wordsOf, wordsOfName } from './terms';
import { COMMONS } from './vocabulary';

const COMMON_PLACES = Object.entries(COMMONS).map(([name, words]) => ({ name, terms: [...meaningsOf(words)] }));

/** What the tools of one server have in common. */
export interface Server {
  /** Words that brand its tool names. */
  readonly affixes: ReadonlySet<string>;
  readonly products: readonly string[];
  /** Every word of its name, tool names and first sentences. */
  readonly words: ReadonlySet<string>;
  readonly commons: readonly string[];
  readonly isDatabase: boolean;
  readonly boilerplate: ReadonlySet<string>;
}

export function serverOf(group: string, tools: readonly Choice[]): Server {
  const names = tools.map(({ name }) => wordsOfName(name));
  const readings = tools.map(({ description }) => readingOf(description));
  const openings = readings.map(({ leadWords }, index) => (names[index] ?? []).concat(leadWords));
  const share = (fraction: number): number => Math.max(Math.min(2, tools.length), tools.length * fraction);
  const ownWords = wordsOf(group);
  const prefixes = frequent(
    names.flatMap((words) => (words.length > 1 ? words.slice(0, 1) : [])),
    Math.max(2, share(0.6)),
  );
  const branding = ownWords.filter(
    (word) => !isCommonWord(word) && names.filter((words) => words.includes(word)).length >= share(0.5),
  );
  const affixes = [...prefixes.filter((word) => !actionOf(word)), ...branding];
  const named = ownWords.filter((word) => openings.filter((words) => words.includes(word)).length >= share(0.05));
  const proper = frequent(
    readings.flatMap(({ properNouns }) => unique(properNouns)),
    share(0.3),
  );
  return {
    affixes: new Set(affixes),
    products: unique([...named, ...proper, ...affixes]).filter((word) => !isCommonWord(word)),
    words: wordSet([ownWords, ...openings]),
    commons: frequent(
      readings.flatMap(({ lead }, index) => unique([...commonsOf(lead), ...commonsOf(termsOf(names[index] ?? []))])),
      share(0.3),
    ),
    isDatabase: openings.some((words) => words.includes('sql')),
    boilerplate: new Set(
      frequent(
        readings.flatMap(({ rest }) => rest.map(({ text }) => text)),
        4,
      ),
    ),
  };
}

export function commonsOf(terms: Terms): string[] {
  return COMMON_PLACES.filter((place) => place.terms.some((term) => terms.has(term))).map(({ name }) => name);
}

function wordSet(lists: readonly (readonly string[])[]): Set<string> {
  const words = new Set<string>();
  for (const list of lists) for (const word of list) words.add(word);
  return words;
}

function frequent(values: readonly string[], least: number): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].filter(([, count]) => count >= least).map(([value]) => value);
}
