import { sum, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { cue } from './orders';
import { sentencesOf, type Passage } from './passages';

/** Words are compared by their start, which stands in for a stemmer in any language. */
const STEM = 6;
/** A word in more passages than this finds none of them, so the search stays linear. */
const MOST_POSTINGS = 60;
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}';
const WORD = new RegExp(`(?=([${UNSPACED}]{2}))|[^\\P{L}${UNSPACED}]+|\\p{N}+`, 'gu');

const NEGATION = cue(
  "(?:not|no|never|none|nothing|nor|without|cannot|\\w+n['’]t|avoid|nicht|nie(?:mals)?|kein\\p{L}*|pas|jamais|nunca|não|non|niet|nooit|не|нельзя|никогда)$|forbid|prohibit",
  '❌|不|禁止|勿|ない|ません|금지|않',
);
const OBLIGATION = cue(
  '(?:must|always|shall|required|mandatory|muss|müssen|immer|doit|toujours|deben?|devem?|siempre|sempre|всегда)$|долж|обязат',
  '必须|必須|必ず|务必|반드시',
);
const FORCES = [NEGATION, OBLIGATION, /\bonly\b/i].map((pattern) => new RegExp(pattern, 'giu'));
const FACT =
  /`([^`]+)`|https?:\/\/[^\s)>]*[^\s)>.,]|(?<![\w-])--?[a-z][\w-]*|[\w.~-]*\/[\w./-]*\w\.\w+|[\w.-]+\/(?![\w/])|(?<![\w.])\d+(?:[.,]\d+)*/gi;

function stemsOf(text: string): string[] {
  const words = text.replace(/\]\([^()]*\)/g, ' ').toLowerCase();
  return Array.from(words.matchAll(WORD), ([word, pair]) => pair ?? word.slice(0, STEM));
}

const wordsOf = memoByObject(({ piece }: Passage): ReadonlySet<string> => new Set(stemsOf(piece.words)));

export interface Likeness {
  readonly passage: Passage;
  /** The share of the old passage's words that the other has, with rare words weighing more. */
  readonly kept: number;
  /** The share of the other's words that come from the old passage. */
  readonly taken: number;
  readonly common: number;
}

/** Finds the passages of `pool` that have words in common with one of `sought`. */
export function likenessIn(pool: readonly Passage[], sought: readonly Passage[]): (old: Passage) => Likeness[] {
  const postings = new Map<string, { uses: number; holders: Passage[] }>();
  for (const word of sought.flatMap((passage) => [...wordsOf(passage)]))
    postings.set(word, { uses: (postings.get(word)?.uses ?? 0) + 1, holders: [] });
  for (const passage of sought.length > 0 ? pool : [])
    for (const word of wordsOf(passage)) postings.get(word)?.holders.push(passage);
  const weightOf = (words: readonly string[]): number =>
    sum(words.map((word) => 1 / Math.log2(2 + (postings.get(word)?.uses ?? 1))));
  const totalOf = memoByObject((passage: Passage) => weightOf([...wordsOf(passage)]));
  return (old) => {
    const [words, votes] = [[...wordsOf(old)], new Map<Passage, number>()];
    const lists = words.map((word) => postings.get(word)?.holders ?? []).filter(({ length }) => length > 0);
    // Where every word is common, the rarest must do.
    const rarest = Math.min(10 * MOST_POSTINGS, ...lists.slice(0, 100).map(({ length }) => length));
    const most = Math.max(MOST_POSTINGS, rarest);
    for (const holders of lists.filter(({ length }) => length <= most))
      for (const passage of holders) votes.set(passage, (votes.get(passage) ?? 0) + 1);
    const least = lists.some(({ length }) => length > most) && votes.size < MOST_POSTINGS ? 1 : 2;
    const found = [...votes].filter(([, count]) => count >= least).sort((a, b) => b[1] - a[1]);
    return found.slice(0, MOST_POSTINGS).map(([passage]) => {
      const common = words.filter((word) => wordsOf(passage).has(word));
      const weight = weightOf(common);
      return { passage, kept: weight / totalOf(old), taken: weight / totalOf(passage), common: common.length };
    });
  };
}

/** Whether `merged` has words of `old` that it cannot have from `owner`. */
export function addsTo(owner: Passage, old: Passage, merged: Passage): boolean {
  return [...wordsOf(old)].filter((word) => wordsOf(merged).has(word) && !wordsOf(owner).has(word)).length > 1;
}

/** The commands of a code block, or the code, addresses, flags, paths and numbers of other text. */
function factsOf({ piece: { kind, words } }: Passage): string[] {
  if (kind === 'code') {
    const lines = words.split('\n').map((line) => line.replace(/(^|\s)(#|\/\/)\s.*/, '').replace(/\s+/g, ' '));
    return lines.map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line));
  }
  const withTargets = words.replace(/\]\((?!http)(?:[^()#]*\/)?([^()#/]*)[^()]*\)/g, '] `$1` ').replaceAll('``', '');
  return Array.from(withTargets.matchAll(FACT), ([all, code]) => code ?? all);
}

/** What the old passage says that none of its successors does. */
export function droppedFrom(old: Passage, successors: readonly Passage[]): string[] {
  const text = successors.map(({ piece }) => piece.words.replace(/\s+/g, ' ')).join('\n');
  const numbers = new Set(text.match(/\d+(?:[.,]\d+)*/g));
  const forces = FORCES.flatMap((pattern) => {
    const [had, has] = [old.piece.words.match(pattern) ?? [], text.match(pattern) ?? []];
    const gone = had.filter((word) => !has.some((other) => other.toLowerCase() === word.toLowerCase()));
    return old.piece.kind !== 'code' && had.length > has.length ? (gone[0] ?? had[0] ?? []) : [];
  });
  const facts = factsOf(old).filter((fact) => !(/^[\d.,]+$/.test(fact) ? numbers.has(fact) : text.includes(fact)));
  const sentences = sentencesOf(old).filter((sentence) => {
    const stems = stemsOf(sentence);
    const kept = stems.filter((stem) => successors.some((one) => wordsOf(one).has(stem)));
    return stems.length > 3 && kept.length < stems.length / 3;
  });
  return [...forces, ...unique(facts), ...sentences];
}
