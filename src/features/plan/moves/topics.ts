import { groupBy, uniqueBy } from '../../../base/collections';
import { shortened } from '../../../base/wording';
import { stemOf } from '../../../files/paths';
import type { Section } from '../../../formats/markdown';
import type { Candidate } from './candidates';
import { GENERIC } from './cues';
import { quotable } from './names';
import { childrenOf, sectionsAround } from './sections';
import { isMainFile } from './sources';
import { statementsIn } from './statements';

const LONGEST_TITLE = 80;
const LONGEST_LABEL = 40;
const MOST_HEADINGS = 40;
const MOST_TITLES = 6;
const BYTES_PER_TOPIC = 2500;
const MOST_LABELS = 6;
/** A map may take this share of the text that it stands for. */
const MAP_SHARE = 0.07;

/** A heading without its numbering, its emoji and its closing remark. */
function plainTitle(title: string): string {
  const words = quotable(title)
    .replace(/[\p{Extended_Pictographic}\p{Regional_Indicator}"]|\ufe0f|\u200d|\u20e3/gu, '')
    .replace(/^\s*(?:\d+(?:\.\d+)*[.)、:]?\s|\d+[.、](?!\d)|[一二三四五六七八九十]+、|[IVX]+\.\s)/, '')
    .replace(/(?<=\S)\s*[(（][^()（）]*(?:\d|updated)[^()（）]*[)）]/gi, '');
  return shortened(words.replace(/\s+/g, ' ').replace(/^[\s\-–—]+|[\s.:：]+$/g, ''), LONGEST_TITLE);
}

/** The heading, or the file, that the text stands under. A main file's title says nothing of one part. */
function contextOf({ source, sections: [first] }: Candidate): string {
  const parents = sectionsAround(source.file, first.start).filter(({ start }) => start < first.start);
  if (isMainFile(source)) return plainTitle(parents.findLast(({ level }) => level > 1)?.title ?? '');
  return plainTitle(parents.at(-1)?.title ?? stemOf(source.file.path).replace(/\..*/, ''));
}

/** The headings of a series, such as those of dated entries, come out as one. */
function headingsOf(sections: readonly Section[]): string[] {
  const titles = sections.map(({ title }) => plainTitle(title)).filter(Boolean);
  const series = groupBy(titles, (title) => title.replace(/\s*\bv?\d[\d.-]*$/, '') || title);
  return [...series].map(([stem, members]) => (members.length > 2 ? stem : members.join(', ')));
}

/** What the text is about, by its bold labels, by the first column of its tables, and by the names that it uses most. */
function labelsOf({ source, sections: [section], removed, kept }: Candidate): string[] {
  const statements = statementsIn(source.file, removed).filter((statement) => !kept.includes(statement));
  const isLabel = (label: string): boolean =>
    /\p{L}{2}/u.test(label) && label.length <= LONGEST_LABEL && label.split(' ').length <= 3;
  const labelled = statements.flatMap(({ kind, text, force }) => {
    const pattern =
      kind === 'row' ? /^\s*\|?([^|[\\]+)/ : /^[-*+\d.)\s]*?(?:\*\*([^*\n]+?)\*\*|(`[^`\n]+`)\s*[-–—:：])/;
    const [, bold, code] = kind === 'code' || force ? [] : (pattern.exec(text) ?? []);
    return plainTitle(bold ?? code ?? '').replace(/ \S*\\?\|.*|\s*\(.*/, '');
  });
  // A label that comes again and again is a field of each entry, such as "Problem".
  const labels = [...groupBy(labelled.filter(isLabel), (label) => label)]
    .filter(([label, uses]) => uses.length < 3 && !/^[a-z]+$/.test(label))
    .map(([label]) => label);
  const step = Math.ceil(labels.length / MOST_LABELS);
  const spread = labels.length >= 3 ? labels.filter((_, position) => position % step === 0) : [];
  const count =
    Math.min(MOST_LABELS * 2, 3 + Math.ceil((section.end - section.start) / BYTES_PER_TOPIC)) - spread.length;
  const names = statements.flatMap(({ kind, text }) =>
    [
      ...text.matchAll(kind === 'code' ? /(?<=^ {0,2}[├└]─+ )[\w.-]+\//gm : /(?<=`)[:\w][\w./:-]{3,}(?=(?:\(\))?`)/g),
    ].map(([name]) => name),
  );
  const isTree = statements.some(({ text }) => text.includes('├─'));
  const common = [
    ...groupBy(
      names.filter((name) => isLabel(name) && !labels.includes(name) && /[_./:-]|[a-z][A-Z]/.test(name)),
      (name) => name,
    ),
  ]
    // A name that comes once is an aside, and a top folder would call for the text on most tasks.
    .filter(
      ([name, uses]) => (isTree || uses.length > 1 || labels.length === 0) && (isTree || !/^[\w.-]+\/$/.test(name)),
    )
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, Math.max(count, 0))
    .map(([name]) => `\`${name}\``);
  return [...spread, ...common];
}

/** Without its subtitle. */
function brief(title: string): string {
  return title.replace(/(?<=\S)(?:\s*[(（].*| [—–-] .*|: .*)/, '');
}

/** What the text is called. A heading that could stand anywhere is qualified by the one above it. */
export function titleOf(candidate: Candidate): string {
  const { source, sections } = candidate;
  const context = brief(contextOf(candidate));
  const titles = headingsOf(sections);
  if (titles.length > MOST_TITLES) return [titles[0], titles.at(-1)].map((title) => brief(title ?? '')).join(' – ');
  if (titles.length > 1) return titles.map(brief).join(', ');
  const [title = labelsOf(candidate)[0]?.replaceAll('`', '') ?? stemOf(source.file.path)] = titles;
  return context && GENERIC.test(title) && context.toLowerCase() !== title.toLowerCase()
    ? `${context}: ${title}`
    : title;
}

/** The words that its file is named by. */
export function nameOf(candidate: Candidate): string {
  const { source, sections } = candidate;
  const titles = headingsOf(sections).map(brief);
  const context = brief(contextOf(candidate));
  const [title = titleOf(candidate)] = titles;
  if (titles.length < 2) return GENERIC.test(title) ? `${context} ${title}` : title;
  const parent = sectionsAround(source.file, sections[0].start).at(-2);
  if (context && parent && sections.length * 2 > childrenOf(source.file, parent).length) return context;
  const specific = titles.filter((one) => !GENERIC.test(one));
  const words = (count: number): string =>
    (specific.length > 0 ? specific : [context, title]).slice(0, count).join(' ');
  return [3, 2].map(words).find(({ length }) => length <= LONGEST_LABEL) ?? words(1);
}

/** What a model can match its task against: the title, and the concrete things under it. */
export function topicsOf(candidate: Candidate): string {
  const { source, sections, removed, kind } = candidate;
  const { file } = source;
  const [first] = sections;
  const isWide = /[\p{sc=Han}ぁ-ヿ]/u.test(first.title);
  const joined = (topics: readonly string[]): string => topics.join(isWide ? '、' : ', ');
  if (sections.length > 1) {
    const context = brief(contextOf(candidate));
    const headings = headingsOf(sections);
    const titles = joined(headings.map((title) => `"${title}"`));
    return context && (headings.some((title) => GENERIC.test(title)) || headings.length > 1)
      ? `${titles} (${context})`
      : titles;
  }
  const title = titleOf(candidate);
  const children = childrenOf(file, first).filter(({ start }) => start >= removed.start);
  const headings = headingsOf(children).filter((heading) => !GENERIC.test(heading));
  let room = MAP_SHARE * (removed.end - removed.start);
  const details =
    headings.length > 2 || (headings.length > 1 && children.every(({ start, end }) => end - start < BYTES_PER_TOPIC))
      ? headings
          .slice(0, MOST_HEADINGS)
          .filter((heading, position) => (room -= heading.length) > 0 || position < 4 || kind === 'index')
      : [...headings, ...labelsOf(candidate)].filter((label, position) => (room -= label.length) > 0 || position < 2);
  const others = uniqueBy([title, ...details], (topic) => topic.toLowerCase()).slice(1);
  return others.length > 0 ? `"${title}" (${joined(others)})` : `"${title}"`;
}
