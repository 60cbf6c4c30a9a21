import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import { plainText, slugOf } from '../../formats/markdown';
import { above, isHeading, outlineOf, ownEnd, type Piece } from '../../formats/outline';
import { restOfLine, type Span } from '../../formats/text';
import { forceOf } from './orders';

export const DOCUMENT = /(\.(md|mdc|mdx|markdown|txt|rst|adoc)|[\\/]\.\w+rules)$/i;
const NO_TEXT = /^(<!--|\[[^\]^]+\]:\s|@\S+$|<[^<>]*>$)/;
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
  const pieces = outlineOf(DOCUMENT.test(file.path) ? file : { ...file, text: `~~~~~\n${file.text}\n~~~~~` });
  return pieces.flatMap((piece): Passage[] => {
    const { kind, words, start } = piece;
    // A heading with nothing under it may be a rule itself.
    const isLabel =
      kind === 'heading' ? piece.children.length > 0 || !forceOf(words) : kind === 'tag' || kind === 'table';
    if (isLabel || (kind === 'directive' && NO_TEXT.test(words))) return [];
    const end = ownEnd(piece);
    // Some scripts have no spaces, so wrapping adds them.
    const plain = (): string =>
      words.replace(/(?<=^|\s)>(?=\s)|^\[[ x]\]|(?<=^> )[-*+] |[\s|]+/gi, '').replace(LOCAL_LINK, ']');
    const key = kind === 'code' ? words : plain();
    return /[\p{L}\p{N}]/u.test(key) ? [{ file, piece, start, end, heading: above(piece).find(isHeading), key }] : [];
  });
});

/** Each heading as it is written, and the anchor that a link or a reason names it by. */
export const headingsOf = memoByObject((file: TextFile) => {
  const seen = new Map<string, number>();
  const entries = outlineOf(file)
    .filter(isHeading)
    .map((piece) => {
      const title = plainText(
        file.text.slice(piece.start, restOfLine(file.text, piece.start).end).replace(/^\s*#+/, ''),
      );
      const [stem, earlier = 0] = [slugOf(title), seen.get(slugOf(title))];
      seen.set(stem, earlier + 1);
      return [piece, { title, anchor: earlier > 0 ? `${stem}-${earlier}` : stem }] as const;
    });
  return new Map(entries);
});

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
