import { basename } from 'node:path';
import { groupBy, sum, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { isText, ownEnd, piecesOf, type Piece } from '../../formats/outline';
import type { Span } from '../../formats/text';
import { scopeOf } from './context';
import type { Sent } from './sent';
import type { Site } from './context';

/** The characters that make a passage, under the same headings and under different ones. */
const SHORTEST_IN_PLACE = 160;
const SHORTEST_ELSEWHERE = 400;
const NEAR_COPY_SHARE = 0.5;

/** Whole pieces in a row, all of which are also sent earlier. */
export interface Repeat extends Span {
  readonly sent: Sent;
  readonly pieces: readonly [Piece, ...Piece[]];
  /** The first occurrence of each piece and of its children. No first occurrence is part of a repeat. */
  readonly originals: readonly [Site, ...Site[]];
  /** The original stands under other headings, so this place says something that the other does not. */
  readonly isElsewhere: boolean;
  /** Most of its file is repeated. */
  readonly isInNearCopy: boolean;
}

interface Entry extends Site {
  /** Equal for pieces whose parents all read the same, the file's title aside. */
  readonly place: number;
  readonly title?: Piece;
  original?: Entry;
}

/** What the files say a second time, in time proportional to their size. */
export function repeatsIn(files: readonly Sent[]): Repeat[] {
  const entries = entriesOf(files);
  matchRuns(entries);
  for (const entry of entries) entry.original = entry.original?.original ?? entry.original;
  return [...groupBy(entries, ({ sent }) => sent).values()].flatMap((own) => repeatsOfFile(own, false));
}

/**
 * The repeats that are the same instruction. Any line may qualify its neighbours, so the whole section must be the same,
 * and so must the file's scope, the headings above it and the text under those.
 */
export function provenRepeatsIn(files: readonly Sent[]): Repeat[] {
  const [ids, firsts] = [new Map<string, number>(), new Map<number, Entry>()];
  const idOf = (...parts: (string | number)[]): number => {
    const key = parts.join('\0');
    return ids.get(key) ?? ids.set(key, ids.size).size - 1;
  };
  const wholeIdOf: (piece: Piece) => number = memoByObject((piece) =>
    idOf(piece.words, piece.children.filter(isText).map(wholeIdOf).join()),
  );
  const entriesUnder = (sent: Sent, outer: number, siblings: readonly Piece[], title?: Piece): Entry[] => {
    const isSection = ({ kind, children }: Piece): boolean => kind === 'heading' && children.length > 0;
    const own = siblings.filter((piece) => isText(piece) && !isSection(piece));
    const around = idOf(outer, own.map(wholeIdOf).join());
    // The sections of a file are peers of its opening, while a subsection may comment on the text above it.
    const isTop = !siblings[0]?.parent || siblings[0].parent === title;
    const withParts = isTop ? around : idOf(around, siblings.filter(isSection).map(wholeIdOf).join());
    let passed = 0;
    return siblings.flatMap((piece) => {
      if (ownEnd(piece) > sent.end) return [];
      const place = isSection(piece) ? idOf(around, passed) : idOf(withParts, isText(piece) ? ++passed : passed);
      // A title that is the file's own name says nothing about the text.
      const id = idOf(place, piece === title && piece.words === basename(sent.realPath) ? '' : piece.words);
      const entry: Entry = { sent, piece, place, title, original: firsts.get(id) };
      if (!entry.original) firsts.set(id, entry);
      return [...(piece === title ? [] : [entry]), ...entriesUnder(sent, id, piece.children, title)];
    });
  };
  return files.flatMap((sent) => {
    const top = piecesOf(sent.file).filter(({ parent }) => !parent);
    const [first, ...rest] = entriesUnder(sent, idOf(scopeOf(sent)), top, titleOf(sent));
    return first ? repeatsOfFile([first, ...rest], true) : [];
  });
}

function titleOf({ file }: Sent): Piece | undefined {
  const titles = piecesOf(file).filter(({ kind, depth }) => kind === 'heading' && depth === 1);
  return titles.length === 1 ? titles[0] : undefined;
}

/** Each piece that is sent, matched with the first that has the same words in the same place. */
function entriesOf(files: readonly Sent[]): Entry[] {
  const firsts = new Map<string, { id: number; entry: Entry }>();
  return files.flatMap((sent) => {
    const [pieces, title] = [piecesOf(sent.file), titleOf(sent)];
    const ids = new Map<Piece | undefined, number>();
    return pieces.flatMap((piece) => {
      if (piece === title || ownEnd(piece) > sent.end) return [];
      const place = ids.get(piece.parent) ?? 0;
      const key = `${place} ${piece.words}`;
      const entry: Entry = { sent, piece, place, title, original: firsts.get(key)?.entry };
      const first = firsts.get(key) ?? { id: firsts.size + 1, entry };
      firsts.set(key, first);
      ids.set(piece, first.id);
      return entry;
    });
  });
}

/** Matches long runs of pieces, whatever they stand under. */
function matchRuns(entries: readonly Entry[]): void {
  const firsts = new Map<string, number>();
  for (const [index, { piece }] of entries.entries()) if (!firsts.has(piece.words)) firsts.set(piece.words, index);
  for (let start = 0; start < entries.length;) {
    const from = firsts.get(entries[start]?.piece.words ?? '') ?? start;
    const continues = (step: number): boolean =>
      from + step < start &&
      entries[start + step]?.piece.words === entries[from + step]?.piece.words &&
      entries[start + step]?.sent === entries[start]?.sent;
    let length = 0;
    while (continues(length)) length++;
    const run = entries.slice(start, start + length);
    if (sizeOf(run) >= SHORTEST_ELSEWHERE)
      for (const [step, entry] of run.entries()) entry.original ??= entries[from + step];
    start += Math.max(length, 1);
  }
}

function sizeOf(sites: readonly Site[]): number {
  return sum(sites.map(({ piece }) => piece.words.length));
}

function repeatsOfFile(entries: [Entry, ...Entry[]], isProof: boolean): Repeat[] {
  const [{ sent, title }] = entries;
  const byPiece = new Map(entries.map((entry) => [entry.piece, entry]));
  const copied = entries.filter(({ original, place }) => original?.place === place && original.sent !== sent);
  const isInNearCopy = sizeOf(copied) >= NEAR_COPY_SHARE * sizeOf(entries);
  const whole = new Set<Piece>();
  for (const { piece, original } of entries.toReversed())
    if (original && piece.kind !== 'directive' && piece.children.every((child) => whole.has(child))) whole.add(piece);
  const originalsOf = (piece: Piece): Site[] => [
    ...[byPiece.get(piece)?.original ?? []].flat(),
    ...piece.children.flatMap(originalsOf),
  ];
  const standsElsewhere = (piece: Piece): boolean => {
    const { place, original } = byPiece.get(piece) ?? {};
    // A rule's title says what all of it is about.
    const isSameTopic = isInNearCopy || original?.sent.item.kind !== 'rule' || original.title?.words === title?.words;
    return !isProof && (original?.place !== place || !isSameTopic);
  };
  const repeatOf = (pieces: [Piece, ...Piece[]]): Repeat[] => {
    // One short line many times over, as in a form, is no passage.
    const [first, ...others] = unique(pieces.flatMap(originalsOf));
    const [{ start, parent }, isElsewhere] = [pieces[0], pieces.some(standsElsewhere)];
    const shortest = isElsewhere ? SHORTEST_ELSEWHERE : isInNearCopy ? 0 : SHORTEST_IN_PLACE;
    // The same list can mean the opposite after another sentence.
    const isQualified = isElsewhere && parent && parent.kind !== 'heading' && parent.kind !== 'tag';
    if (!first || isQualified || sizeOf([first, ...others]) < shortest) return [];
    const end = pieces.at(-1)?.end ?? start;
    return [{ sent, pieces, start, end, originals: [first, ...others], isElsewhere, isInNearCopy }];
  };
  const families = groupBy(piecesOf(sent.file), ({ parent }) => parent);
  return [...families]
    .filter(([parent]) => !parent || !whole.has(parent))
    .flatMap(([, siblings]) => {
      // A procedure with steps missing would mislead.
      const keepsSteps = !isInNearCopy && siblings.some((piece) => piece.kind === 'step' && !whole.has(piece));
      // What stays must keep the text that governs it.
      const keepsText = isProof && siblings.some((piece) => !whole.has(piece) && isText(piece));
      const stays = (piece: Piece): boolean =>
        (keepsSteps && piece.kind === 'step') || (keepsText && (piece.kind !== 'heading' || !piece.children[0]));
      return rowsOf(siblings, (piece) => whole.has(piece) && !stays(piece));
    })
    .flatMap(repeatOf)
    .sort((a, b) => a.start - b.start);
}

/** The neighbours that pass the test. A section is a row of its own. */
function rowsOf(siblings: readonly Piece[], passes: (piece: Piece) => boolean): [Piece, ...Piece[]][] {
  let row = 0;
  const rows = groupBy(siblings, (piece) => {
    const isIn = passes(piece);
    if (!isIn || piece.kind === 'heading') row++;
    return isIn ? row : undefined;
  });
  rows.delete(undefined);
  return [...rows.values()];
}
