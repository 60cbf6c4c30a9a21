import { resolve } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { sum } from '../../../base/collections';
import { memoByObject } from '../../../base/memo';
import { stemOf } from '../../../files/paths';
import { readIfPossible } from '../../../files/tree';
import { frontMatterBlock } from '../../../formats/frontMatter';
import { sectionsOf, type Section } from '../../../formats/markdown';
import { overlaps, type Span } from '../../../formats/text';
import { BINDING, CONVENTIONS, DESIGN, OVERVIEW } from './cues';
import { canExtract } from './extract';
import { indexStartOf } from './indexes';
import { keptIn } from './kept';
import { holdsPointer, pointedAt } from './phrases';
import { isSeparable } from '../../../formats/regions';
import { isAboutTool, readingOf, sizeOf, type Reading, type Role } from './roles';
import { blocksIn, bodyOf, childrenOf, isBinding, subsectionsOf, textOf } from './sections';
import { isMainFile, isUpfront, subjectOf, type Source } from './sources';
import { statementsIn, type Statement } from './statements';
import type { Wish } from './wish';

/** The bytes that must leave, for a move to be worth a file and a pointer. */
const LEAST_BYTES = { task: 750, reference: 1100, description: 1800, descriptions: 2400 };
/** From this size a section is worth a file of its own beside its neighbours. */
const LARGE_BYTES = 3000;
/** In a large setup, a move is worth its reader's time only from this share of the instructions, or this many bytes. */
const NOTICEABLE = { share: 0.04, bytes: 1500 };
/** With more than this share kept, what stays would read as the ruin of the section. */
const MOST_KEPT = 0.25;
const LONGEST_LEAD = 450;
const STAYING: readonly Role[] = ['binding', 'outline', 'conventions', 'essential'];

type Run = readonly [Section, ...Section[]];

/** Text that can leave its file. */
export interface Candidate {
  readonly source: Source;
  /** One section, or several siblings in a row. */
  readonly sections: Run;
  readonly kind: 'task' | 'reference' | 'index';
  /** What the pointer and the kept statements take the place of. */
  readonly removed: Span;
  readonly kept: readonly Statement[];
  readonly isWholeFile?: boolean;
  readonly wish?: Wish;
}

interface Child extends Reading {
  readonly section: Section;
  readonly canMove: boolean;
}

/** The sections as a candidate, if nothing would be torn. One section leaves its heading and a short opening behind. */
function cut(
  analysis: Analysis,
  source: Source,
  sections: Run,
  kind: Candidate['kind'],
  wish?: Wish,
): Candidate | undefined {
  const { file } = source;
  const [first] = sections;
  const body = bodyOf(file, { ...first, end: sections.at(-1)?.end ?? first.end });
  if (!body) return undefined;
  const [lead, next] = statementsIn(file, body);
  const isSummary =
    !wish &&
    lead?.kind === 'prose' &&
    (lead.size <= LONGEST_LEAD || lead.force === 'order') &&
    /[.。!][*_\s]*$/.test(lead.text) &&
    next?.block !== lead.block;
  const parts = childrenOf(file, first)[0]?.start ?? Infinity;
  const hasIntroduction =
    !wish && kind === 'reference' && lead?.kind !== 'heading' && parts - body.start <= LONGEST_LEAD;
  const afterLead = hasIntroduction ? parts : isSummary && next ? next.start : body.start;
  const opening = kind === 'index' ? indexStartOf(file, first) : afterLead;
  const removed = { start: sections.length > 1 ? first.start : (opening ?? body.start), end: body.end };
  if (!canExtract(file, removed)) return undefined;
  const kept = keptIn(analysis.place.tree, file, removed, wish);
  return kept.every((statement) => isSeparable(file, statement))
    ? { source, sections, kind, removed, kept, wish }
    : undefined;
}

function leavingSize({ source, removed, kept }: Candidate): number {
  return sizeOf(statementsIn(source.file, removed)) - sizeOf(kept);
}

/** With what earlier steps have scoped or moved, so that the next plan does not go on to smaller sections. */
const sizeOfInstructions = memoByObject(({ items, place: { tree, cwd } }: Analysis): number => {
  const textAt = (path: string): string => readIfPossible(tree, resolve(cwd, path))?.text ?? '';
  const texts = items.flatMap(({ kind, load, source }) =>
    source && load !== 'never' && ['instruction', 'rule', 'import'].includes(kind) ? textAt(source.path) : [],
  );
  const moved = texts.flatMap(pointedAt).map(textAt);
  return sum([...texts, ...moved].map(({ length }) => length));
});

