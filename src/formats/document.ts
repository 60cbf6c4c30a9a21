import { LIMITS } from '../base/limits';
import type { KeyPath } from '../base/values';
import type { TextFile } from '../files/tree';
import { locate, type Location, type Problem, type Span } from './text';

/** JSON, YAML or TOML, read with its source ranges. Broken input is a `problem`, never an exception. */
export interface DataDocument {
  readonly file: TextFile;
  readonly value: unknown;
  readonly problem?: Problem;
  /** The key of a property, or the whole element of a list. */
  keySpan(keys: KeyPath): Span | undefined;
  valueSpan(keys: KeyPath): Span | undefined;
}

export const TOO_DEEP = `it is nested more than ${LIMITS.nesting} levels deep`;
export const TOO_COMPLEX = 'it is too complex to parse within the time limit';

export function brokenDocument(file: TextFile, message: string, offset = 0): DataDocument {
  return { file, value: undefined, problem: { message, offset }, keySpan: () => undefined, valueSpan: () => undefined };
}

/** Where a key is written; failing that, its nearest parent. */
export function locateKey(document: DataDocument, keys: KeyPath): Location {
  return locate(document.file, nearestKeySpan(document, keys));
}

export function nearestKeySpan(document: DataDocument, keys: KeyPath): Span | undefined {
  return keys.length === 0 ? undefined : (document.keySpan(keys) ?? nearestKeySpan(document, keys.slice(0, -1)));
}

/** `path:line: cause`, for input that cannot be used at all. */
export function describeProblem(file: TextFile, { message, offset }: Problem): string {
  return `${file.path}:${locate(file, { start: offset, end: offset }).line}: ${message}`;
}
