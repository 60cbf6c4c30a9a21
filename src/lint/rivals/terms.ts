import { stemmer } from 'stemmer';
import { lazy, memoByKey } from '../../base/memo';
import { withoutAccents } from '../language/cues';
import { ACTIONS, FILLERS, KIN, PHRASES, THINGS } from './thesaurus';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const KOREAN_ENDING = /(?<=\p{sc=Hangul}{2})(?:[을를이가은는의에와과로]|으로|에서|[하합한할해].*)$/u;
/** The stemmer knows English only. Cutting a long stem short joins the forms of other languages too. */
const LONGEST_STEM = 7;
const PHRASE = new RegExp(`(${Object.keys(PHRASES).join('|').replaceAll(' ', '[ _-]')})s?`, 'g');
const segmenter = lazy(() => new Intl.Segmenter(undefined, { granularity: 'word' }));

/** Lower-case words without accents, from text or from a name in any style. */
export function wordsOf(written: string): string[] {
  const text = written
    .toLowerCase()
    .replace(PHRASE, (_, phrase: string) => PHRASES[phrase.replace(/[-_]/g, ' ')] ?? '');
  // Dashes, quotation marks and arrows are common in English, and need no slow reading.
  if (!/[^ -~\s\u2010-\u2027\u2190-\u21ff]/.test(text)) return text.match(/[a-z][a-z\d]*/g) ?? [];
  return (withoutAccents(text, 'NFKD').match(/\p{L}[\p{L}\p{M}\d]*/gu) ?? []).flatMap((run) =>
    UNSPACED.test(run)
      ? Array.from(segmenter().segment(run), ({ segment }) => segment)
      : run.replace(KOREAN_ENDING, ''),
  );
}

export function spaced(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_]/g, ' ');
}

export function wordsOfName(name: string): string[] {
  return wordsOf(spaced(name));
}

function stemOf(word: string): string {
  return word === 'news' ? word : stemmer(word).slice(0, LONGEST_STEM);
}

function linesOf(table: string): string[][] {
  const lines = table.trim().split('\n');
  return lines.map((line) => line.split(' '));
}

const meanings = lazy(() => {
  const lines = [...linesOf(THINGS), ...linesOf(ACTIONS), ['', ...FILLERS.split(/\s/)]];
  return new Map(
    lines.flatMap(([meaning = '', ...words]) => [meaning, ...words].map((word) => [stemOf(word), meaning])),
  );
});

/** A word's meaning, or else its stem. A filler gives the empty string. */
export const termOf = memoByKey((word): string => {
  const stem = stemOf(word);
  return meanings().get(stem) ?? stem;
});

export function termsOf(words: readonly string[]): Set<string> {
  const terms = new Set(words.map(termOf));
  terms.delete('');
  return terms;
}

const actions = new Set(linesOf(ACTIONS).map(([action]) => action));
const kin = new Set(linesOf(KIN).flatMap((family) => family.flatMap((a) => family.map((b) => `${a} ${b}`))));

export function isAction(term: string): boolean {
  return actions.has(term);
}

export function areKin(a: string, b: string): boolean {
  return kin.has(`${a} ${b}`);
}
