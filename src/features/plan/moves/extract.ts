import { dirname, resolve } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { memoByObject } from '../../../base/memo';
import type { TextFile } from '../../../files/tree';
import { restrictedMode } from '../../../files/visibility';
import { glob } from '../../../files/walk';
import { anchorsIn, anchorsOf, type Anchor } from '../../../formats/anchors';
import type { Edit } from '../../../formats/edits';
import { generatorOf } from '../../../formats/generators';
import {
  anchorOf,
  decoded,
  definitionsOf,
  hrefTo,
  linksOf,
  rebased,
  relinked,
  type Link,
} from '../../../formats/links';
import { isGenerated } from '../../../formats/regions';
import { contains, inLineEndsOf, type Span } from '../../../formats/text';
import { copiedBy, type Candidate } from './candidates';
import { keptText } from './kept';
import { preloadedSources, sourceAt } from './sources';

/** What is written around the text. */
interface Frame {
  readonly to: string;
  readonly frontMatter?: string;
  readonly pointer: string;
}

/** The edits that move text to a new file and keep every link working. Other levers may take `reserved` out of the file. */
export function extract(analysis: Analysis, candidate: Candidate, frame: Frame, reserved: readonly Span[]): Edit[] {
  const [{ source, removed, kept }, { to, frontMatter = '', pointer }] = [candidate, frame];
  const [{ file }, copied] = [source, copiedBy(candidate)];
  const anchors = new Map(anchorsOf(file).map((anchor) => [anchor.name, anchor]));
  const newNames = new Map(anchorsIn(file, copied).map(({ start, name }) => [start, name]));
  const definitions = definitionsOf(file);
  const targetIn = (span: Span, link: Link, name = anchorOf(file, link)): Anchor | undefined => {
    const target = name === undefined ? undefined : anchors.get(name);
    return target && contains(span, target) ? target : undefined;
  };
  const fragmentOf = (link: Link, target: Anchor): string => {
    const name = newNames.get(target.start) ?? target.name;
    return name === target.name ? link.suffix : `#${name}`;
  };
  const fromNewFile = (link: Link): string => {
    const target = targetIn(copied, link);
    return target ? fragmentOf(link, target) : rebased(file, link, to);
  };
  const fromOldFile = (link: Link, from = file.path, anchor?: string): string | undefined => {
    const target = targetIn(removed, link, anchor);
    return target && hrefTo(from, to) + fragmentOf(link, target);
  };
  const lines = (spans: readonly Span[], write: (link: Link) => string | undefined): string =>
    spans.length === 0 ? '' : `\n${spans.map((span) => `${relinked(file, span, write)}\n`).join('')}`;

  const borrowed = definitions.filter((one) => !contains(copied, one) && one.uses.some((use) => contains(copied, use)));
  const stays = (use: Span): boolean => !contains(removed, use) || kept.some((one) => contains(one, use));
  const needed = definitions.filter((one) => contains(removed, one) && one.uses.some(stays));
  const own = linksOf(file).filter((link) => !contains(removed, link) && targetIn(removed, link));
  const isFixed = (link: Link): boolean => [...reserved, ...definitions].some((span) => contains(span, link));
  const incoming = own
    .map((link) => ({ ...link, from: file.path, anchor: anchorOf(file, link) ?? '', isFixed: isFixed(link) }))
    .concat(linksInto(analysis, candidate));
  // Links that cannot be rewritten keep their anchors, on the pointer.
  const stubs = unique(incoming.map((link) => (link.isFixed ? `<a id="${link.anchor}"></a>` : ''))).join('');
  const moved = relinked(file, copied, fromNewFile);
  const ending = (moved.endsWith('\n') ? '' : '\n') + lines(borrowed, fromNewFile);
  const text = inLineEndsOf(file.text, frontMatter) + moved + inLineEndsOf(file.text, ending);
  const gapBefore = /(^|\n\r?\n)$/.test(file.text.slice(0, removed.start)) ? '' : '\n';
  const gapAfter = /^[ \t]*(\r?\n|$)/.test(file.text.slice(removed.end)) ? '' : '\n';
  // A pointer with a heading of its own stands above the headings of what is kept.
  const demoted = (text: string): string => (pointer.startsWith('#') ? text.replace(/^#{1,5} /, '#$&') : text);
  const orders = keptText(kept, (span) => demoted(relinked(file, span, fromOldFile)));
  const left = `${gapBefore}${pointer}${stubs}\n${orders}${lines(needed, fromOldFile)}${gapAfter}`;
  const mended = incoming.flatMap((link): Edit[] => {
    const { from: path, anchor, start, end } = link;
    return link.isFixed ? [] : [{ type: 'replace', path, start, end, text: fromOldFile(link, path, anchor) ?? '' }];
  });
  return [
    { type: 'create', path: to, text, mode: restrictedMode(file) },
    { type: 'replace', path: file.path, ...removed, text: left },
    ...mended,
  ];
}

/** A link to an anchor that moves. One that a program writes, or that another step may move, must work as it is. */
type Incoming = Link & { readonly from: string; readonly anchor: string; readonly isFixed: boolean };

const documentsOf = memoByObject((analysis: Analysis): TextFile[] => {
  const { tree, root } = analysis.place;
  const paths = unique(glob(tree, root, '**/*.{md,mdc,mdx}').files.map((path) => tree.realPath(path)));
  return paths.flatMap((path) => sourceAt(analysis, path)?.file ?? []).filter(({ text }) => /\.md\w?#/.test(text));
});

/** The links of the project's other documents to the headings that the candidate takes away. */
function linksInto(analysis: Analysis, { source: { file }, removed }: Candidate): Incoming[] {
  const { tree } = analysis.place;
  const leaving = new Set(anchorsOf(file).flatMap((anchor) => (contains(removed, anchor) ? anchor.name : [])));
  const others = leaving.size > 0 ? documentsOf(analysis).filter(({ path }) => path !== file.path) : [];
  return others.flatMap((other) =>
    linksOf(other).flatMap((link) => {
      const [from, anchor] = [other.path, decoded(link.suffix.slice(1)).toLowerCase()];
      if (!leaving.has(anchor) || tree.realPath(resolve(dirname(from), decoded(link.path))) !== file.path) return [];
      const isSent = preloadedSources(analysis).some((source) => source.file.path === from);
      return { ...link, from, anchor, isFixed: isSent || isGenerated(other, link) || Boolean(generatorOf(tree, from)) };
    }),
  );
}
