import { dirname, posix, resolve } from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../base/memo';
import { relativeSlashed } from '../files/paths';
import type { TextFile } from '../files/tree';
import { followsBlankLine, treeOf } from './markdownTree';
import { contains, replaceSpans, spanOf, type Span } from './text';

/** The destination of a link, an image or a definition, where it leads into the project. */
export interface Link extends Span {
  /** As written; empty for a link within the page. */
  readonly path: string;
  /** The query and the fragment. */
  readonly suffix: string;
}

/** A reference definition or a footnote. */
export interface Definition extends Span {
  readonly label: string;
  readonly uses: readonly Span[];
}

const ATTRIBUTE = /<[a-z][^<>]*?\s(?:href|src)=(?:"([^"]+)"|'([^']+)')/dgi;
/** It may stand in a quote or a list, and its title may be on the next line. */
const DEFINITION =
  /(?<=^[ \t>]*(?:[-*+] +)?)\[([^\]\n]+)\]:\s*\S.*(?:\r?\n(?:[ \t]+(?![ \t[]).+|(?:".*"|'.*'|\(.*\))[ \t]*$))*/gm;

function spansIn(file: TextFile, isWanted: (node: SyntaxNode) => boolean): Span[] {
  const spans: Span[] = [];
  treeOf(file).iterate({ enter: ({ node }) => !(isWanted(node) && spans.push({ start: node.from, end: node.to })) });
  return spans;
}

/** The text outside code, at the same offsets. */
export const proseOf = memoByObject((file: TextFile): string => {
  const isCode = (node: SyntaxNode): boolean =>
    node.name === 'Indented'
      ? node.parent?.name === 'Document' && followsBlankLine(file.text, node)
      : node.name.endsWith('Code');
  const blanks = spansIn(file, isCode).map((span) => ({
    ...span,
    text: file.text.slice(span.start, span.end).replace(/./g, ' '),
  }));
  return replaceSpans(file.text, blanks);
});

export const linksOf = memoByObject((file: TextFile): readonly Link[] => {
  const prose = proseOf(file);
  // A footnote of one word looks like a definition.
  const isDestination = ({ name, from, parent }: SyntaxNode): boolean =>
    name === 'URL' && prose[from] !== ' ' && !prose.startsWith('[^', parent?.from);
  const destinations = [
    ...spansIn(file, isDestination).map(({ start, end }) =>
      prose[start] === '<' ? [start + 1, end - 1] : [start, end],
    ),
    ...Array.from(prose.matchAll(ATTRIBUTE), ({ indices }) => indices?.[1] ?? indices?.[2] ?? []),
  ];
  return destinations.flatMap(([start = 0, end = 0]) => {
    const written = file.text.slice(start, end);
    const path = written.replace(/[?#].*/, '');
    return /^([a-z][a-z\d+.-]*:|[/~<{$]|$)/i.test(written)
      ? []
      : { start, end, path, suffix: written.slice(path.length) };
  });
});

export const definitionsOf = memoByObject((file: TextFile): readonly Definition[] => {
  const labelOf = (match: RegExpExecArray): string => (match[1] ?? '').trim().replace(/\s+/g, ' ').toLowerCase();
  const brackets = [...proseOf(file).matchAll(/\[([^[\]]+)\](?!\()/g)];
  return [...proseOf(file).matchAll(DEFINITION)].map((definition) => {
    const span = spanOf(definition);
    const uses = brackets.filter((use) => labelOf(use) === labelOf(definition)).map(spanOf);
    return { ...span, label: labelOf(definition), uses: uses.filter((use) => !contains(span, use)) };
  });
});

/** Each `@path` outside code. */
export const importsOf = memoByObject((file: TextFile): readonly (Span & { readonly target: string })[] =>
  [...proseOf(file).matchAll(/(?<!\S)@(\S*[^\s.,;:!?)])/g)].map((match) => ({
    ...spanOf(match),
    target: resolve(dirname(file.path), match[1] ?? ''),
  })),
);

/** The anchor that a link names in its own file. */
export function anchorOf(file: TextFile, { path, suffix }: Link): string | undefined {
  const isOwn = path === '' || resolve(dirname(file.path), decoded(path)) === file.path;
  return isOwn && suffix.startsWith('#') ? decoded(suffix.slice(1)).toLowerCase() : undefined;
}

export function decoded(written: string): string {
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}

/** What a link in the file `from` says to reach `target`. */
export function hrefTo(from: string, target: string): string {
  return relativeSlashed(dirname(from), target).replace(
    /[ "#%'()<>?@]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** The link as it must be written in the file `to`. */
export function rebased(file: TextFile, { path, suffix }: Link, to: string): string {
  return (path === '' ? hrefTo(to, file.path) : posix.join(hrefTo(to, dirname(file.path)), path)) + suffix;
}

/** A part of the file, with each destination as `write` gives it. */
export function relinked(file: TextFile, span: Span, write: (link: Link) => string | undefined): string {
  const replacements = linksOf(file)
    .filter((link) => contains(span, link))
    .map((link) => ({
      start: link.start - span.start,
      end: link.end - span.start,
      text: write(link) ?? link.path + link.suffix,
    }));
  return replaceSpans(file.text.slice(span.start, span.end), replacements);
}
