import type { TextFile } from '../../../files/tree';
import type { Edit } from '../../../formats/edits';
import type { Span } from '../../../formats/text';

export interface Place {
  readonly file: TextFile;
  readonly span: Span;
}

export function replacedBy(text: string): (place: Place) => Edit {
  return ({ file, span }) => ({ type: 'replace', path: file.path, ...span, text });
}

/** Where words stand in a part of a file, if exactly once: escapes or a repeat leave no place that is sure. */
export function onlySpanOf(
  words: string,
  file: TextFile,
  within: Span = { start: 0, end: file.text.length },
): Span | undefined {
  const text = file.text.slice(within.start, within.end);
  const index = text.indexOf(words);
  if (index < 0 || text.includes(words, index + 1)) return undefined;
  return { start: within.start + index, end: within.start + index + words.length };
}
