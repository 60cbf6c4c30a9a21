import { stringify } from 'yaml';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { oneLine, plural, shortened } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { relativeSlashed } from '../../../files/paths';
import { rebased, relinked } from '../../../formats/links';
import type { Span } from '../../../formats/text';
import { copiedBy, type Candidate } from './candidates';
import type { Destination } from './destinations';
import { extract } from './extract';
import { leverId, quotable, titleOf } from './names';
import { childrenOf, textOf } from './sections';
import type { Source } from './sources';

const LONGEST_TOPICS = { index: 1000, section: 300 };

/** An `@path` in the file that imports it. */
export interface ImportSite extends Span {
  readonly importer: Source;
}

/** The wish's sentence, or else the text's own headings, which are right in any language. */
function triggerOf(candidate: Candidate): string {
  const { source, sections, wish } = candidate;
  if (wish.trigger) return oneLine(wish.trigger).trim();
  const topics = unique(childrenOf(source.file, sections[0]).map(({ title }) => quotable(title))).join(', ');
  const longest = LONGEST_TOPICS[wish.indexStart === undefined ? 'section' : 'index'];
  return shortened(topics ? `${titleOf(candidate)}: ${topics}` : titleOf(candidate), longest);
}

function pointerOf({ place }: Analysis, candidate: Candidate, to: string): string {
  // No client may take a word of the sentence for an import, or for the start of a comment.
  const trigger = triggerOf(candidate).replace(/(?<!\S)@\S*[^\s.,;:!?)]|<!--/g, '`$&`');
  // A path in code is no import for any client, and holds wherever the file is linked from.
  return `${trigger} → \`${relativeSlashed(place.cwd, to)}\``;
}

/** `way` is what the agent must now do to see the text. */
function summaryOf({ counter }: Analysis, candidate: Candidate, home: string, way: string): Omit<Lever, 'edits'> {
  const { source, sections, wish, kept } = candidate;
  const group = sections.length > 1 ? `${plural(sections.length, 'section')}, ` : '';
  const what = wish.subject === source.name ? source.name : `${group}"${titleOf(candidate)}" in ${source.name}`;
  const isIndex = wish.indexStart !== undefined;
  const kind = isIndex ? 'map' : 'move';
  const optional = wish.isOffer && !isIndex;
  const tokens = counter.offline.text(textOf(source.file, copiedBy(candidate)));
  const staying = kept.filter(({ kind }) => kind !== 'heading' && kind !== 'table').length;
  return {
    id: leverId(kind, wish.subject),
    kind,
    subject: wish.subject,
    title: isIndex ? `Turn ${what} into a short map` : `Move ${what} to ${home}`,
    trigger: triggerOf(candidate),
    optional,
    givesUp:
      (optional ? `It has about ${plural(tokens, 'token')}. ` : '') +
      `The agent sees ${isIndex ? 'an entry' : 'this text'} only once it ${way}.` +
      (staying > 0 ? ` ${plural(staying, 'passage')} ${staying > 1 ? 'stay' : 'stays'} in place.` : ''),
  };
}

export function moveLever(analysis: Analysis, candidate: Candidate, to: Destination, reserved: readonly Span[]): Lever {
  const { sections } = candidate;
  const { path, skill, rule } = to;
  const way = skill
    ? `loads the skill ${skill}${candidate.wish.trigger ? '' : ', whose description is only headings until you say when to use it'}`
    : `reads ${analysis.setup.nameOf(path)}${rule ? ', or works on a file that it is about' : ''}`;
  const header = stringify({ name: skill, description: triggerOf(candidate) }, { lineWidth: 0 });
  // A group's pointer needs a heading, or it would read as the end of the section before it.
  const heading = sections.length > 1 ? `${'#'.repeat(sections[0].level)} ${titleOf(candidate)}\n\n` : '';
  const frontMatter = skill ? `---\n${header}---\n\n` : rule;
  const pointer = heading + pointerOf(analysis, candidate, path);
  return {
    ...summaryOf(analysis, candidate, skill ? 'a skill' : rule ? 'a scoped rule' : 'a linked file', way),
    edits: extract(analysis, candidate, { to: path, frontMatter, pointer }, reserved),
  };
}

/** Puts a pointer in the place of an import. The imported file stays as it is. */
export function unimportLever(analysis: Analysis, candidate: Candidate, { importer, start, end }: ImportSite): Lever {
  const { source, sections, removed, wish } = candidate;
  const { file } = source;
  const from = importer.file.path;
  const introduction = relinked(file, { start: sections[0].bodyStart, end: removed.start }, (link) =>
    rebased(file, link, from),
  );
  const text = `${introduction.trim()}\n\n${pointerOf(analysis, candidate, file.path)}`.trimStart();
  return {
    ...summaryOf(analysis, candidate, '', `reads ${analysis.setup.nameOf(file.path)}`),
    ...(wish.indexStart === undefined && { title: `Link to ${source.name} instead of importing it` }),
    edits: [{ type: 'replace', path: from, start, end, text }],
  };
}
