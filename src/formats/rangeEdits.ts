import { fingerprint } from '../base/hash';
import { fileOfText } from '../files/tree';
import type { FileChange } from '../files/write';
import { locate, type Location } from './text';

/** A change as the editor takes it. Lines and columns hold even where the editor has evened out the line ends. */
export interface RangeEdits {
  readonly path: string;
  /** Names the text that the ranges belong to; absent for a new file. */
  readonly base?: string;
  readonly edits: readonly { readonly range: Location; readonly text: string }[];
  readonly mode?: number;
}

export function baseOf(text: string): string {
  return fingerprint(text.replaceAll('\r\n', '\n'));
}

export function rangeEditsOf({ path, before, after, mode, replacements }: FileChange): RangeEdits {
  const file = fileOfText(path, before ?? '');
  const edits = (replacements ?? [{ start: 0, end: file.text.length, text: after }]).map((replacement) => ({
    range: locate(file, replacement),
    text: replacement.text,
  }));
  return { path, base: before === undefined ? undefined : baseOf(before), edits, mode };
}
