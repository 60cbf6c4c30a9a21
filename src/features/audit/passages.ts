import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import { LONE_TAG } from '../../formats/markdownTree';
import { above, isHeading, isText, ownEnd, piecesOf, type Piece } from '../../formats/outline';
import type { Span } from '../../formats/text';
import { forceOf } from './orders';
import { best } from '../../base/collections';

export const DOCUMENT = /(\.(md|mdc|mdx|markdown|txt|rst|adoc)|[\\/]\.\w+rules)$/i;
/** With more, searching a file is slower than parsing it. */
const MOST_NEEDLES = 500;
const LOCAL_LINK = /\]\((?![a-z]+:)[^()]*\)/gi;

/** A paragraph, list item, table row or code block, without what is nested in it. */
export interface Passage extends Span {
  readonly file: TextFile;
  readonly piece: Piece;
  readonly heading?: Piece;
  /** The same for texts that differ only in wrapping, markers, numbering or where a local link leads. */
  readonly key: string;
}

export const passagesOf = memoByObject((file: TextFile): readonly Passage[] => {
  // Any other file can only be what a code block became.
  const pieces = piecesOf(DOCUMENT.test(file.path) ? file : { ...file, text: `~~~~~\n${file.text}\n~~~~~` });
  return pieces.flatMap((piece): Passage[] => {
    const { kind, words, start } = piece;
    // A heading with nothing under it may be a rule itself.
    const isLabel = kind === 'heading' ? piece.children.length > 0 || !forceOf(words) : kind === 'table';
    if (isLabel || !isText(piece) || LONE_TAG.test(words)) return [];
    const end = ownEnd(piece);
    // Some scripts have no spaces, so wrapping adds them.
    const plain = (): string =>
      words.replace(/(?<=^|\s)>(?=\s)|^\[[ x]\]|(?<=^> )[-*+] |[\s|]+/gi, '').replace(LOCAL_LINK, ']');
    const key = kind === 'code' ? words : plain();
    return /[\p{L}\p{N}]/u.test(key) ? [{ file, piece, start, end, heading: above(piece).find(isHeading), key }] : [];
  });
});

/** A quick test that every file with a copy of one of the passages passes. */
export function copyTestFor(passages: readonly Passage[]): (file: TextFile) => boolean {
  const squeezed = (text: string): string => text.replace(/[\s|>]+/g, '');
  // A key leaves out a fence's language, and where a link leads.
  const needles = passages.map(({ key }) => best(squeezed(key).split(/\]|```/), ({ length }) => length) ?? '');
  return ({ text }) => {
    const haystack = squeezed(text);
    return needles.length > MOST_NEEDLES || needles.some((needle) => haystack.includes(needle));
  };
}

export function textOf({ file, start, end }: Passage): string {
  return file.text.slice(start, end).trimEnd();
}

export function sentencesOf({ piece: { kind, words } }: Passage): string[] {
  return kind === 'code' ? [] : words.split(/(?<=[.!?]\**)\s+(?=\P{Ll})|(?<=。)/u);
}

/** An entry under "Never do this:" is as firm as that line. */
export function forceOfPassage({ piece }: Passage): ReturnType<typeof forceOf> {
  const force = ({ kind, words }: Piece): ReturnType<typeof forceOf> =>
    kind === 'code' ? undefined : forceOf(words.replace(/`[^`]*`/g, 'x'));
  const isListed = piece.kind === 'item' || piece.kind === 'step';
  return isListed && piece.parent && force(piece.parent) === 'order' ? 'order' : force(piece);
}
