import { stringify } from 'yaml';
import type { Analysis } from '../../../analysis/analysis';
import { listOf, shortened } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { relativeSlashed } from '../../../files/paths';
import type { Span } from '../../../formats/text';
import type { Candidate } from './candidates';
import type { Destination } from './destinations';
import { extract } from './extract';
import { contains, hrefTo, importsOf, rebased, relinked } from './links';
import { leverId, quotable } from './names';
import { holdsStandingOrder, occasionOf, textOf } from './sections';
import { subjectOf, type Source } from './sources';

const LONGEST_TITLE = 120;
const LONGEST_OCCASION = 240;

export interface Setting {
  readonly analysis: Analysis;
  /** What the levers may take out of the file. */
  readonly reserved: readonly Span[];
}

/** An import that has a line to itself. */
export interface ImportSite extends Span {
  readonly importer: Source;
}

/** A path in code is no import for any client. Models resolve it from the working folder, and people from the file. */
function mention({ place }: Analysis, from: string, target: string): string {
  const [path, href] = [relativeSlashed(place.cwd, target), hrefTo(from, target)];
  return path === href ? `\`${path}\`` : `[\`${path}\`](${href})`;
}

export function titleOf({ section }: Candidate): string {
  return shortened(quotable(section.title), LONGEST_TITLE).replace(/[.:]$/, '');
}

function lostImports({ place }: Analysis, { source, removed }: Candidate): string {
  const written = importsOf(source.file)
    .filter((one) => contains(removed, one))
    .filter((one) => place.tree.kind(one.target) === 'file' || textOf(source.file, one).startsWith('@~/'))
    .map((one) => textOf(source.file, one));
  return written.length === 0 ? '' : ` What it imports (${listOf(written)}) is not sent any more.`;
}

/** In a skill, clients run a command that follows `!` and fill in these variables. */
export function readsTheSameAsSkill({ source, section }: Candidate): boolean {
  return !/(?<!\S)!`|```!|\$ARGUMENTS|\$\{CLAUDE_/.test(textOf(source.file, section));
}

function skillHeader(name: string, candidate: Candidate): string {
  const [title, occasion] = [titleOf(candidate), occasionOf(candidate.source.file, candidate.section)];
  const description =
    occasion && occasion.length <= LONGEST_OCCASION && !occasion.endsWith(':')
      ? `${title}. ${occasion}`
      : `This project's instructions on "${title}". Use when a task involves that, before starting on it.`;
  return `---\n${stringify({ name, description }, { lineWidth: 0 })}---\n\n`;
}

export function moveLever(
  { analysis, reserved }: Setting,
  candidate: Candidate,
  { path: to, skill }: Destination,
): Lever {
  const { source, section, removed } = candidate;
  const title = titleOf(candidate);
  const optional = holdsStandingOrder(source.file, section);
  return {
    optional,
    id: leverId('move', subjectOf(source, section)),
    title: `Move "${title}" from ${source.name} to ${skill ? 'a skill' : 'a linked file'}`,
    givesUp: `The agent sees this text only once it ${skill ? `loads the skill ${skill}` : `reads ${analysis.setup.nameOf(to)}`}.${optional ? ' It holds an order that may be meant for every task.' : ''}${lostImports(analysis, candidate)}`,
    edits: extract({
      file: source.file,
      copied: { start: section.start, end: removed.end },
      removed,
      to,
      frontMatter: skill && skillHeader(skill, candidate),
      pointer: `Read ${mention(analysis, source.file.path, to)} first when a task involves "${title}".`,
      reserved,
    }),
  };
}

/** Leaves a map of an index. With `site` the map replaces the import, and the index stays as it is. */
export function mapLever({ analysis, reserved }: Setting, candidate: Candidate, to: string, site?: ImportSite): Lever {
  const { source, section, removed, index, isWholeFile } = candidate;
  const { file } = source;
  const from = site?.importer.file.path ?? file.path;
  const pointer = `To look up an entry of "${titleOf(candidate)}", read or search ${mention(analysis, from, to)}: ${index?.summary ?? ''}`;
  const lever = {
    id: leverId('map', isWholeFile ? source.name : subjectOf(source, section)),
    title: `Turn ${isWholeFile ? source.name : `"${titleOf(candidate)}" in ${source.name}`} into a short map`,
    givesUp: `The agent has to open ${analysis.setup.nameOf(to)} to find an entry.${lostImports(analysis, candidate)}`,
  };
  if (!site) {
    const copied = { start: section.start, end: removed.end };
    return { ...lever, edits: extract({ file, copied, removed, to, pointer, reserved }) };
  }
  const introduction = relinked(file, { start: section.bodyStart, end: removed.start }, (link) =>
    rebased(file, link, from),
  );
  const text = `${introduction.trim()}\n\n${pointer}`.trimStart();
  return { ...lever, edits: [{ type: 'replace', path: from, start: site.start, end: site.end, text }] };
}
