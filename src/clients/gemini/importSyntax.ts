import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Span } from '../../formats/text';

export interface Mention extends Span {
  /** Without the `@`. */
  readonly written: string;
}

/** Every word that starts with `@` and a letter, dot or slash, outside backticks. Markdown plays no other part. */
export const mentionsIn = memoByObject(({ text, bom }: TextFile): readonly Mention[] => {
  const code = backtickSpans(text);
  let next = 0;
  return [...text.matchAll(/(?<![^ \t\r\n])@([A-Za-z./][^ \t\r\n]*)/g)]
    .map(({ 0: word, 1: written = '', index }) => ({ written, start: index, end: index + word.length }))
    .filter(({ start }) => {
      while ((code[next]?.end ?? Infinity) <= start) next++;
      // A byte order mark is not white space, so it hides an import at the very start.
      return start < (code[next]?.start ?? Infinity) && !(bom && start === 0);
    });
});

/** Backticks pair up across the whole file. A run opens with as many as can be found again, even within itself. */
function backtickSpans(text: string): Span[] {
  let longest = 0;
  const runs = [...text.matchAll(/`+/g)].reverse().map(({ 0: run, index }) => {
    const longestAfter = longest;
    longest = Math.max(longest, run.length);
    return { start: index, end: index + run.length, longestAfter };
  });
  const spans: Span[] = [];
  let end = 0;
  for (const run of runs.reverse()) {
    while (end < run.end) {
      const start = Math.max(end, run.start);
      const width = Math.max(Math.floor((run.end - start) / 2), Math.min(run.end - start, run.longestAfter));
      if (width === 0) return spans;
      end = text.indexOf('`'.repeat(width), start + width) + width;
      spans.push({ start, end });
    }
  }
  return spans;
}
