import { memoByText } from '../../../base/memo';
import { ACTIONS, FILLERS, OBJECTS } from './vocabulary';

/** Meanings, each with the word that first expressed it. */
export type Terms = ReadonlyMap<string, string>;

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const SCRIPT_RUNS = new RegExp(`[${UNSPACED}]+|[^${UNSPACED}]+`, 'gu');
const NON_ASCII = /[^ -~\s]/;
const STOP_WORDS = new Set(FILLERS.split(/\s+/).map(stem));
const VERBS = meaningsIn(ACTIONS);
const MEANINGS = new Map([...meaningsIn(OBJECTS), ...VERBS]);
const KNOWN_UNSPACED = new RegExp(
  `(${[...MEANINGS.keys()]
    .filter((word) => HAS_UNSPACED.test(word))
    .sort((a, b) => b.length - a.length)
    .join('|')})`,
);

function meaningsIn(table: string): Map<string, string> {
  const lines = table
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  return new Map(lines.flatMap((words) => words.map((word) => [stem(word), words[0] ?? word] as const)));
}

export function stem(word: string): string {
  if (word.length < 4 || word === 'news') return word;
  const singular = !word.endsWith('s')
    ? word
    : word.endsWith('ies')
      ? `${word.slice(0, -3)}y`
      : isPlural(word)
        ? word.slice(0, -1)
        : word;
  return singular.length > 4 && singular.endsWith('e') ? singular.slice(0, -1) : singular;
}

export function isPlural(word: string): boolean {
  return word.length > 3 && /[^sui]s$/.test(word);
}

/** Lower-case words. Scripts without spaces give their known words, and character pairs for the rest. */
export function wordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  if (!NON_ASCII.test(lower)) return lower.match(/[a-z0-9]+/g) ?? [];
  const runs = (lower.normalize('NFKC').match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap(
    (word) => word.match(SCRIPT_RUNS) ?? [],
  );
  return runs.flatMap((run) =>
    HAS_UNSPACED.test(run)
      ? run.split(KNOWN_UNSPACED).flatMap((part) => (MEANINGS.has(part) ? part : pairsOf(part)))
      : run,
  );
}

function pairsOf(run: string): string[] {
  return Array.from({ length: Math.max(0, run.length - 1) }, (_, index) => run.slice(index, index + 2));
}

export function wordsOfName(name: string): string[] {
  return wordsOf(name.replace(/([a-z])([A-Z])/g, '$1 $2'));
}

/** Fillers mean nothing, so they give an empty string. */
const meaningOf = memoByText((word): string => {
  const root = stem(word);
  return STOP_WORDS.has(root) ? '' : (MEANINGS.get(root) ?? root);
});

export function termsOf(words: readonly string[]): Terms {
  const terms = new Map<string, string>();
  for (const word of words) {
    const meaning = meaningOf(word);
    if (meaning && !terms.has(meaning)) terms.set(meaning, word);
  }
  return terms;
}

export function meaningsOf(text: string): Set<string> {
  return new Set(termsOf(wordsOf(text)).keys());
}

export function actionOf(word: string): string | undefined {
  return VERBS.get(stem(word));
}

export function isCommonWord(word: string): boolean {
  return MEANINGS.has(stem(word)) || STOP_WORDS.has(stem(word));
}

/** The cosine of two sets of terms, from 0 to 1. */
export function likeness(a: Terms, b: Terms): number {
  let shared = 0;
  for (const term of a.keys()) if (b.has(term)) shared++;
  return shared && shared / Math.sqrt(a.size * b.size);
}
