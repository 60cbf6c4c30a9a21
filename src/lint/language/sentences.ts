import type { Span } from '../../formats/text';

/** A line that starts in lower case, or with code, continues a wrapped sentence. */
const BREAK =
  /[.!?](?<!\b(?:e\.g|i\.e|vs|cf|ej|z\. ?B|bzw)\.)["')\]*`]{0,4}(?=\s)|[。！？]["'」）)]{0,2}|\n(?![ \t]{0,40}[\p{Ll}`(])/gu;

const SAMPLE_CHARACTERS = 600;

/** The words at the start of a text. A letter of another script counts as one, since some have no spaces. */
export function wordsIn(text: string): string[] {
  return text.slice(0, SAMPLE_CHARACTERS).match(/[\p{sc=Latin}_-]+|\p{L}/gu) ?? [];
}

/** Where the sentences, list items and headings of a text are, without the space around them. */
export function sentenceSpans(text: string): Span[] {
  return spansBetween(text, BREAK);
}

export function sentencesOf(text: string): string[] {
  return sentenceSpans(text).map(({ start, end }) => text.slice(start, end).replace(/\s+/g, ' '));
}

export function firstSentenceOf(text: string): string {
  const [{ start = 0, end = 0 } = {}] = spansBetween(text, BREAK, 1);
  return text.slice(start, end).replace(/\s+/g, ' ');
}

/** Splits after each match of a global pattern, and leaves out what is blank. */
export function spansBetween(text: string, breaks: RegExp, most = Infinity): Span[] {
  const spans: Span[] = [];
  for (let from = 0; from < text.length && spans.length < most;) {
    breaks.lastIndex = from;
    const end = breaks.test(text) ? breaks.lastIndex : text.length;
    const rest = text.slice(from, end).trimStart();
    if (rest !== '') spans.push({ start: end - rest.length, end: end - rest.length + rest.trimEnd().length });
    from = end;
  }
  return spans;
}
