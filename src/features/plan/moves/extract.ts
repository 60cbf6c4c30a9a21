import { unique } from '../../../base/collections';
import type { TextFile } from '../../../files/tree';
import { restrictedMode } from '../../../files/visibility';
import type { Edit } from '../../../formats/edits';
import { contains, inLineEndsOf, type Span } from '../../../formats/text';
import { anchorsIn, anchorsOf, type Anchor } from '../../../formats/anchors';
import { keptText } from './kept';
import { anchorOf, definitionsOf, hrefTo, linksOf, rebased, relinked, type Link } from '../../../formats/links';
import { isSeparable } from '../../../formats/regions';
import type { Statement } from './statements';

interface Extraction {
  readonly file: TextFile;
  /** What the new file holds. */
  readonly copied: Span;
  /** The part of it that leaves the old file. */
  readonly removed: Span;
  /** The statements of that part that stay in the old file too. */
  readonly kept: readonly Statement[];
  readonly to: string;
  readonly frontMatter?: string;
  readonly pointer: string;
  /** What other levers may take out of the same file, and this one must not edit. */
  readonly reserved: readonly Span[];
}

export function canExtract(file: TextFile, removed: Span): boolean {
  return isSeparable(file, removed) && !renumbersLinkedHeading(file, removed);
}

/** Repeated headings are numbered, so taking one out would send a link to a later one astray. */
function renumbersLinkedHeading(file: TextFile, removed: Span): boolean {
  const anchors = anchorsOf(file);
  const stems = new Set(anchors.filter((anchor) => contains(removed, anchor)).map(({ stem }) => stem));
  const linked = new Set(linksOf(file).map((link) => anchorOf(file, link)));
  return anchors.some(({ start, stem, name }) => start >= removed.end && stems.has(stem) && linked.has(name));
}

/** The edits that move text to a new file and keep every link working. */
export function extract({ file, copied, removed, kept, to, frontMatter = '', pointer, reserved }: Extraction): Edit[] {
  const [anchors, newAnchors, definitions] = [anchorsOf(file), anchorsIn(file, copied), definitionsOf(file)];
  const targetIn = (span: Span, link: Link): Anchor | undefined => {
    const target = anchors.find(({ name }) => name === anchorOf(file, link));
    return target && contains(span, target) ? target : undefined;
  };
  const fragmentOf = (link: Link, target: Anchor): string => {
    const name = newAnchors.find(({ start }) => start === target.start)?.name ?? target.name;
    return name === target.name ? link.suffix : `#${name}`;
  };
  const fromNewFile = (link: Link): string => {
    const target = targetIn(copied, link);
    return target ? fragmentOf(link, target) : rebased(file, link, to);
  };
  const fromOldFile = (link: Link): string | undefined => {
    const target = targetIn(removed, link);
    return target && hrefTo(file.path, to) + fragmentOf(link, target);
  };
  const lines = (spans: readonly Span[], write: (link: Link) => string | undefined): string =>
    spans.length === 0 ? '' : `\n${spans.map((span) => `${relinked(file, span, write)}\n`).join('')}`;

  const borrowed = definitions.filter((one) => !contains(copied, one) && one.uses.some((use) => contains(copied, use)));
  const stays = (use: Span): boolean => !contains(removed, use) || kept.some((statement) => contains(statement, use));
  const needed = definitions.filter((one) => contains(removed, one) && one.uses.some(stays));
  const incoming = linksOf(file).filter((link) => !contains(removed, link) && targetIn(removed, link));
  // Another lever may move or copy these links as they are, so their anchors stay, on the pointer.
  const fixed = incoming.filter((link) => [...reserved, ...definitions].some((span) => contains(span, link)));
  const stubs = unique(fixed.map((link) => `<a id="${anchorOf(file, link) ?? ''}"></a>`)).join('');
  const moved = relinked(file, copied, fromNewFile);
  const ending = (moved.endsWith('\n') ? '' : '\n') + lines(borrowed, fromNewFile);
  const text = inLineEndsOf(file.text, frontMatter) + moved + inLineEndsOf(file.text, ending);
  const gapBefore = /(^|\n\r?\n)$/.test(file.text.slice(0, removed.start)) ? '' : '\n';
  const gapAfter = /^[ \t]*(\r?\n|$)/.test(file.text.slice(removed.end)) ? '' : '\n';
  // A pointer with a heading of its own stands above the headings of what is kept.
  const demoted = (text: string): string => (pointer.startsWith('#') ? text.replace(/^#{1,5} /, '#$&') : text);
  const orders = keptText(kept, (span) => demoted(relinked(file, span, fromOldFile)));
  const left = `${gapBefore}${pointer}${stubs}\n${orders}${lines(needed, fromOldFile)}${gapAfter}`;
  const replace = ({ start, end }: Span, text: string): Edit => ({
    type: 'replace',
    path: file.path,
    start,
    end,
    text,
  });
  return [
    { type: 'create', path: to, text, mode: restrictedMode(file) },
    replace(removed, left),
    ...incoming.filter((link) => !fixed.includes(link)).map((link) => replace(link, fromOldFile(link) ?? '')),
  ];
}
