import type { SyntaxNode } from '@lezer/common';
import type { Frame } from './frame';
import { childrenOf, nodesOf } from './syntax';
import { asText, joined, literal } from './texts';
import { UNKNOWN, scalar, type Dictionary, type Value, type Written } from './values';

/** The expressions that both languages write alike. */
export function commonValue(node: SyntaxNode, frame: Frame): Value {
  const word = frame.written(node);
  if (/^(?:Boolean(?:Literal)?|None|null)$/.test(node.name))
    return scalar(node.name.startsWith('Boolean') ? /^t/i.test(word) : null, word);
  if (/^(?:Parenthesized|Await)Expression$/.test(node.name)) return frame.valueOf(childrenOf(node)[1]);
  const number = /^(?:Number|UnaryExpression)$/.test(node.name) ? Number(word.replaceAll('_', '')) : NaN;
  return Number.isFinite(number) ? scalar(number) : UNKNOWN;
}

/** A quoted literal. Each hole holds one expression between brackets. */
export function quoted(node: SyntaxNode, frame: Frame, decode: (written: string) => string): Value {
  const [written, at, children] = [frame.written(node), frame.spanOf(node), childrenOf(node)];
  const [opening = '', quote = ''] = /^[a-z]*("""|'''|["'`])/i.exec(written) ?? [];
  const isClosed = written.length >= opening.length + quote.length && written.endsWith(quote);
  if (!isClosed || children.some((child) => child.type.isError)) return UNKNOWN;
  const piece = (from: number, to: number): Value =>
    literal(decode(frame.file.text.slice(from, to).replaceAll('\r\n', '\n')), at, true);
  const pieces: Value[] = [];
  let from = node.from + opening.length;
  for (const hole of children.filter(({ name }) => name === 'Interpolation' || name === 'FormatReplacement')) {
    const inside = childrenOf(hole);
    pieces.push(
      piece(from, hole.from),
      asText(inside.length === 3 ? frame.valueOf(inside[1]) : UNKNOWN, frame.spanOf(hole)),
    );
    from = hole.to;
  }
  return joined([...pieces, piece(from, node.to - quote.length)], at);
}

const PLAIN_PART =
  /^(?:[^\w*]+|(?:Object|Dictionary|Array|Binary|Unary)Expression|Property(?:Definition)?|(?:Template)?String|Escape|Number|ArithOp|Boolean(?:Literal)?|None|null|as|const|\w*Comment)$/;

/** Where a dictionary is written, if every part of it is plain data. */
export function plainSpanOf({ written }: Dictionary): Written | undefined {
  const isPlain = (part: SyntaxNode): boolean =>
    PLAIN_PART.test(part.name) && (part.name !== 'Property' || part.getChild(':') !== null);
  return written && nodesOf(written.node, /^/).every(isPlain) ? written.span : undefined;
}
