import { memoByObject } from '../base/memo';
import type { TextFile } from '../files/tree';
import { frontMatterBlock } from './frontMatter';
import { blocksOf, type Block } from './markdown';
import { LONE_TAG } from './markdownTree';

/**
 * A block under the one that it needs to make sense: its heading, the tag around it, the sentence that leads into it,
 * its list parent or its table header. Its span covers its children too.
 */
export interface Piece extends Block {
  /** Where the content before it ends. Only blank lines and dividers lie between. */
  readonly previousEnd: number;
  readonly parent?: Piece;
  readonly children: readonly Piece[];
}

type Draft = Piece & { end: number; children: Piece[] };

/** Tags deeper than this are read as lone ones. */
const DEEPEST = 32;
const GAP = /^\s*(?:-{3,}|\*{3,}|_{3,})?$/;
const LEADS_IN = /[:：][*_]*$|^\*\*[^*]+\*\*$/;
const NO_TEXT = /^(<!--|\[[^\]^]+\]:\s|@\S+$)/;

/** Every piece after the front matter, parents first. */
export const piecesOf = memoByObject((file: TextFile): readonly Piece[] => {
  const tags = new Set(blocksOf(file).flatMap(({ kind, words }) => (kind === 'tag' ? words : [])));
  const [pieces, open]: [Draft[], Draft[]] = [[], []];
  let previousEnd = frontMatterBlock(file.text)?.bodyStart ?? 0;
  for (const block of blocksOf(file)) {
    const tag = open.findLast(({ kind }) => kind === 'tag');
    if (tag && block.words === closerOf(tag)) open.length = open.indexOf(tag) + 1;
    else {
      const isLone = block.kind === 'tag' && (open.length >= DEEPEST || !tags.has(closerOf(block)));
      const parent = open.findLast((outer) => holds(outer, block, block.start > previousEnd));
      const piece: Draft = { ...block, kind: isLone ? 'directive' : block.kind, previousEnd, parent, children: [] };
      open.length = parent ? open.indexOf(parent) + 1 : 0;
      for (const list of [parent?.children, pieces, open]) list?.push(piece);
    }
    for (const piece of open) piece.end = block.end;
    if (tag && block.words === closerOf(tag)) open.pop();
    previousEnd = block.end;
  }
  return pieces;
});

/** Whether the model reads it as words, unlike a comment, a link's definition or an import. */
export function isText({ kind, words }: Block): boolean {
  return kind !== 'directive' || !NO_TEXT.test(words);
}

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

/** Empty for a tag that closes. */
function closerOf({ words }: Block): string {
  const [, slash, name = ''] = LONE_TAG.exec(words) ?? [];
  return slash ? '' : `</${name}>`;
}

function holds(parent: Piece, { kind, depth }: Block, isAfterGap: boolean): boolean {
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
