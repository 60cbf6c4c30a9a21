/** The two rules in which the Claude tokenizers differ. */
export interface MarkingRules {
  readonly foldQuotes: boolean;
  /** The length from which a word in capitals becomes a mark plus lower case. */
  readonly allCapsFrom?: number;
  readonly contractions: ReadonlySet<string>;
}

// Control characters never survive normalisation, so they are free to serve as marks.
export const MARKS = { bow: '\x01', eow: '\x02', shift: '\x03', caps: '\x04' } as const;

const UNMARKED =
  '\\u2e80-\\u2fdf\\u3000-\\u303f\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\ufe00-\\ufe0f\\u{10000}-\\u{10ffff}';
const LETTER = `(?![${UNMARKED}])[\\p{L}\\p{M}]`;
const PUNCTUATION = `(?![${UNMARKED}])[\\p{P}\\p{S}]`;
const OTHER_DIGIT = `(?![0-9${UNMARKED}])\\p{N}`;
// Bounded, since the engine keeps a backtracking entry for each repetition.
const RUN = new RegExp(`((?:${LETTER}){1,20000})|(?:${PUNCTUATION}){1,20000}|(?:${OTHER_DIGIT}){1,20000}`, 'gu');
const ENDS_IN_PUNCTUATION = /[\p{P}\p{S}]/u;

function normalise(text: string, rules: MarkingRules): string {
  const plain = text
    .normalize('NFC')
    .replace(/[^\P{Cc}\t\n\r]/gu, '')
    .replace(/[\u00a0\u2000-\u200a\u2028\u2029\u202f\u205f]/g, ' ');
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
      text[offset - 1] === "'" &&
      rules.contractions.has(`'${word}`) &&
      !ENDS_IN_PUNCTUATION.test(text.charAt(offset - 2));
    return isContraction ? word + MARKS.eow : markWord(word, rules);
  });
  return marked.replace(new RegExp(`${MARKS.eow} (?=[${MARKS.shift}${MARKS.caps}]?${MARKS.bow})`, 'g'), MARKS.eow);
}

function markWord(word: string, { allCapsFrom = Infinity }: MarkingRules): string {
  const lower = word.toLowerCase();
  if (lower !== word && lower.length === word.length) {
    if (word.slice(1) === lower.slice(1)) return MARKS.shift + MARKS.bow + lower + MARKS.eow;
    if (word.length >= allCapsFrom && word === word.toUpperCase()) return MARKS.caps + MARKS.bow + lower + MARKS.eow;
  }
  return MARKS.bow + word + MARKS.eow;
}