/** The largest parts of the file that can be loaded on demand. They overlap neither each other nor `taken`. */
export function candidatesIn(analysis: Analysis, source: Source, taken: readonly Span[]): Candidate[] {
  const { file } = source;
  const whole = wholeOf(source);
  const noticeable = Math.min(NOTICEABLE.bytes, NOTICEABLE.share * sizeOfInstructions(analysis));
  const isFree = (section: Section): boolean =>
    !holdsPointer(textOf(file, section)) &&
    !taken.some((span) => overlaps(span, section)) &&
    ![section, ...subsectionsOf(file, section)].some((one) => isUpfront(analysis, source, one));
  const worthwhile = (sections: Run, kind: Candidate['kind'], least: number): Candidate | undefined => {
    const size = sum(sections.map(({ start, end }) => Buffer.byteLength(file.text.slice(start, end))));
    const candidate = size >= least ? cut(analysis, source, sections, kind) : undefined;
    if (!candidate) return undefined;
    const [leaving, staying] = [leavingSize(candidate), sizeOf(candidate.kept)];
    // A procedure is easy to route to, so a short one is worth moving too.
    const isProcedure =
      kind === 'task' && statementsIn(file, candidate.removed).some((one) => /step|code/.test(one.kind));
    return leaving >= Math.max(least, isProcedure ? 0 : noticeable) && staying <= MOST_KEPT * (leaving + staying)
      ? candidate
      : undefined;
  };
  const asIndex = (section: Section): Candidate | undefined =>
    indexStartOf(file, section) !== undefined && isFree(section) ? worthwhile([section], 'index', 0) : undefined;

  /** The first part of an overview or of the design tends to be the outline that most tasks need. */
  const holdsOutline = (section: Section): boolean =>
    (DESIGN.test(section.title) || OVERVIEW.test(section.title)) && childrenOf(file, section).length > 1;
  /** A heading such as "Conventions" is about the task or tool above it, and otherwise about the project. */
  const isOfOnePiece = (section: Section, { isNamed, role, size }: Reading): boolean => {
    if (holdsOutline(section)) return false;
    if (isNamed && (role === 'task' || isAboutTool(section))) return true;
    const staying = childrenOf(file, section)
      .map((child) => ({ child, ...readingOf(file, child) }))
      .filter((one) => STAYING.includes(one.role) || !isOfOnePiece(one.child, one));
    const isSlight = sum(staying.map((one) => one.size)) <= (isNamed ? 0.25 : 0.1) * size;
    return isSlight && (isNamed || !staying.some((one) => one.isNamed));
  };
  const childOf = (section: Section, isAmongRules: boolean): Child => {
    const reading = readingOf(file, section);
    const { role, isNamed, size } = reading;
    // Among conventions, code and tables show the conventions.
    const isLongProse =
      role === 'description'
        ? size >= LEAST_BYTES.description
        : size >= LARGE_BYTES && !textOf(file, section).includes('```');
    const isRule = isAmongRules && !isNamed && !isLongProse;
    // A numbered heading is one stage of the procedure above it.
    const isStage = role === 'task' && section.level > 2 && /^\W*(?:step )?\d+[.):]\s/i.test(section.title);
    const canMove = !STAYING.includes(role) && !isRule && !isStage && isFree(section) && isOfOnePiece(section, reading);
    return { ...reading, section, canMove };
  };
  const alone = ({ section, role }: Child): Candidate | undefined => {
    if (role !== 'task' && role !== 'reference' && role !== 'description') return undefined;
    return (
      (role !== 'task' && asIndex(section)) ||
      worthwhile([section], role === 'task' ? role : 'reference', LEAST_BYTES[role])
    );
  };
  const inside = (child: Child, isAmongRules: boolean): Candidate[] =>
    child.role === 'binding' || child.role === 'outline' || isUpfront(analysis, source, child.section)
      ? []
      : visit(child.section, isAmongRules || (child.role === 'conventions' && child.isNamed));
  const together = (run: readonly Child[], isAmongRules: boolean): Candidate[] => {
    const [first, ...others] = run.map(({ section }) => section);
    const shareOf = (role: Role): number =>
      sum(run.map((one) => (one.role === role ? one.size : 0))) / sum(run.map(({ size }) => size));
    const least = shareOf('description') > 0.5 ? LEAST_BYTES.descriptions : LEAST_BYTES.reference;
    const group =
      first && others.length > 0 && worthwhile([first, ...others], shareOf('task') > 0.7 ? 'task' : 'reference', least);
    return group ? [group] : run.flatMap((child) => alone(child) ?? inside(child, isAmongRules));
  };
  const visit = (parent: Section, isAmongRules: boolean): Candidate[] => {
    const found: Candidate[] = [];
    let run: Child[] = [];
    for (const [position, section] of childrenOf(file, parent).entries()) {
      const child = childOf(section, isAmongRules);
      const { role, size, isNamed } = child;
      // Whatever its heading, the first section of a main file tends to say what the project is.
      const isOpening =
        position === 0 &&
        (holdsOutline(parent) || (parent === whole && isMainFile(source))) &&
        role !== 'task' &&
        !isNamed;
      const canMove =
        child.canMove && !(isOpening && (size < LARGE_BYTES || holdsOutline(parent))) && role !== 'unclear';
      const isLarge =
        role === 'task' ? isNamed || size >= LEAST_BYTES.task : size >= LARGE_BYTES && !isAboutTool(section);
      const orders = sizeOf(statementsIn(file, section).filter(({ force }) => force === 'order'));
      // Neighbours at the top of a file share a subject only if their headings say so.
      const joins =
        canMove &&
        !(isLarge && size >= LEAST_BYTES.task) &&
        (isNamed || parent !== whole) &&
        orders <= MOST_KEPT * size;
      // Orders read best under their own heading.
      const own = canMove && (isLarge || !joins || orders > 0) ? alone(child) : undefined;
      if (joins && !own) run.push(child);
      else {
        found.push(...together(run, isAmongRules), ...(own ? [own] : inside(child, isAmongRules)));
        run = [];
      }
    }
    return [...found, ...together(run, isAmongRules)];
  };

  if (isUpfront(analysis, source, whole)) return [];
  const index = isBinding(file, whole) ? undefined : asIndex(whole);
  if (index) return [{ ...index, isWholeFile: true }];
  if (isMainFile(source)) return visit(whole, false);
  const name = `${stemOf(file.path).replace(/[-_]/g, ' ')} ${whole.title}`;
  if (BINDING.test(name)) return [];
  const isRules = CONVENTIONS.test(name);
  const all = childOf(whole, isRules);
  const candidate = all.canMove && !isRules && !DESIGN.test(name) ? alone(all) : undefined;
  return candidate ? [{ ...candidate, isWholeFile: true }] : inside(all, isRules);
}

