import { memoByObject } from '../base/memo';
import type { TextFile } from '../files/tree';
import { sectionsOf, slugOf } from './markdown';
import type { Span } from './text';

const NAMED_TAG = /<\w+\s(?:[^<>]*\s)?(?:id|name)=["']([^"'<>]+)["']/g;

/** Somewhere that a link can lead to. */
export interface Anchor extends Span {
  readonly name: string;
  /** The name without the number that a repeated heading gets. */
  readonly stem: string;
}

/** The anchors that a part of the file would have as a page of its own. */
export function anchorsIn(file: TextFile, part: Span): Anchor[] {
  const isInPart = ({ start }: Span): boolean => start >= part.start && start < part.end;
  const seen = new Map<string, number>();
  const headings = sectionsOf(file)
    .filter(isInPart)
    .map(({ title, start, bodyStart }) => {
      const stem = slugOf(title);
      const earlier = seen.get(stem) ?? 0;
      seen.set(stem, earlier + 1);
      return { start, end: bodyStart, stem, name: earlier === 0 ? stem : `${stem}-${earlier}` };
    });
  const tags = Array.from(file.text.matchAll(NAMED_TAG), ({ index: start, 1: stem = '' }) => ({
    start,
    end: start + 1,
    stem,
    name: stem.toLowerCase(),
  }));
  return [...headings, ...tags.filter(isInPart)];
}

export const anchorsOf = memoByObject((file: TextFile): readonly Anchor[] =>
  anchorsIn(file, { start: 0, end: file.text.length }),
);

const namesByStart = memoByObject((file: TextFile) => new Map(anchorsOf(file).map(({ start, name }) => [start, name])));

/** What a link, a step or a reason names a heading by. */
export function anchorAt(file: TextFile, { start }: Span): string {
  return namesByStart(file).get(start) ?? '';
}
