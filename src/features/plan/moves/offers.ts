import type { Analysis } from '../../../analysis/analysis';
import { groupBy, sum } from '../../../base/collections';
import type { TextFile } from '../../../files/tree';
import type { Section } from '../../../formats/markdown';
import { isSeparable } from '../../../formats/regions';
import { overlaps, type Span } from '../../../formats/text';
import { passagesOf } from '../../audit/passages';
import { wholeOf, wishedIn, type Candidate } from './candidates';
import { isEntry } from './kept';
import { blocksIn, bodyOf, childrenOf, textOf, within } from './sections';
import { isForPeople, subjectOf, type Source } from './sources';
import type { Wish } from './wish';

/** Below this many bytes, a pointer costs nearly as much as the text. */
const LEAST_BYTES = 400;
/** From this size, a section is offered by its parts. */
const LARGE_BYTES = 6000;
/** Each step is priced by a full recount, so a fixed number of them keeps the time linear. */
const MOST_OFFERS = 12;
/** What makes a section an index. */
const LEAST_ENTRIES = 20;
const LEAST_SHARE = 0.75;

type Part = Wish & { readonly source: Source; readonly size: number };

/** The largest indexes and the heaviest other sections and rules. None overlaps another, or what is `taken`. */
export function offersIn(analysis: Analysis, taken: ReadonlyMap<Source, readonly Span[]>): Candidate[] {
  const parts = [...taken].flatMap(([source, spans]) => offersOf(source, spans)).sort((a, b) => b.size - a.size);
  return [...groupBy(parts, ({ indexStart }) => indexStart === undefined).values()]
    .flatMap((some) => some.slice(0, MOST_OFFERS))
    .flatMap(({ source, ...wish }) => wishedIn(analysis, source, wish) ?? []);
}

function offersOf(source: Source, taken: readonly Span[]): Part[] {
  const { file } = source;
  const top = wholeOf(source);
  const isRule = source.items.some(({ kind }) => kind === 'rule');
  const isMain = source.items.some(({ kind }) => kind === 'instruction');
  // The only section of a main file is no title.
  const whole = isMain && top.level > 1 ? { ...top, level: 0, bodyStart: top.start } : top;
  const visit = (section: Section): Part[] => {
    const size = Buffer.byteLength(textOf(file, section));
    const body = bodyOf(file, section);
    if (!body || size < LEAST_BYTES) return [];
    const inner = isForPeople(source) ? [] : childrenOf(file, section).flatMap(visit);
    if (!isSeparable(file, body) || taken.some((span) => overlaps(span, section))) return inner;
    const isWhole = section === whole;
    const indexStart = isForPeople(source) ? undefined : indexStartOf(file, section);
    const subject = isWhole ? source.name : subjectOf(source, section);
    // Nothing is cut out of a file for people, so none of its lines can stay behind.
    const part = { source, subject, size, indexStart, isOffer: true, keep: isForPeople(source) ? [] : undefined };
    if (indexStart !== undefined) return [part];
    const isDivided = size >= LARGE_BYTES && sum(inner.map((part) => part.size)) > size / 2;
    const hasIndex = inner.some((part) => part.indexStart !== undefined);
    const hasManySubjects = isWhole && (isMain || (!isRule && inner.length > 0));
    return isDivided || hasIndex || hasManySubjects ? inner : [part];
  };
  return visit(whole);
}

/** Where the introduction ends and the entries begin, if the section is mostly a long list of documents. */
function indexStartOf(file: TextFile, section: Section): number | undefined {
  const passages = within(passagesOf(file), section);
  const entries = passages.filter(isEntry);
  if (!entries[0] || entries.length < Math.max(LEAST_ENTRIES, LEAST_SHARE * passages.length)) return undefined;
  const groups = childrenOf(file, section);
  if (!groups.every((group) => within(entries, group).length > 0)) return undefined;
  const before = blocksIn(file, { start: section.start, end: entries[0].start + 1 });
  const list = before[before.findLastIndex(({ kind }) => !['item', 'step', 'table', 'row'].includes(kind)) + 1];
  return Math.min(list?.start ?? section.bodyStart, groups[0]?.start ?? Infinity);
}
