import type { KeyPath } from '../base/values';
import type { DataDocument } from './document';
import { replaceSpans, restOfLine, startOfLine, type Span } from './text';

const COMMA_AHEAD = /^(\s|\/\/.*|#.*|\/\*[^]*?\*\/)*,/;
/** YAML's dash and anchor, which an entry's range leaves out. */
const LEAD = /((?<=^|\n)[ \t]*-\s+)?(?:&\S+\s+)?$/;

/** Removes one entry of a JSON or YAML list, with its comma or dash. Comments around it stay. */
export function cutEntry(document: DataDocument, keys: KeyPath, index: number): string {
  const { text } = document.file;
  const span = document.valueSpan([...keys, index]);
  if (!span) return text;
  const end = span.start + text.slice(span.start, span.end).trimEnd().length;
  const [lead = '', dash] = LEAD.exec(text.slice(Math.max(0, span.start - 200), span.start)) ?? [];
  const commaAfter = (offset: number): Span[] => {
    const length = dash === undefined ? COMMA_AHEAD.exec(text.slice(offset, offset + 2000))?.[0].length : undefined;
    return length === undefined ? [] : [{ start: offset + length - 1, end: offset + length }];
  };
  const previous = index > 0 ? document.valueSpan([...keys, index - 1]) : undefined;
  const [comma] = [...commaAfter(end), ...(previous ? commaAfter(previous.end) : [])];
  const entry = wholeLines(text, { start: span.start - lead.length, end: comma?.start === end ? comma.end : end });
  return replaceSpans(
    text,
    [entry, ...(comma && comma.start !== end ? [comma] : [])].map((removed) => ({ ...removed, text: '' })),
  );
}

/** Widens a span that has its lines to itself, so that it leaves no blank line. */
export function wholeLines(text: string, span: Span): Span {
  const [start, rest] = [startOfLine(text, span.start), restOfLine(text, span.end)];
  const isAlone = (text.slice(start, span.start) + text.slice(span.end, rest.end)).trim() === '';
  return isAlone ? { start, end: text.indexOf('\n', rest.end) + 1 || text.length } : span;
}
