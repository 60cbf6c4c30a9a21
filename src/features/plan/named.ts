import { resolve } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { InputError } from '../../base/errors';
import { formatCount, listOf, oneLine } from '../../base/wording';
import type { Client, Lever } from '../../clients/client';
import { generatedNote, generatorOf } from '../../formats/generators';
import { plainText, sectionsOf, slugOf, type Section } from '../../formats/markdown';
import { isGenerated, isSeparable } from '../../formats/regions';
import { lineStartsOf } from '../../formats/text';
import { didYouMean, nearestName } from '../../project/nearest';
import { clientsOfProject, type Agents } from '../trial';
import { wholeOf, wishedIn } from './moves/candidates';
import { homesOf } from './moves/destinations';
import { groundOf, movesTo } from './moves/ground';
import { leverId } from './moves/names';
import { bodyOf } from './moves/sections';
import { preloadedSources, sourceAt, subjectOf, type Source } from './moves/sources';
import type { Wish } from './moves/wish';

/** The user's own words for a move. */
export type Wording = Pick<Wish, 'name' | 'trigger'>;

interface Heading {
  readonly source: Source;
  readonly section: Section;
  readonly subject: string;
}

/** The limits of the Agent Skills format, less some room for a title in the description. */
const LONGEST_NAME = 64;
const LONGEST_TRIGGER = 800;

/** The alternative ways to move one section, the best first. `written` is a heading, `FILE#heading` or a step's id. */
export function namedMoves(clients: Agents, written: string, wording: Wording): Lever[] {
  const [analysis] = clients;
  const heading = headingNamed(analysis, written);
  const { path } = heading.source.file;
  const generator = generatorOf(analysis.place.tree, path);
  if (generator) throw new InputError(generatedNote(generator, path, analysis.setup.nameOf).slice(0, -1));
  if (/^\s*.* → `.*`.*\s*$/.test(heading.source.file.text.slice(heading.section.bodyStart, heading.section.end)))
    throw new InputError(`${heading.subject} has been moved already`);
  const { name, trigger } = checked(analysis.client, wording);
  const levers = wishLevers(clients, heading.source, { subject: heading.subject, name, trigger });
  if (levers.length === 0) throw new InputError(`${heading.subject} cannot be moved: ${obstacleTo(heading)}`);
  // A name that is in use gets a number.
  const hasName = ({ edits: [created] }: Lever): boolean =>
    new RegExp(`[\\\\/]${name ?? '.*'}(\\.|.SKILL\\.)md$`).test(created?.path ?? '');
  const named = levers.filter(hasName);
  if (named[0] !== levers[0]) throw new InputError(`the name "${name ?? ''}" is taken; choose another`);
  return named;
}

export function checked({ label, skillsFolder }: Client, { name, trigger }: Wording): Wording {
  const [pattern, letters] = skillsFolder
    ? [/^[a-z\d]+(-[a-z\d]+)*$/, 'the letters a to z']
    : [/^[\p{Ll}\p{Lo}\p{Lm}\p{M}\d]+(-[\p{Ll}\p{Lo}\p{Lm}\p{M}\d]+)*$/u, 'lower-case letters'];
  if (name !== undefined && (name.length > LONGEST_NAME || !pattern.test(name)))
    throw new InputError(
      `"${name}" is not a name for ${label}: use ${letters}, digits and single hyphens, ${LONGEST_NAME} at most`,
    );
  const sentence = trigger && oneLine(trigger).trim();
  if (sentence === '' || (sentence?.length ?? 0) > LONGEST_TRIGGER)
    throw new InputError(`say when the text is needed in 1 to ${formatCount(LONGEST_TRIGGER)} characters`);
  return { name, trigger: sentence };
}

function headingsOf(source: Source): Heading[] {
  return sectionsOf(source.file).map((section) => ({ source, section, subject: subjectOf(source, section) }));
}

