import { sum } from '../../../base/collections';
import type { TextFile } from '../../../files/tree';
import { parseBlocks, sectionsOf, type Block, type Section } from '../../../formats/markdown';
import type { Span } from '../../../formats/text';
import { BINDING, EVERY_TASK, GENERAL, OCCASION, PROHIBITION, TASK } from './cues';
import { contains, proseOf } from './links';
import { quotable } from './names';

/** Below this, a pointer and a skill's listing cost most of what the move saves. */
const LEAST_BYTES = 700;
const MOST_PROHIBITIONS = 0.25;
/** The prohibitions in a procedure for one occasion hold only then. */
const MOST_PROHIBITIONS_ON_OCCASION = 0.5;
/** Numbered steps or a table. A numbered list of bold labels is a list of principles. */
const WORKED = /^\s*(\d+[.)]\s+[^\s*]|\|)/;
const LEAST_WORKED_SHARE = 0.4;

export function blocksIn(file: TextFile, span: Span): Block[] {
  return (parseBlocks(file) ?? []).filter((block) => contains(span, block));
}

export function textOf(file: TextFile, { start, end }: Span): string {
  return file.text.slice(start, end);
}

export function subsectionsOf(file: TextFile, section: Section): Section[] {
  return sectionsOf(file).filter(({ start }) => start >= section.bodyStart && start < section.end);
}

export function childrenOf(file: TextFile, section: Section): Section[] {
  let end = 0;
  return subsectionsOf(file, section).filter((inner) => inner.start >= end && (end = inner.end) > 0);
}

/** What is under a heading, without the rules and comments at its end, which belong to what follows. */
export function bodyOf(file: TextFile, section: Section): Span | undefined {
  const last = blocksIn(file, { start: section.bodyStart, end: section.end }).findLast(
    ({ token }) => token.type !== 'hr' && !token.raw.startsWith('<!--'),
  );
  return last && { start: section.bodyStart, end: last.end };
}

/** The opening sentence, if it says when the section is needed. */
export function occasionOf(file: TextFile, section: Section): string | undefined {
  const [first] = blocksIn(file, { start: section.bodyStart, end: section.end });
  const sentence = first?.token.type === 'paragraph' ? quotable(first.token.raw).split(/(?<=[.!?:])\s|(?<=。)/)[0] : '';
  return sentence && OCCASION.test(sentence) && !EVERY_TASK.test(sentence) && !PROHIBITION.test(sentence)
    ? sentence
    : undefined;
}

/** Whether the heading says that all below it holds for every task. "Handling a safety report" names a job instead. */
export function isBinding(file: TextFile, section: Section): boolean {
  const isJob = /^\p{L}+ing an? /iu.test(section.title) && occasionOf(file, section) !== undefined;
  return BINDING.test(section.title) && !isJob;
}

/** Whether it gives an order that may hold for every task: one that the section does not tie to an occasion. */
export function holdsStandingOrder(file: TextFile, section: Section): boolean {
  if (OCCASION.test(section.title) || occasionOf(file, section)) return false;
  const prose = proseOf(file).slice(section.bodyStart, section.end);
  return PROHIBITION.test(prose) || /\b(must|required|mandatory)\b/i.test(prose);
}

export function isMostlyProhibitions(lines: readonly string[], most = MOST_PROHIBITIONS): boolean {
  return lines.filter((line) => PROHIBITION.test(line)).length > most * lines.length;
}

/** Long, and for one kind of task. Steps, commands and tables show that in any language. */
export function isTaskSection(file: TextFile, section: Section): boolean {
  const body = { start: section.bodyStart, end: section.end };
  const text = textOf(file, body);
  if (Buffer.byteLength(text) < LEAST_BYTES) return false;
  const blocks = blocksIn(file, body).filter(({ token }) => token.type !== 'heading');
  const statements = blocks
    .filter(({ token }) => token.type !== 'code')
    .flatMap(({ token }) => token.raw.trim().split(/\n(?=\s*(?:[-*+|]|\d+[.)]))/));
  if (EVERY_TASK.test(`${section.title}\n${statements[0] ?? ''}`)) return false;
  if (OCCASION.test(section.title) || occasionOf(file, section))
    return !isMostlyProhibitions(statements, MOST_PROHIBITIONS_ON_OCCASION);
  if (GENERAL.test(section.title) || isMostlyProhibitions(statements)) return false;
  const worked = blocks.filter(({ token }) => token.type === 'code' || WORKED.test(token.raw));
  return (
    TASK.test(section.title) || sum(worked.map(({ start, end }) => end - start)) >= LEAST_WORKED_SHARE * text.length
  );
}
