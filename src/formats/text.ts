import { memoByObject } from '../base/memo';
import type { TextFile } from '../files/tree';

/** Offsets into a file's text, in UTF-16 units; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Replacement extends Span {
  readonly text: string;
}

/** Lines and columns count from 1; the end column is exclusive. */
export interface Location {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface Problem {
  readonly message: string;
  readonly offset: number;
}

export function spanOf({ index, 0: whole }: RegExpExecArray): Span {
  return { start: index, end: index + whole.length };
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let index = text.indexOf('\n'); index >= 0; index = text.indexOf('\n', index + 1)) starts.push(index + 1);
  return starts;
}

const lineStarts = memoByObject((file: TextFile) => lineStartsOf(file.text));

function positionOf(file: TextFile, offset: number): [line: number, column: number] {
  const starts = lineStarts(file);
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return [low + 1, offset - (starts[low] ?? 0) + 1];
}

export function locate(file: TextFile, span: Span = restOfLine(file.text, 0)): Location {
  const [line, column] = positionOf(file, span.start);
  const [endLine, endColumn] = positionOf(file, span.end);
  return { path: file.path, line, column, endLine, endColumn };
}

export function startOfFile(path: string): Location {
  return { path, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

export function restOfLine(text: string, start: number): Span {
  const newline = text.indexOf('\n', start);
  const end = newline < 0 ? text.length : newline;
  return { start, end: end > start && text[end - 1] === '\r' ? end - 1 : end };
}

export function startOfLine(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(startOfLine(text, offset), offset + 1))?.[0] ?? '';
}

function lineEndOf(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** New text in the line ends of the file that it joins. */
export function inLineEndsOf(file: string, added: string): string {
  return added.replace(/\r?\n/g, lineEndOf(file));
}

export function replaceSpans(text: string, replacements: readonly Replacement[]): string {
  let result = '';
  let position = 0;
  for (const { start, end, text: added } of replacements.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < position) throw new Error('two edits overlap');
    result += text.slice(position, start) + added;
    position = end;
  }
  return result + text.slice(position);
}

export function insertAt(text: string, offset: number, added: string): string {
  return text.slice(0, offset) + inLineEndsOf(text, added) + text.slice(offset);
}

/** Adds a block at the end, after one blank line. */
export function appendBlock(text: string, block: string): string {
  const gap = text === '' || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return insertAt(text, text.length, `${gap}${block}\n`);
}

/** The smallest replacement that turns one text into another. It never splits a line end or a surrogate pair. */
export function difference(before: string, after: string): Replacement {
  const shortest = Math.min(before.length, after.length);
  const splitsPair = (offset: number): boolean => offset > 0 && /[\r\ud800-\udbff]/.test(before.charAt(offset - 1));
  let start = 0;
  while (start < shortest && before[start] === after[start]) start++;
  if (splitsPair(start)) start--;
  let tail = 0;
  while (tail < shortest - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (tail > 0 && splitsPair(before.length - tail)) tail--;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}