function headingNamed(analysis: Analysis, written: string): Heading {
  const sources = preloadedSources(analysis);
  const all = sources.flatMap(headingsOf);
  const files = sources.map((source) => ({ source, section: wholeOf(source), subject: source.name }));
  const exact = [...all, ...files].find(({ subject }) =>
    [subject, leverId('move', subject), leverId('link', subject)].includes(written),
  );
  if (exact) return exact;
  const bare = written.replace(/^(move|link):(?=.*#)/, '');
  // A heading may hold a `#` of its own, as in "C# style".
  const [, file, rest = bare] = titled(all, bare, true).length > 0 ? [] : (/^([^#]+)#(.*)$/s.exec(bare) ?? []);
  const pool = file === undefined ? all : headingsOf(sourceNamed(analysis, sources, file));
  const exactly = titled(pool, rest, true);
  const [found, ...others] = exactly.length > 0 ? exactly : titled(pool, rest, false);
  if (found && others.length === 0) return found;
  if (found) {
    const subjects = [found, ...others].map(({ subject }) => subject);
    throw new InputError(`several sections are called "${rest}"; name one of ${listOf(subjects, 10)}`);
  }
  const titles = pool.map(({ section }) => plainText(section.title));
  const nearest =
    titles.find((title) => rest && title.toLowerCase().includes(rest.toLowerCase())) ?? nearestName(rest, titles);
  const where = file ?? `the files that ${analysis.client.label} gets on every turn`;
  throw new InputError(`there is no section "${rest}" in ${where}.${didYouMean(nearest)}`);
}

function titled(headings: readonly Heading[], written: string, isExact: boolean): Heading[] {
  const title = written.replace(/^#+\s*/, '').trim();
  const slug = slugOf(title);
  return headings.filter(({ section, subject }) =>
    isExact
      ? plainText(section.title).toLowerCase() === plainText(title).toLowerCase()
      : slug !== '' && (slugOf(section.title) === slug || subject.endsWith(`#${slug}`)),
  );
}

function sourceNamed(analysis: Analysis, sources: readonly Source[], file: string): Source {
  const { path } = sourceAt(analysis, resolve(analysis.setup.context.namedFrom, file))?.file ?? {};
  const source = sources.find((one) => one.file.path === path);
  if (source) return source;
  const names = sources.map(({ name }) => name);
  const nearest = path === undefined ? nearestName(file, names) : undefined;
  throw new InputError(
    `${file} is not one of the project's files that ${analysis.client.label} gets on every turn.${didYouMean(nearest)}`,
  );
}

function obstacleTo({ source: { file }, section }: Heading): string {
  const body = bodyOf(file, section);
  if (!body) return 'it is empty';
  if (isGenerated(file, body)) return 'a tool generates it, and would write it back';
  if (!isSeparable(file, body)) return 'that would cut through an HTML element, a comment or a footnote';
  return 'no folder can take it where each agent can read it on demand and git sees it as now';
}

/** The ways to move what the wish names, the best first. They are alternatives: apply one. */
function wishLevers(clients: Agents, source: Source, wish: Wish): Lever[] {
  const candidate = wishedIn(clients[0], source, wish);
  if (!candidate) return [];
  const ground = groundOf(clients);
  const [own, linked] = homesOf(clients).map((homes) => {
    for (const home of homes) {
      const lever = movesTo(ground, home, [candidate], []).get(candidate);
      if (lever) return lever;
    }
    return undefined;
  });
  if (own && linked) return [own, { ...linked, id: leverId('link', wish.subject), kind: 'link' }];
  return [own ?? linked ?? []].flat();
}

/** The ways to move the section whose heading is on `line`, counted from 1. They are alternatives: apply one. */
export async function headingLevers(
  session: Session,
  analysis: Analysis,
  path: string,
  line: number,
  wording: Pick<Wish, 'name' | 'trigger'> = {},
): Promise<Lever[]> {
  const source = sourceAt(analysis, path);
  if (!source) return [];
  const offset = lineStartsOf(source.file.text)[line - 1] ?? -1;
  const section = sectionsOf(source.file).find(({ start, bodyStart }) => start <= offset && offset < bodyStart);
  if (!section) return [];
  const wish = { ...wording, subject: subjectOf(source, section) };
  return wishLevers(await clientsOfProject(session, analysis), source, wish);
}
