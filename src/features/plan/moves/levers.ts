import { stringify } from 'yaml';
import type { Analysis } from '../../../analysis/analysis';
import { oneLine, plural, shortened } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { relativeSlashed } from '../../../files/paths';
import type { Edit } from '../../../formats/edits';
import type { Span } from '../../../formats/text';
import type { Candidate } from './candidates';
import type { Destination } from './destinations';
import { extract } from './extract';
import { rebased, relinked } from '../../../formats/links';
import { leverId } from './names';
import { filled, phrasesFor } from './phrases';
import { occasionOf, sectionsAround, textOf } from './sections';
import { subjectOf, type Source } from './sources';
import { statementsIn } from './statements';
import { titleOf, topicsOf } from './topics';

const LONGEST_OCCASION = 240;
const LONGEST_DESCRIPTION = 1000;

export interface Setting {
  readonly analysis: Analysis;
  /** What the levers may take out of the file. */
  readonly reserved: readonly Span[];
}

/** An import that has a line to itself. */
export interface ImportSite extends Span {
  readonly importer: Source;
}

/** In a skill, clients run a command that follows `!` and fill in these variables. */
export function readsTheSameAsSkill(candidate: Candidate): boolean {
  return !/(?<!\S)!`|```!|\$ARGUMENTS|\$\{CLAUDE_/.test(textOf(candidate.source.file, copiedBy(candidate)));
}

function copiedBy({ sections: [first], removed }: Candidate): Span {
  return { start: first.start, end: removed.end };
}

function triggerOf({ wish }: Candidate): string | undefined {
  const trigger = oneLine(wish?.trigger ?? '').trim();
  return trigger || undefined;
}

function pointerOf({ place }: Analysis, candidate: Candidate, to: string): string {
  // A path in code is no import for any client, and holds wherever the file is linked from.
  const path = `\`${relativeSlashed(place.cwd, to)}\``;
  // No client may take a word of the sentence for an import, or for the start of a comment.
  const trigger = triggerOf(candidate)?.replace(/(?<!\S)@\S*[^\s.,;:!?)]|<!--/g, '`$&`');
  if (trigger) return `${trigger} → ${path}`;
  return filled(phrasesFor(candidate.source.file, copiedBy(candidate)).pointer, topicsOf(candidate), path);
}

function descriptionOf(candidate: Candidate): string {
  const { source, sections } = candidate;
  const occasion = sections.length === 1 ? occasionOf(source.file, sections[0]) : undefined;
  const own =
    occasion && occasion.length <= LONGEST_OCCASION && !/[:：]$/.test(occasion)
      ? `${titleOf(candidate)}. ${occasion}`
      : filled(phrasesFor(source.file, copiedBy(candidate)).trigger, topicsOf(candidate).replace(/["`]/g, ''));
  return shortened(triggerOf(candidate) ?? own, LONGEST_DESCRIPTION);
}

function skillHeader(name: string, candidate: Candidate): string {
  return `---\n${stringify({ name, description: descriptionOf(candidate) }, { lineWidth: 0 })}---\n\n`;
}

/** A group's pointer needs a heading, or it would read as the end of the section before it. */
function headingOf(candidate: Candidate): string {
  const { source, sections } = candidate;
  const [{ start, level }] = sections;
  const above = sectionsAround(source.file, start - 1).at(-1);
  if (sections.length === 1 || (above && above.level < level)) return '';
  const titles = titleOf(candidate);
  // A chosen name says it better than the headings in a row, but it is in English.
  const name = /^\p{ASCII}+$/u.test(titles) ? candidate.wish?.name?.replaceAll('-', ' ') : undefined;
  return `${'#'.repeat(level)} ${name?.replace(/^./, (first) => first.toUpperCase()) ?? titles}\n\n`;
}

function summaryOf(candidate: Candidate, home: string): Pick<Lever, 'id' | 'title'> {
  const { source, sections, kind, isWholeFile } = candidate;
  const id = leverId(kind === 'index' ? 'map' : 'move', isWholeFile ? source.name : subjectOf(source, sections[0]));
  const what = `${sections.length > 1 ? `${plural(sections.length, 'section')}, ` : ''}"${titleOf(candidate)}"`;
  if (kind === 'index') return { id, title: `Turn ${isWholeFile ? '' : `${what} in `}${source.name} into a short map` };
  return {
    id,
    title: `Move ${isWholeFile ? 'the text of' : `${what}${sections.length > 1 ? ',' : ''} from`} ${source.name} to ${home}`,
  };
}

function ordersNote({ source, removed, kept }: Candidate): string {
  const staying = kept.filter(({ force }) => force === 'order').length;
  const leaving = statementsIn(source.file, removed).filter(({ force }) => force === 'order').length - staying;
  return (
    (staying > 0 ? ` ${plural(staying, 'standing order')} ${staying > 1 ? 'stay' : 'stays'} in place.` : '') +
    (leaving > 0 ? ` ${plural(leaving, 'standing order')} ${leaving > 1 ? 'go' : 'goes'} with the text.` : '')
  );
}

export function moveLever({ analysis, reserved }: Setting, candidate: Candidate, destination: Destination): Lever {
  const { source, removed, kept, kind } = candidate;
  const { path: to, skill, rule, owner } = destination;
  const name = analysis.setup.nameOf(to);
  const way = skill
    ? `loads the skill ${skill}`
    : `reads ${name}${rule ? ', or works on a file that it is about' : ''}`;
  const home = skill ? 'a skill' : rule ? 'a scoped rule' : owner ? 'the skill that it is about' : 'a linked file';
  const link: Edit[] = owner
    ? [{ type: 'append-text', path: owner, text: `${pointerOf(analysis, candidate, to)}\n` }]
    : [];
  return {
    ...summaryOf(candidate, home),
    trigger: descriptionOf(candidate),
    givesUp:
      (kind === 'index'
        ? `The agent has to open ${name} to find an entry.`
        : `The agent sees this text only once it ${way}.`) + ordersNote(candidate),
    edits: [
      ...extract({
        file: source.file,
        copied: copiedBy(candidate),
        removed,
        kept,
        to,
        frontMatter: skill ? skillHeader(skill, candidate) : rule,
        pointer: headingOf(candidate) + pointerOf(analysis, candidate, to),
        reserved,
      }),
      ...link,
    ],
  };
}

/** Puts a pointer in the place of an import. The imported file stays as it is. */
export function unimportLever(analysis: Analysis, candidate: Candidate, { importer, start, end }: ImportSite): Lever {
  const { source, sections, removed, kind } = candidate;
  const { file } = source;
  const from = importer.file.path;
  const introduction = relinked(file, { start: sections[0].bodyStart, end: removed.start }, (link) =>
    rebased(file, link, from),
  );
  const text = `${introduction.trim()}\n\n${pointerOf(analysis, candidate, file.path)}`.trimStart();
  return {
    ...summaryOf(candidate, ''),
    ...(kind !== 'index' && { title: `Link to ${source.name} instead of importing it` }),
    givesUp: `The agent has to open ${analysis.setup.nameOf(file.path)} to ${kind === 'index' ? 'find an entry' : 'see this text'}.`,
    edits: [{ type: 'replace', path: from, start, end, text }],
  };
}
