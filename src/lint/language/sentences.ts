import type { Span } from '../../formats/text';

/** A line that starts in lower case, or with code, continues a wrapped sentence. */
const BREAK =
  /[.!?](?<!\b(?:e\.g|i\.e|vs|cf|ej|z\. ?B|bzw)\.)["')\]*`]{0,4}(?=\s)|[。！？]["'」）)]{0,2}|\n(?![ \t]{0,40}[\p{Ll}`(])/gu;

/** Where the sentences, list items and headings of a text are, without the space around them. */
export function sentenceSpans(text: string): Span[] {
  return spansBetween(text, BREAK);
}

export function sentencesOf(text: string): string[] {
  return sentenceSpans(text).map(({ start, end }) => text.slice(start, end).replace(/\s+/g, ' '));
}

/** Splits after each match, and leaves out what is blank. */
export function spansBetween(text: string, breaks: RegExp): Span[] {
  const ends = [...Array.from(text.matchAll(breaks), (match) => match.index + match[0].length), text.length];
  return ends.flatMap((end, index) => {
    const rest = text.slice(ends[index - 1] ?? 0, end).trimStart();
    const start = end - rest.length;
    return rest === '' ? [] : { start, end: start + rest.trimEnd().length };
  });
}
