import { memoByObject } from '../base/memo';
import type { TextFile } from '../files/tree';
import { frontMatterBlock } from './frontMatter';
import type { Span } from './text';

/**
 * A piece of Markdown, under the piece that it needs to make sense: its heading, the tag around it, the sentence that
 * leads into it, its list parent or its table header. Its span covers whole lines, and its children too.
 */
export interface Piece extends Span {
  /** A `directive` acts where it stands: a comment, an import, a link definition or a lone tag. */
  readonly kind: 'heading' | 'tag' | 'paragraph' | 'item' | 'step' | 'table' | 'row' | 'code' | 'directive';
  /** Its own text, without markers, numbering and differences in white space. */
  readonly words: string;
  /** A heading's level, or the indentation of anything else. */
  readonly depth: number;
  /** Where the content before it ends. Only blank lines and dividers lie between. */
  readonly previousEnd: number;
  readonly parent?: Piece;
  readonly children: readonly Piece[];
}

type Draft = { -readonly [K in keyof Piece]: Piece[K] } & { children: Piece[] };
type Reading = Pick<Piece, 'kind' | 'words' | 'depth'> & { readonly lines: number };

/** Tags deeper than this are read as lone ones. */
const DEEPEST = 32;
const GAP = /^\s*(?:-{3,}|\*{3,}|_{3,})?$/;
const HEADING = /^ {0,3}(#{1,6})\s+(?:\d+[.)][\d.]*\s+)?/;
const UNDERLINE = /^(?:={3,}|-{3,})$/;
const MARKER = /^\s*(?:[-*+]|(\d{1,9})[.)])\s+/;
const FENCE = /^\s*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})/;
const ROW = /^\s*\|/;
const TAG = /^\s*<(\/?)([a-z][\w:.-]*)(?:\s[^<>]*)?>$/i;
const COMMENT = /^\s*<!--/;
const DIRECTIVE = /^\[[^\]]+\]:\s|(?<!\S)@[\w~./-]{1,200}\.(?:mdc?|txt|json)\b/;
const LEADS_IN = /[:：][*_]*$|^\*\*[^*]+\*\*$/;

/** Every piece after the front matter, parents first. It reads each line once, and knows the offsets in nested lists. */
export const outlineOf = memoByObject(({ text }: TextFile): readonly Piece[] => {
  let offset = frontMatterBlock(text)?.bodyStart ?? 0;
  let previousEnd = offset;
  const written = text.slice(offset).split(/(?<=\n)/);
  const lines = written.map((line) => line.trimEnd());
  const closers = new Set(lines.map((line) => line.trim()).filter((line) => line.startsWith('</')));
  const pieces: Draft[] = [];
  const open: Draft[] = [];
  const openTags: { closer: string; position: number }[] = [];
  const closeFrom = (position: number): void => {
    for (const piece of open.splice(position)) piece.end = previousEnd;
  };
  for (let index = 0; index < lines.length;) {
    const [line, start] = [lines[index] ?? '', offset];
    const [tag, isGap] = [openTags.at(-1), GAP.test(line)];
    const reading =
      isGap || line.trim() === tag?.closer
        ? undefined
        : readAt(lines, index, open.length < DEEPEST ? closers : new Set());
    for (const last = index + (reading?.lines ?? 1); index < last; index++) offset += written[index]?.length ?? 0;
    if (reading) {
      closeFrom(open.findLastIndex((piece) => holds(piece, reading, start > previousEnd)) + 1);
      const parent = open.at(-1);
      const piece: Draft = { ...reading, start, end: offset, previousEnd, parent, children: [] };
      if (piece.kind === 'tag') openTags.push({ closer: closerOf(line), position: open.length });
      for (const list of [parent?.children, pieces, open]) list?.push(piece);
      previousEnd = offset;
    } else if (tag && !isGap) {
      closeFrom(tag.position + 1);
      previousEnd = offset;
      closeFrom(tag.position);
      openTags.pop();
    }
  }
  closeFrom(0);
  return pieces;
});

