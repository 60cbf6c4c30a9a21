import { memoByText } from '../../../base/memo';
import { COMMONPLACE, FIELDS, FILLER, PHRASES, SYNONYMS, TECHNOLOGIES } from './lexicon';

/** A unit of meaning, and the word of the text that it came from. */
export interface Term {
  readonly key: string;
  readonly word: string;
}

// These scripts join words or their endings without spaces, so pairs of characters stand for words.
const JOINED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const WORD = new RegExp(`([${JOINED}]+)|(?:(?![${JOINED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
const GRAMMAR = /^\p{sc=Hiragana}+$|^(?:사용|합니|니다|한다|하는|하고|할|때|使用|用户|用于)$/u;
const LONGEST_WORD = 24;

const MEANINGS: ReadonlyMap<string, string> = new Map(
  SYNONYMS.trim()
    .split('\n')
    .flatMap((line) => {
      const stems = line.split(' ').map(stemOf);
      return stems.map((stem) => [stem, stems[0] ?? stem] as const);
    }),
);
const keyOf = memoByText((word): string => {
  const plain = word.slice(0, LONGEST_WORD).toLowerCase();
  const stem = stemOf(/^\w+$/.test(plain) ? plain : plain.normalize('NFD').replace(/\p{M}/gu, ''));
  return MEANINGS.get(stem) ?? stem;
});
const FILLER_KEYS = keysOf(FILLER);
export const COMMONPLACE_KEYS = keysOf(COMMONPLACE);
export const FIELD_KEYS = keysOf(FIELDS);
export const TECHNOLOGY_KEYS = keysOf(TECHNOLOGIES);

/** The keys of a list of words. */
export function keysOf(words: string): ReadonlySet<string> {
  return new Set(words.match(/\w+/g)?.map(keyOf));
}

/** The meaningful terms of a text, in order. */
export function termsOf(text: string): Term[] {
  const joined = PHRASES.reduce((rest, [phrase, word]) => rest.replace(phrase, word), text.normalize('NFKC'));
  const terms: Term[] = [];
  for (const [whole, run] of joined.matchAll(WORD)) {
    if (run) terms.push(...pairsOf(run));
    else terms.push({ key: keyOf(whole), word: whole.slice(0, LONGEST_WORD) });
  }
  return terms.filter(({ key }) => !FILLER_KEYS.has(key));
}

function pairsOf(run: string): Term[] {
  const characters = Array.from(run);
  const isOneWord = /^\p{sc=Hangul}{1,8}$/u.test(run);
  return characters
    .slice(1)
    .map((second, index) => (characters[index] ?? '') + second)
    .filter((key) => !GRAMMAR.test(key))
    .map((key) => ({ key, word: isOneWord ? run : key }));
}

/** Removes only inflections: a stronger stemmer would merge "exploratory" with "explore". */
function stemOf(word: string): string {
  return word
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=..[^s])s$/, '')
    .replace(/(?<=...)(?:ing|ed|e)$/, '')
    .replace(/(?<=..)([gmnpt])\1$/, '$1');
}
