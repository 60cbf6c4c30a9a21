import type { FileTree, TextFile } from '../../../files/tree';
import { importsOf } from '../../../formats/links';
import { above, ownEnd, piecesOf, type Piece } from '../../../formats/outline';
import { lineStartsOf, type Span } from '../../../formats/text';
import { forceOfPassage, passagesOf, type Passage } from '../../audit/passages';
import { textOf, within } from './sections';
import type { Wish } from './wish';

/** After a short label at most: a link, the path of a document, or a number such as `HC-1000` and then a path. */
const REFERENCE = /^[\s*|`]*(?:[^|:]{1,40}[|:][\s*`]*)?(?:\[[^\]]+\]\(|[\w./-]+\.mdx?\b|\p{Lu}+-\d.*\w\/\w)/u;

export type Kept = Span & Pick<Piece, 'kind'>;

/**
 * What stays when the text around it moves: the imports, and the lines that the wish keeps or else the standing orders.
 * Each comes with what is nested in it, and with its headings, its lead-in or its table's header.
 */
export function keptIn(tree: FileTree, file: TextFile, removed: Span, wish: Wish): Kept[] {
  const [pieces, passages] = [within(piecesOf(file), removed), within(passagesOf(file), removed)];
  const lineStarts = lineStartsOf(file.text);
  const offsets = wish.keep?.flatMap((line) => lineStarts[line - 1] ?? []);
  const ends = (wish.openings ?? []).map(([line, length]) => (lineStarts[line - 1] ?? -Infinity) + length);
  const stays = (passage: Passage): boolean => {
    if (offsets) return offsets.some((offset) => passage.start <= offset && offset < passage.end);
    // Nobody has read a map before it is applied, so only the entries leave.
    return wish.indexStart === undefined ? forceOfPassage(passage) === 'order' : !isEntry(passage);
  };
  const hasImport = (span: Span): boolean =>
    within(importsOf(file), span).some(
      (one) => tree.kind(one.target) === 'file' || textOf(file, one).startsWith('@~/'),
    );
  const staying = passages.filter(stays).map(({ piece }) => piece);
  const chosen = new Set([
    // Whoever names a section that is nothing but orders means the orders to move.
    ...(offsets || staying.length < passages.length ? staying : []),
    ...pieces.filter((piece) => hasImport({ start: piece.start, end: ownEnd(piece) })),
  ]);
  const needed = new Set([...chosen].flatMap(above));
  let covered = 0;
  return pieces.flatMap((piece) => {
    const { start, kind } = piece;
    if (start < covered || !(chosen.has(piece) || needed.has(piece))) return [];
    const isWhole = kind === 'tag' || (chosen.has(piece) && kind !== 'heading' && wish.indexStart === undefined);
    const end = isWhole ? piece.end : ownEnd(piece);
    const opening = hasImport(piece) ? undefined : ends.find((offset) => start < offset && offset < end);
    covered = end;
    return { start, end: opening ?? end, kind };
  });
}

/** A row or list item that leads to another document, and gives no order. */
export function isEntry(passage: Passage): boolean {
  const { kind, words } = passage.piece;
  return (kind === 'item' || kind === 'row') && REFERENCE.test(words) && forceOfPassage(passage) !== 'order';
}

export function keptText(kept: readonly Kept[], write: (span: Span) => string): string {
  const isListed = (one?: Kept): boolean => one?.kind === 'item' || one?.kind === 'step';
  const gapBefore = (one: Kept, previous?: Kept): string =>
    one.kind === 'row' || (isListed(one) && isListed(previous)) ? '' : '\n';
  return kept.map((one, position) => `${gapBefore(one, kept[position - 1])}${write(one).trimEnd()}\n`).join('');
}
