import type { SyntaxNodeRef } from '@lezer/common';
import { memoByObject } from '../base/memo';
import { oneLine } from '../base/wording';
import type { TextFile } from '../files/tree';
import { LONE_TAG, treeOf } from './markdownTree';
import { startOfLine, type Span } from './text';

/** A block that holds no other. Its span covers whole lines, and a table's covers its header. */
export interface Block extends Span {
  /** A `directive` acts where it stands: a comment, an import, a link definition or a tag without a partner. */
  readonly kind: 'heading' | 'tag' | 'paragraph' | 'item' | 'step' | 'table' | 'row' | 'code' | 'directive';
  /** Its text, without markers, numbering and differences in white space. */
  readonly words: string;
  /** A heading's level, or the indentation of anything else. */
  readonly depth: number;
}

/** A heading with everything up to the next heading of its level or above. */
export interface Section extends Span {
  readonly title: string;
  readonly level: number;
  readonly bodyStart: number;
}

const NO_BLOCK = /^(Document|Indented|BulletList|OrderedList|ListItem|ListMark|HorizontalRule)$/;
const MARKER = /^\s*(?:[-*+]|(\d{1,9})[.)])\s+/;
const DIRECTIVE = /^<!--|^\[[^\]]+\]:\s|(?<!\S)@[\w~./-]{1,200}\.(?:mdc?|txt|json)\b/;
const UNDER_HEADER = /^(?=.*-)\|[\s|:-]+$/;

/** The blocks after the front matter, in order. A quote is one paragraph, and so is a file past the parsing limits. */
export const blocksOf = memoByObject((file: TextFile): readonly Block[] => {
  const [{ text }, tree] = [file, treeOf(file)];
  if (tree.length < text.length)
    return [{ kind: 'paragraph', words: squeezed(text), depth: 0, start: 0, end: text.length }];
  const blocks: Block[] = [];
  const enter = (node: SyntaxNodeRef): boolean => {
    if (NO_BLOCK.test(node.name)) return true;
    const span = { start: startOfLine(text, node.from), end: text.indexOf('\n', node.to) + 1 || text.length };
    const [block, last] = [{ ...readingOf(node, text.slice(span.start, span.end)), ...span }, blocks.at(-1)];
    const isUnderHeader = last?.kind === 'row' && last.end === span.start && UNDER_HEADER.test(block.words);
    if (isUnderHeader) blocks.splice(-1, 1, { ...last, kind: 'table', end: span.end });
    else blocks.push(block);
    return false;
  };
  tree.iterate({ enter });
  return blocks;
});

function squeezed(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

function readingOf({ name, node }: SyntaxNodeRef, written: string): Omit<Block, keyof Span> {
  const depth = written.length - written.trimStart().length;
  if (name === 'FencedCode') {
    // Within code, indentation has a meaning.
    const lines = written
      .trimEnd()
      .split('\n')
      .slice(1, node.lastChild?.name === 'CodeMark' ? -1 : undefined);
    const code = lines.map((line) => line.slice(Math.min(depth, line.search(/\S|$/))).trimEnd());
    return { kind: 'code', words: ['```', ...code].filter(Boolean).join('\n'), depth };
  }
  // Several lines above a divider are a paragraph, whatever a renderer makes of them.
  const isAboveDivider = name === 'SetextHeading2' && written.split('\n').length > 3;
  if (name.includes('Heading') && node.parent?.name === 'Document' && !isAboveDivider)
    return {
      kind: 'heading',
      words: squeezed(titleOf(written)).replace(/^\d+[.)][\d.]* /, ''),
      depth: Number(name.at(-1)),
    };
  const [marker = '', number] = MARKER.exec(written) ?? [];
  const words = squeezed(written.slice(marker.length));
  if (marker) return { kind: DIRECTIVE.test(words) ? 'directive' : number ? 'step' : 'item', words, depth };
  if (words.startsWith('|')) return { kind: 'row', words: squeezed(words.replaceAll('|', ' | ')), depth };
  if (LONE_TAG.test(words)) return { kind: 'tag', words, depth };
  return { kind: DIRECTIVE.test(words) ? 'directive' : 'paragraph', words, depth };
}

function titleOf(heading: string): string {
  return heading
    .trim()
    .replace(/^#+(?=\s|$)|\s#+$|\n.*/g, '')
    .trim();
}

export const sectionsOf = memoByObject((file: TextFile): readonly Section[] => {
  const sections: { -readonly [K in keyof Section]: Section[K] }[] = [];
  const open: typeof sections = [];
  for (const { depth: level, start, end } of blocksOf(file).filter(({ kind }) => kind === 'heading')) {
    for (const closed of open.splice(open.findLastIndex((outer) => outer.level < level) + 1)) closed.end = start;
    const section = {
      title: titleOf(file.text.slice(start, end)),
      level,
      start,
      bodyStart: end,
      end: file.text.length,
    };
    sections.push(section);
    open.push(section);
  }
  return sections;
});

/** Inline Markdown as words. */
export function plainText(markdown: string): string {
  return oneLine(
    markdown.replace(/!?\[([^[\]]*)\](\([^()]*\)|\[[^[\]]*\])/g, '$1').replace(/<[^<>]*>|[`*]/g, ''),
  ).trim();
}

/** As GitHub and VS Code name a heading. */
export function slugOf(title: string): string {
  return plainText(title)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
}
