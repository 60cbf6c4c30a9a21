import { sha256 } from '../../../base/hash';
import { shortened } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { plainText } from '../../../formats/markdown';

const LONGEST_NAME = 48;
const LONGEST_TITLE = 80;

/** Words that are safe in text of our own: no client takes them for an import or a link. */
export function quotable(markdown: string): string {
  return plainText(markdown).replace(/[@[\]<>]/g, '');
}

export function titleOf({ sections }: { readonly sections: readonly { title: string }[] }): string {
  return shortened(sections.map(({ title }) => quotable(title)).join(', '), LONGEST_TITLE);
}

const LATIN: Readonly<Record<string, string>> = { ß: 'ss', ł: 'l', ø: 'o', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe' };

/** A name that every system accepts for a file. Latin letters lose their accents, and other scripts stay as they are. */
export function fileNameOf(title: string): string {
  const letters = plainText(title)
    .toLowerCase()
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+|\ufe0f/gu, '')
    .normalize('NFC')
    .replace(/[ßłøđıæœ]/g, (letter) => LATIN[letter] ?? letter);
  const name = (letters.replace(/^[\d.]+[.)]\s/, '').match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-');
  return name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME + 1).replace(/-[^-]*$/, '') : name || 'notes';
}

/** An id that needs no quotes in a shell. Different subjects keep different ids. */
export function leverId(kind: Lever['kind'], subject: string): string {
  const safe = subject.replace(/[^\p{L}\p{M}\p{N}_./#-]/gu, '_');
  return `${kind}:${safe === subject ? safe : `${safe}-${sha256(subject).slice(0, 6)}`}`;
}
