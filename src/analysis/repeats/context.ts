import { basename, dirname } from 'node:path';
import { memoByObject } from '../../base/memo';
import { shortened } from '../../base/wording';
import { declaredGlobs } from '../../formats/frontMatter';
import { above, isText, piecesOf, type Piece } from '../../formats/outline';
import type { Sent } from './sent';
import { CLIENTS } from '../../clients/registry';
import type { Client } from '../../clients/client';

const LONGEST_QUOTE = 80;

/** A piece, and the file in which it stands. */
export interface Site {
  readonly sent: Sent;
  readonly piece: Piece;
}

function governs(piece: Piece): boolean {
  return isText(piece) && (piece.kind !== 'heading' || piece.children.length === 0);
}

/** An agent looks for this name, so it says nothing about the text. */
function isMainFile(name: string): boolean {
  const openingOf = (file: string): string | undefined => /^\w+/.exec(file)?.[0].toLowerCase();
  const isKnownTo = ({ instructionFile, projectMarkers }: Client): boolean =>
    projectMarkers.some((marker) => basename(marker) === name) ||
    (instructionFile !== undefined && openingOf(instructionFile) === openingOf(name));
  return /^\.\w+rules$/.test(name) || CLIENTS.some(isKnownTo);
}

/** What a file as a whole is about: its folder, its globs, and its name where only that or its import tells. */
export const scopeOf = memoByObject(({ file, item, realPath }: Sent): string => {
  const globs = declaredGlobs(file).filter((glob) => /[^*/]/.test(glob));
  const [top] = piecesOf(file);
  const isTitled = top?.kind === 'heading' && top.depth === 1 && item.kind !== 'import';
  const name = isTitled || isMainFile(basename(realPath)) ? [] : [basename(realPath)];
  const folder = dirname(item.name).replace(/(^|\/)\.(?!\.).*/, '');
  return [folder, ...name, ...globs].filter(Boolean).join(', ');
});

/** Any section may comment on any other, so a repeat is beyond doubt only where two files say the same throughout. */
export function saysTheSame(copy: Sent, original: Sent): boolean {
  const wordsOf = ({ file, realPath }: Sent): string =>
    piecesOf(file)
      .flatMap((piece) => (isText(piece) && piece.words !== basename(realPath) ? piece.words : []))
      .join('\0');
  return copy !== original && wordsOf(copy) === wordsOf(original);
}

/** Everything that governs a piece, the nearest sentence first. */
function sentencesAround(sent: Sent, piece: Piece): string[] {
  const siblings = piece.parent?.children ?? piecesOf(sent.file).filter(({ parent }) => !parent);
  const others = siblings.filter((other) => other !== piece && governs(other));
  const before = others.filter(({ start }) => start < piece.start).toReversed();
  const lead = piece.parent && piece.parent.kind !== 'heading' ? [piece.parent] : [];
  return [
    ...[...lead, ...before, ...others.slice(before.length)].map(({ words }) => words),
    ...(piece.parent ? sentencesAround(sent, piece.parent) : []),
  ];
}

/** Where a piece stands, with a sentence that sets it apart from `other`. */
export function contextOf({ sent, piece }: Site, other: Site): string {
  const headings = [piece, ...above(piece)]
    .filter(({ kind }) => kind === 'heading' || kind === 'tag')
    .map(({ words }) => words)
    .reverse();
  const inside = (site: Site): string[] => site.piece.children.filter(governs).map(({ words }) => words);
  const theirs = new Set([...inside(other), ...sentencesAround(other.sent, other.piece)]);
  const sentence = [...inside({ sent, piece }), ...sentencesAround(sent, piece)].find((words) => !theirs.has(words));
  const scope = scopeOf(sent) === basename(sent.realPath) ? '' : scopeOf(sent);
  return [
    `in ${sent.item.name}${scope && ` (for ${scope})`}`,
    ...(headings.length > 0 ? [`under "${shortened(headings.join(' > '), LONGEST_QUOTE)}"`] : []),
    ...(sentence ? [`with "${shortened(sentence, LONGEST_QUOTE)}"`] : []),
  ].join(' ');
}
