import { memoByObject } from '../../../base/memo';
import type { TextFile } from '../../../files/tree';
import { parseBlocks, type Block } from '../../../formats/markdown';
import type { Span } from '../../../formats/text';
import { proseOf } from '../../../formats/links';
import { forceOf } from '../../audit/orders';
import { textOf, within } from './sections';

/** The smallest part of a file that makes sense alone: a paragraph, a list item, a table's row or a code block. */
export interface Statement extends Span {
  readonly kind: 'heading' | 'code' | 'columns' | 'row' | 'item' | 'step' | 'prose' | 'other';
  readonly block: Block;
  readonly text: string;
  /** The text without its code. */
  readonly words: string;
  /** In bytes, without padding. */
  readonly size: number;
  readonly force?: 'order' | 'advice';
}

type Part = Pick<Statement, 'start' | 'kind'>;

function partsOf(file: TextFile, block: Block): Part[] {
  const { start, token } = block;
  if (token.type === 'heading' || token.type === 'code') return [{ start, kind: token.type }];
  if (token.type === 'hr' || token.type === 'def' || token.raw.startsWith('<!--')) return [{ start, kind: 'other' }];
  const prose = proseOf(file).slice(start, block.end);
  if (token.type === 'list') {
    const indent = /^ */.exec(prose)?.[0].length ?? 0;
    const markers = [...prose.matchAll(new RegExp(`^ {0,${indent + 1}}(?:[-*+]|(\\d+)[.)])(?=\\s)`, 'gm'))];
    if (markers[0]?.index === 0)
      return markers.map((one) => ({ start: start + one.index, kind: one[1] ? 'step' : 'item' }));
  }
  const lines = [...textOf(file, block).matchAll(/^.+/gm)];
  const rule = token.type === 'paragraph' ? lines.findIndex(([line]) => /^[\s:-]*\|[\s|:-]*$/.test(line)) : -1;
  if (rule < 1) return [{ start, kind: 'prose' }];
  return lines.flatMap(({ index }, line): Part[] => {
    if (line >= rule - 1) return line === rule ? [] : [{ start: start + index, kind: line < rule ? 'columns' : 'row' }];
    return line === 0 ? [{ start, kind: 'prose' }] : [];
  });
}

const statementsOf = memoByObject((file: TextFile): readonly Statement[] =>
  (parseBlocks(file) ?? []).flatMap((block) =>
    partsOf(file, block).map(({ start, kind }, position, parts): Statement => {
      const end = parts[position + 1]?.start ?? block.end;
      const text = file.text.slice(start, end);
      // A word stands in for each piece of code, so that the sentence around it keeps its shape.
      const words = proseOf(file)
        .slice(start, end)
        .replace(/ {3,}/g, (blank, at: number) => (text.slice(at, at + blank.length).trim() ? ' x ' : ' '));
      const size = Buffer.byteLength(text.replace(/([ -])\1+/g, '$1'));
      const force = ['row', 'item', 'step', 'prose'].includes(kind) ? forceOf(words) : undefined;
      return { start, end, kind, block, text, words, size, force };
    }),
  ),
);

export function statementsIn(file: TextFile, span: Span): Statement[] {
  return within(statementsOf(file), span);
}
