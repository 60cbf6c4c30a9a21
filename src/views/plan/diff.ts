import { structuredPatch } from 'diff';
import type { FileChange } from '../../files/write';

/** Comparing takes time by the square of the changed lines. */
const MOST_CHANGED_LINES = 2_000;
const CONTEXT_LINES = 2;

export interface FileDiff {
  readonly name: string;
  readonly isNew: boolean;
  /** Each line starts with `+`, `-` or a space. Absent where the change is too long to show in place. */
  readonly hunks?: readonly { readonly start: number; readonly lines: readonly string[] }[];
}

export function diffOf({ name, before, after }: FileChange & { readonly name: string }): FileDiff {
  const patch = structuredPatch(name, name, before ?? '', after, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MOST_CHANGED_LINES,
  });
  const hunks = patch?.hunks.map(({ oldStart, lines }) => ({
    start: oldStart,
    // A backslash starts the remark that a file has no last line end.
    lines: lines.filter((line) => !line.startsWith('\\')).map((line) => line.replace(/\r$/, '')),
  }));
  return { name, isNew: before === undefined, hunks };
}

/** Where a line of `before` is in `after`. One that is gone gives the line that took its place. */
export function lineNow(before: string, after: string, line: number): number {
  const options = { context: 0, maxEditLength: MOST_CHANGED_LINES, stripTrailingCr: true };
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks;
  const hunk = hunks?.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return line;
  const past = line - hunk.oldStart - hunk.oldLines;
  return past < 0 ? hunk.newStart : hunk.newStart + hunk.newLines + past;
}
