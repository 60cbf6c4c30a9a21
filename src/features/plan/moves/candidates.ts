import type { Analysis } from '../../../analysis/analysis';
import { stemOf } from '../../../files/paths';
import type { TextFile } from '../../../files/tree';
import { anchorsOf } from '../../../formats/anchors';
import { frontMatterBlock } from '../../../formats/frontMatter';
import { anchorOf, linksOf } from '../../../formats/links';
import { sectionsOf, type Section } from '../../../formats/markdown';
import { isSeparable } from '../../../formats/regions';
import { contains, type Span } from '../../../formats/text';
import { keptIn, type Kept } from './kept';
import { blocksIn, bodyOf, childrenOf } from './sections';
import { subjectOf, type Source } from './sources';
import type { Wish } from './wish';

/** Text that can leave its file. */
export interface Candidate {
  readonly source: Source;
  /** One section, or several siblings in a row. */
  readonly sections: readonly [Section, ...Section[]];
  readonly wish: Wish;
  /** What the pointer and the kept passages take the place of. */
  readonly removed: Span;
  readonly kept: readonly Kept[];
}

/** What the wish asks to move, if nothing would be torn. One section leaves its heading behind. */
export function wishedIn(analysis: Analysis, source: Source, wish: Wish): Candidate | undefined {
  const { file } = source;
  const named = (subject: string): Section | undefined =>
    sectionsOf(file).find((one) => subjectOf(source, one) === subject);
  const first = wish.subject === source.name ? wholeOf(source) : named(wish.subject);
  if (!first) return undefined;
  const sections: [Section, ...Section[]] = [first];
  for (const next of (wish.with ?? []).flatMap((subject) => named(subject) ?? []))
    if (next.start === sections.at(-1)?.end && next.level >= first.level) sections.push(next);
  const body = bodyOf(file, { ...first, end: sections.at(-1)?.end ?? first.end });
  if (!body) return undefined;
  const removed = { start: sections.length > 1 ? first.start : (wish.indexStart ?? body.start), end: body.end };
  if (!isSeparable(file, removed) || renumbersLinkedHeading(file, removed)) return undefined;
  const kept = keptIn(analysis.place.tree, file, removed, wish);
  return kept.every((one) => isSeparable(file, one)) ? { source, sections, wish, removed, kept } : undefined;
}

/** Repeated headings are numbered, so taking one out would send a link to a later one astray. */
function renumbersLinkedHeading(file: TextFile, removed: Span): boolean {
  const stems = new Set(anchorsOf(file).flatMap((anchor) => (contains(removed, anchor) ? anchor.stem : [])));
  const linked = new Set(linksOf(file).map((link) => anchorOf(file, link)));
  return anchorsOf(file).some(({ start, stem, name }) => start >= removed.end && stems.has(stem) && linked.has(name));
}

/** The file as one section, under its title if it has one. */
export function wholeOf({ file }: Source): Section {
  const start = frontMatterBlock(file.text)?.bodyStart ?? 0;
  const whole = { title: stemOf(file.path), level: 0, start, bodyStart: start, end: file.text.length };
  const [first, ...others] = childrenOf(file, whole);
  const isTitle = first?.level === 1 || blocksIn(file, whole)[0]?.start === first?.start;
  return first && isTitle && others.length === 0 ? first : whole;
}

/** What the new file holds. */
export function copiedBy({ sections: [first], removed }: Candidate): Span {
  return { start: first.start, end: removed.end };
}
