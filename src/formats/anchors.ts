import { memoByObject } from '../base/memo';
import type { TextFile } from '../files/tree';
import { sectionsOf, slugOf } from './markdown';
import type { Span } from './text';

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
  const tags = [
    ...file.text.slice(part.start, part.end).matchAll(/<\w+\s(?:[^<>]*\s)?(?:id|name)=["']([^"'<>]+)["']/g),
  ].map(({ index, 1: name = '' }) => ({
    start: part.start + index,
    end: part.start + index + 1,
    name: name.toLowerCase(),
    stem: name,
  }));
  return [...headings, ...tags];
}

export const anchorsOf = memoByObject((file: TextFile): readonly Anchor[] =>
  anchorsIn(file, { start: 0, end: file.text.length }),
);

export const anchorsByStart = memoByObject(
  (file: TextFile) => new Map(anchorsOf(file).map((anchor) => [anchor.start, anchor])),
);
