import { composed } from './unicode';

/** The two rules in which the Claude tokenizers differ. */
export interface MarkingRules {
  readonly foldQuotes: boolean;
  /** The length from which a word in capitals becomes a mark plus lower case. */
  readonly allCapsFrom?: number;
}

// Control characters never survive normalisation, so they are free to serve as marks.
export const MARKS = { bow: '\x01', eow: '\x02', shift: '\x03', caps: '\x04' } as const;

/** Han, Hangul, ideographic punctuation and everything outside the Basic Multilingual Plane. */
const UNMARKED = '[\\u3000-\\u303f\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff\\u{10000}-\\u{10ffff}]';
/** Accents, viramas, tone marks and variation selectors stand outside a word. Vowel points stay inside it. */
const OUTER_MARK = '[[\\u0300-\\u0362\\ufe00-\\ufe0f[\\p{M}&&\\p{Diacritic}]]--[\\u0345\\u05b0-\\u07b0]]';
const LETTER = `[[\\p{L}\\p{M}\\u2160-\\u2188]--${OUTER_MARK}--${UNMARKED}]`;
/** Marked only where it touches a space. */
const SIGN = `[[\\p{P}\\p{S}\\p{N}\\p{Cf}${OUTER_MARK}]--[0-9]--${LETTER}--${UNMARKED}]`;
// Bounded, since the engine keeps a backtracking entry for each repetition.
const RUN = new RegExp(`(${LETTER}{1,20000})|${SIGN}{1,20000}`, 'gv');
const SPACE_BETWEEN_MARKS = new RegExp(`${MARKS.eow} (?=[${MARKS.shift}${MARKS.caps}]?${MARKS.bow})`, 'g');
const CONTRACTION_ENDINGS: ReadonlySet<string> = new Set(['s', 't', 'd', 'm', 'll', 're', 've']);

function normalise(text: string, rules: MarkingRules): string {
  const plain = composed(text)
    .replace(/[\0\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f]/g, ' ')
    .replace(/[^\P{Cc}\t\n]|[\ue000-\uf8ff]/gu, '');
  return rules.foldQuotes ? plain.replace(/[‘’]/g, "'").replace(/[“”]/g, '"') : plain;
}

/** The text as the tokenizer sees it, with marks for the edges and the case of words. */
export function withMarks(original: string, rules: MarkingRules): string {
  const text = normalise(original, rules);
  const marked = text.replace(RUN, (run: string, word: string | undefined, offset: number) => {
    if (word === undefined) {
      const end = offset + run.length;
      const opens = text[offset - 1] === ' ' && !(run === "'" && /\p{L}/u.test(text.charAt(end)));
      const closes = text[end] === ' ' && text[end + 1] !== ' ';
      return (opens ? MARKS.bow : '') + run + (closes ? MARKS.eow : '');
    }
    const isContraction =
      text[offset - 1] === "'" && CONTRACTION_ENDINGS.has(word) && !/[\p{P}\p{S}]/u.test(text.charAt(offset - 2));
    return isContraction ? word + MARKS.eow : markWord(word, rules);
  });
  // Marks touch only where the bound on a run cut a word in two.
  return marked.replaceAll(MARKS.eow + MARKS.bow, '').replace(SPACE_BETWEEN_MARKS, MARKS.eow);
}

function markWord(word: string, { allCapsFrom = Infinity }: MarkingRules): string {
  const lower = word.toLowerCase();
  if (lower !== word && lower.length === word.length) {
    if (word.slice(1) === lower.slice(1)) return MARKS.shift + MARKS.bow + lower + MARKS.eow;
    // The tokenizer lowers each letter alone, so it never writes a final sigma.
    if (word.length >= allCapsFrom && !/[\p{Ll}\p{Lo}\p{Lm}]/u.test(word))
      return MARKS.caps + MARKS.bow + lower.replaceAll('ς', 'σ') + MARKS.eow;
  }
  return MARKS.bow + word + MARKS.eow;
}