/** What the wish asks to move, if that can leave the file. */
export function wishedIn(analysis: Analysis, source: Source, wish: Wish): Candidate | undefined {
  const { file } = source;
  const isWholeFile = wish.subject === source.name;
  const named = (subject: string): Section | undefined =>
    sectionsOf(file).find((one) => subjectOf(source, one) === subject);
  const first = isWholeFile ? wholeOf(source) : named(wish.subject);
  if (!first) return undefined;
  const sections: [Section, ...Section[]] = [first];
  for (const next of (wish.with ?? []).flatMap((subject) => named(subject) ?? []).sort((a, b) => a.start - b.start))
    if (next.start === sections.at(-1)?.end && next.level >= first.level) sections.push(next);
  const kind = wish.isReference ? 'reference' : 'task';
  const candidate = cut(analysis, source, sections, kind, wish);
  if (!candidate) return undefined;
  // Whoever names a section that is nothing but orders means the orders to move.
  const isAllOrders =
    !wish.keep &&
    leavingSize(candidate) <= sizeOf(statementsIn(file, candidate.removed).filter(({ kind }) => kind === 'other'));
  const chosen = isAllOrders ? cut(analysis, source, sections, kind, { ...wish, keep: [] }) : candidate;
  return chosen && { ...chosen, isWholeFile };
}

/** The file as one section, under its title if it has one. */
function wholeOf({ file }: Source): Section {
  const start = frontMatterBlock(file.text)?.bodyStart ?? 0;
  const whole = { title: stemOf(file.path), level: 0, start, bodyStart: start, end: file.text.length };
  const [first, ...others] = childrenOf(file, whole);
  const isTitle = first?.level === 1 || blocksIn(file, whole)[0]?.start === first?.start;
  return first && isTitle && others.length === 0 ? first : whole;
}
