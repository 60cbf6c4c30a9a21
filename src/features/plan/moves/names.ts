import { sha256 } from '../../../base/hash';
import { plainText } from '../../../formats/markdown';

const LONGEST_NAME = 48;

/** Words that are safe in text of our own: no client takes them for an import or a link. */
export function quotable(markdown: string): string {
  return plainText(markdown).replace(/[@[\]<>]/g, '');
}

/** A name that every client accepts for a skill, and every system for a file. */
export function fileNameOf(title: string): string {
  const letters = plainText(title).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('ß', 'ss');
  const name = letters.replace(/[^a-z\d]+/g, '-').replace(/^-|-$/g, '');
  const short = name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME).replace(/-[^-]*$/, '') : name;
  return /[a-z]{2}/.test(short) ? short : `topic-${sha256(title).slice(0, 6)}`;
}

/** An id that needs no quotes in a shell. Different subjects keep different ids. */
export function leverId(verb: string, subject: string): string {
  const safe = subject.replace(/[^\p{L}\p{M}\p{N}_./#-]/gu, '_');
  return `${verb}:${safe === subject ? safe : `${safe}-${sha256(subject).slice(0, 6)}`}`;
}