/** Where its own text ends, and that of its children begins. */
export function ownEnd(piece: Piece): number {
  return piece.children[0]?.previousEnd ?? piece.end;
}

export function isHeading({ kind }: Piece): boolean {
  return kind === 'heading';
}

/** The pieces that hold it, the nearest first. */
export function above({ parent }: Piece): Piece[] {
  return parent ? [parent, ...above(parent)] : [];
}

/** Where the content after `offset`, which is the start of a line, begins. */
export function nextContentAt(text: string, offset: number): number {
  while (offset < text.length) {
    const end = text.indexOf('\n', offset) + 1 || text.length;
    if (!GAP.test(text.slice(offset, end).trimEnd())) break;
    offset = end;
  }
  return offset;
}

function closerOf(line: string): string {
  return `</${TAG.exec(line)?.[2] ?? ''}>`;
}

function holds(parent: Piece, { kind, depth }: Reading, isAfterGap: boolean): boolean {
  if (parent.kind === 'tag') return true;
  if (kind === 'heading') return parent.kind === 'heading' && parent.depth < depth;
  switch (parent.kind) {
    case 'heading':
      return true;
    case 'item':
    case 'step':
    case 'directive':
      return depth > parent.depth || (kind === 'code' && !isAfterGap);
    case 'table':
      return kind === 'row';
    case 'paragraph':
      if (depth < parent.depth) return false;
      if (kind === 'code') return true;
      return ['item', 'step', 'table'].includes(kind) && LEADS_IN.test(parent.words);
    default:
      return false;
  }
}

function readAt(lines: readonly string[], index: number, closers: ReadonlySet<string>): Reading {
  const [line = '', next = ''] = [lines[index], lines[index + 1]];
  const depth = line.length - line.trimStart().length;
  const upTo = (stops: (later: string) => boolean, from = index + 1): number => {
    while (from < lines.length && !stops(lines[from] ?? '')) from++;
    return from;
  };
  const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const fence = FENCE.exec(line)?.[1];
  if (fence) {
    const end = upTo((later) => later.trim().startsWith(fence) && /^[`~]+$/.test(later.trim()));
    // Within code, indentation has a meaning.
    const code = lines.slice(index + 1, end).map((one) => one.slice(Math.min(depth, one.search(/\S|$/))));
    return { kind: 'code', words: ['```', ...code].filter(Boolean).join('\n'), depth, lines: end + 1 - index };
  }
  if (COMMENT.test(line))
    return { kind: 'directive', words: line, depth, lines: upTo((later) => later.includes('-->'), index) + 1 - index };
  if (TAG.test(line)) {
    const opens = !line.includes('</') && closers.has(closerOf(line));
    return { kind: opens ? 'tag' : 'directive', words: squeezed(line), depth, lines: 1 };
  }
  const level = HEADING.exec(line)?.[1]?.length;
  if (level) return { kind: 'heading', words: squeezed(line.replace(HEADING, '')), depth: level, lines: 1 };
  if (ROW.test(line)) {
    const isHeader = next.includes('-') && /^[\s|:-]+$/.test(next) && next.includes('|');
    const words = squeezed(line.replaceAll('|', ' | '));
    return { kind: isHeader ? 'table' : 'row', words, depth, lines: isHeader ? 2 : 1 };
  }
  const marker = MARKER.exec(line);
  if (!marker && UNDERLINE.test(next))
    return { kind: 'heading', words: squeezed(line), depth: next.startsWith('=') ? 1 : 2, lines: 2 };
  const end = upTo((later) => [GAP, HEADING, MARKER, FENCE, ROW, TAG, COMMENT].some((start) => start.test(later)));
  const words = squeezed(lines.slice(index, end).join(' ').replace(MARKER, ''));
  const kind = DIRECTIVE.test(words) ? 'directive' : marker ? (marker[1] ? 'step' : 'item') : 'paragraph';
  return { kind, words, depth, lines: end - index };
}
