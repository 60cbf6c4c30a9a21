// The bundler writes a number into the loop only if it is declared alone, before all else, in a file without imports.
// That makes counting a third faster.

/** Kinds of character. The first six follow the order of the patterns in `ASCII_KINDS`, where 3 is a space. */
const LOWER = 0;
const UPPER = 1;
const DIGIT = 2;
const BREAK = 4;
const SIGN = 5;
const ALPHABETIC = 6;
const OTHER = 7;
const KINDS = 8;
/** A run of letters is told apart further: by its case, and by accents nearby, which suggest another language. */
const CAPITALISED = 8;
const MIXED_CASE = 9;
const NEAR_ACCENT = 10;
const REPEATED_SIGN = 11;
const RUN_STYLES = 12;
const LONGEST_RUN = 16;
const ACCENT_REACH = 150;
/** The 26 letters, and zero for the edge of a word. */
const LETTERS = 27;

/** Triples and non-ASCII characters share their coefficients by hashing into tables of these sizes. */
const LETTER_BUCKETS = 4096;
const SIGN_BUCKETS = 1024;
const CHARACTER_BUCKETS = 2048;
const PAIR_BUCKETS = 512;

/** Where each table of coefficients starts. The first is that of three kinds in a row. */
const RUNS = KINDS ** 3;
const LETTER_PAIRS = RUNS + RUN_STYLES * LONGEST_RUN;
const LETTER_TRIPLES = LETTER_PAIRS + LETTERS ** 2;
const SIGNS = LETTER_TRIPLES + LETTER_BUCKETS;
const SIGN_TRIPLES = SIGNS + 128;
const SCRIPTS = SIGN_TRIPLES + SIGN_BUCKETS;
const CHARACTERS = SCRIPTS + 160;
const CHARACTER_PAIRS = CHARACTERS + CHARACTER_BUCKETS;
const KEYWORDS = CHARACTER_PAIRS + PAIR_BUCKETS;

const SCHEMA_KEYWORDS = `function description name parameters type properties required items enum const default title
  string number integer boolean object array null true false schema ref defs anyOf oneOf allOf format pattern
  additionalProperties minimum maximum exclusiveMinimum minLength maxLength minItems maxItems propertyNames`.split(
  /\s+/,
);
export const FEATURE_COUNT = KEYWORDS + SCHEMA_KEYWORDS.length;

const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[a-z]/, /[A-Z]/, /\d/, / /, /[\t\n\r]/, /./s].findIndex((kind) => kind.test(String.fromCharCode(code))),
);
const KEYWORD_FEATURES: ReadonlyMap<number, number> = new Map(
  SCHEMA_KEYWORDS.map((word, index) => [Buffer.from(word).reduce(extendHash, 0), KEYWORDS + index]),
);

/** Calls `visit` with the number of each feature of a `composed` text, as often as it occurs. It takes one pass. */
export function visitFeatures(text: string, visit: (feature: number) => void): void {
  let [kinds, lastKind, last, lastSign, signBefore, lastLetter, letterBefore] = [0, BREAK as number, 10, 10, 10, 0, 0];
  let [style, length, wordHash, accentAt] = [0, 0, 0, -ACCENT_REACH];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const kind = code < 128 ? (ASCII_KINDS[code] ?? SIGN) : code >= 0xc0 && code < 0x2000 ? ALPHABETIC : OTHER;
    const letter = kind <= UPPER ? code & 31 : 0;
    kinds = (kinds * KINDS + kind) & (RUNS - 1);
    visit(kinds);

    if (kind > UPPER) {
      length = kind === lastKind ? length + 1 : 0;
      style = kind === SIGN && code === last ? REPEATED_SIGN : kind;
    } else if (lastKind > UPPER) {
      length = 0;
      style = kind === UPPER ? CAPITALISED : index - accentAt < ACCENT_REACH ? NEAR_ACCENT : LOWER;
    } else {
      length = kind === UPPER && lastKind === LOWER ? 0 : length + 1;
      if (kind === UPPER) style = lastKind === UPPER ? UPPER : MIXED_CASE;
      else if (lastKind === UPPER && style === UPPER) style = MIXED_CASE;
    }
    visit(RUNS + style * LONGEST_RUN + Math.min(length, LONGEST_RUN - 1));

    // A capital inside a name starts a new word.
    if (kind === UPPER && lastKind === LOWER) {
      visit(LETTER_TRIPLES + bucket(letterBefore, lastLetter, 0, LETTER_BUCKETS));
      lastLetter = 0;
    }
    if (letter !== 0 || lastLetter !== 0) {
      visit(LETTER_PAIRS + lastLetter * LETTERS + letter);
      if (lastLetter !== 0) visit(LETTER_TRIPLES + bucket(letterBefore, lastLetter, letter, LETTER_BUCKETS));
    }
    const keyword = code === 34 && lastLetter !== 0 ? KEYWORD_FEATURES.get(wordHash) : undefined;
    if (keyword !== undefined) visit(keyword);
    wordHash = letter === 0 ? 0 : extendHash(wordHash, code);

    // Among signs, every letter reads as "a" and every digit as "0".
    const sign = kind === DIGIT ? 48 : letter !== 0 || code >= 128 ? 97 : code;
    if (code >= 128) {
      if (code >= 0xc0 && code < 0x250) accentAt = index;
      visit(SCRIPTS + scriptOf(code));
      visit(CHARACTERS + bucket(0, 0, code, CHARACTER_BUCKETS));
      if (kind === ALPHABETIC) visit(CHARACTER_PAIRS + bucket(0, last, code, PAIR_BUCKETS));
    } else if (letter === 0 || lastLetter === 0) {
      if (letter === 0) visit(SIGNS + sign);
      visit(SIGN_TRIPLES + bucket(signBefore, lastSign, sign, SIGN_BUCKETS));
    }
    letterBefore = lastLetter;
    lastLetter = letter;
    signBefore = lastSign;
    lastSign = sign;
    lastKind = kind;
    last = code;
  }
}

function extendHash(hash: number, code: number): number {
  return (Math.imul(hash, 31) + code) & 0x3fffffff;
}

/** `size` is a power of two. */
function bucket(first: number, second: number, third: number, size: number): number {
  const mixed = Math.imul((first << 24) ^ (second << 12) ^ third, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 16) & (size - 1);
}

/** Where the large ranges end: rare Han, Han, Yi and others, Hangul, two kinds of surrogate, and the rest. */
const RANGE_ENDS = [0x4e00, 0xa000, 0xac00, 0xd800, 0xd83c, 0xd83f, 0xdc00, 0xe000, 0xfe00, 0xff00, 0x10000];
const SMALL_SCRIPTS_END = 0x3400;

/** Most scripts fill a block of 128 code points. The Latin ones are split more finely. */
function scriptOf(code: number): number {
  if (code < 0x380) return 120 + (code >> 5);
  if (code < SMALL_SCRIPTS_END) return code >> 7;
  let range = 0;
  while (code >= (RANGE_ENDS[range] ?? Infinity)) range++;
  return (SMALL_SCRIPTS_END >> 7) + range;
}
