import type { TextFile } from '../../../files/tree';
import { parseBlocks, sectionsOf, type Block, type Section } from '../../../formats/markdown';
import type { Span } from '../../../formats/text';
import { BINDING, EVERY_TASK, OCCASION } from './cues';
import { quotable } from './names';
import { forceOf } from '../../audit/orders';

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
  return within(parseBlocks(file) ?? [], span);
}

export function textOf(file: TextFile, { start, end }: Span): string {
  return file.text.slice(start, end);
}

export function subsectionsOf(file: TextFile, section: Section): Section[] {
  return within(sectionsOf(file), { start: section.bodyStart, end: section.end });
}

export function childrenOf(file: TextFile, section: Section): Section[] {
  const children: Section[] = [];
  for (const inner of subsectionsOf(file, section))
    if (inner.start >= (children.at(-1)?.end ?? 0)) children.push(inner);
  return children;
}

/** The sections that hold the offset, outermost first. */
export function sectionsAround(file: TextFile, offset: number): Section[] {
  return sectionsOf(file).filter(({ start, end }) => start <= offset && offset < end);
}

/** What is under a heading, without the rules and comments at its end, which belong to what follows. */
export function bodyOf(file: TextFile, section: Section): Span | undefined {
  const last = blocksIn(file, { start: section.bodyStart, end: section.end }).findLast(
    ({ token }) => token.type !== 'hr' && !token.raw.startsWith('<!--'),
  );
  return last && { start: section.bodyStart, end: last.end };
}

/** A "when" that says when to act, and not when something happens in the program. */
const CALLS_FOR_IT =
  /^(?:when(?:ever)? (?:you|\p{L}+ing)\b|(?:follow|use|read|apply|do) th(?:is|ese)\b)|, follow th(?:is|ese)\b/iu;

/** The opening sentence, if it says when the section is needed. */
export function occasionOf(file: TextFile, section: Section): string | undefined {
  const [first] = blocksIn(file, { start: section.bodyStart, end: section.end });
  const [sentence] = first?.token.type === 'paragraph' ? quotable(first.token.raw).split(/(?<=[.!?:])\s|(?<=。)/) : [];
  if (
    !sentence ||
    !(OCCASION.test(sentence) || /^once /i.test(sentence)) ||
    EVERY_TASK.test(sentence) ||
    forceOf(sentence) === 'order'
  )
    return undefined;
  const hasSteps = /^\s*\d+[.)]\s/m.test(textOf(file, section));
  return CALLS_FOR_IT.test(sentence) || (hasSteps && !/\bwhen/i.test(sentence)) ? sentence : undefined;
}

/** Whether the heading says that all below it holds for every task. "Handling a safety report" names a job instead. */
export function isBinding(file: TextFile, section: Section): boolean {
  const isJob = /^\p{L}+ing an? /iu.test(section.title) && occasionOf(file, section) !== undefined;
  return BINDING.test(section.title) && !isJob;
}
