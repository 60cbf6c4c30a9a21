import type { TextFile } from '../../../files/tree';
import { blocksOf, sectionsOf, type Block, type Section } from '../../../formats/markdown';
import type { Span } from '../../../formats/text';

/** Those of the spans, which are in order, that start inside `span`. */
export function within<T extends Span>(spans: readonly T[], span: Span): T[] {
  const firstFrom = (offset: number): number => {
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((spans[middle]?.start ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return spans.slice(firstFrom(span.start), firstFrom(span.end));
}

export function blocksIn(file: TextFile, span: Span): Block[] {
  return within(blocksOf(file), span);
}

export function textOf(file: TextFile, { start, end }: Span): string {
  return file.text.slice(start, end);
}

export function childrenOf(file: TextFile, section: Section): Section[] {
  const children: Section[] = [];
  for (const inner of within(sectionsOf(file), { start: section.bodyStart, end: section.end }))
    if (inner.start >= (children.at(-1)?.end ?? 0)) children.push(inner);
  return children;
}

/** What is under a heading, without the rules and comments at its end, which belong to what follows. */
export function bodyOf(file: TextFile, section: Section): Span | undefined {
  const last = blocksIn(file, { start: section.bodyStart, end: section.end }).findLast(
    ({ words }) => !words.startsWith('<!--'),
  );
  return last && { start: section.bodyStart, end: last.end };
}
