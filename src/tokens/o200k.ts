import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

const SPECIAL_TOKENS_AS_TEXT = { disallowedSpecial: new Set<string>() };
const LONGEST_SLICE = 1000;

/** Merging is more than linear in the length of one word, so the text is counted in slices. */
export function countO200k(text: string): number {
  let tokens = 0;
  for (let start = 0; start < text.length;) {
    const slice = text.slice(start, start + LONGEST_SLICE);
    const length = start + slice.length === text.length ? slice.length : safeLength(slice);
    tokens += countTokens(slice.slice(0, length), SPECIAL_TOKENS_AS_TEXT);
    start += length;
  }
  return tokens;
}

/** No token runs from a letter into a space or punctuation, so a cut there changes nothing. */
function safeLength(slice: string): number {
  return /^.*\p{L}(?=[\s",.:;、。，])/su.exec(slice)?.[0].length ?? slice.replace(/[\ud800-\udbff]$/, '').length;
}
