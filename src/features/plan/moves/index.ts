import { join, resolve } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import { groupBy, sum, unique } from '../../../base/collections';
import { listOf } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { Visibility } from '../../../files/visibility';
import { parseBlocks, sectionsOf } from '../../../formats/markdown';
import { isSourceFile } from '../../../formats/source/languages';
import { lineStartsOf, restOfLine, startOfLine, type Span } from '../../../formats/text';
import { clientsOfProject } from '../../trial';
import { repeatLevers } from '../repeats';
import { candidatesIn, wishedIn, type Candidate } from './candidates';
import { withDependents } from './dependents';
import { canCreate, homesOf, landsOnDemand, LINKED_FOLDERS, type Home } from './destinations';
import { moveLever, unimportLever, type ImportSite } from './levers';
import { contains, importsOf } from './links';
import { isGenerated, isSeparable, overlaps } from './regions';
import { holdsPointer } from './phrases';
import { scopeLever, wishedScopeLever } from './scope';
import { textOf } from './sections';
import { isForPeople, isUpfront, preloadedSources, sourceAt, subjectOf, type Source } from './sources';
import type { Wish } from './wish';

const LONG_GENERATED_TEXT = 4000;
const LONG_PROMPT_TOKENS = 500;

/** Where moves are made: the project's clients with the chosen one first, and those that must be able to follow. */
interface Ground {
  readonly clients: readonly Analysis[];
  readonly readers: readonly Analysis[];
  readonly visibility: Visibility;
}

function groundOf({ host }: Session, clients: readonly Analysis[], readers = clients): Ground {
  const [{ place }] = clients as [Analysis];
  return { clients, readers, visibility: new Visibility(place.tree, host, place.root) };
}

/**
 * The ways to load the project's own instructions on demand, and why some text stays. Any set of them can be applied
 * together. Text goes only where each of `readers` that gets it today can open it. In a file with wishes, only what they name moves.
 */
export function textLevers(
  session: Session,
  clients: readonly Analysis[],
  readers = clients,
  wishes: readonly Wish[] = [],
): { levers: Lever[]; notes: string[] } {
  const [analysis] = clients as [Analysis];
  const ground = groundOf(session, clients, readers);
  const preloaded = preloadedSources(analysis);
  const sources = preloaded.filter((source) => !isUpfront(analysis, source));
  const wishesFor = ({ name }: Source): Wish[] =>
    wishes.filter(({ subject }) => subject === name || subject.startsWith(`${name}#`));
  const scopeOf = (source: Source): Lever | undefined => {
    const wish = wishesFor(source).find(({ subject }) => subject === source.name);
    // A scope would take the lines that must stay along with the rest.
    if (wish?.stays || wish?.keep?.length) return undefined;
    // The author's own globs come before a model's.
    const own = scopeLever(analysis, source);
    return own && !own.optional ? own : ((wish && wishedScopeLever(analysis, source, wish)) ?? own);
  };
  const scopes = new Map(sources.map((source) => [source, scopeOf(source)]));
  const repeated = repeatLevers(clients).flatMap(({ edits }) => edits.filter((edit) => edit.type === 'replace'));
  const candidates = sources.flatMap((source) => {
    const scope = scopes.get(source);
    if (scope && !scope.optional) return [];
    const taken = repeated.filter(({ path }) => path === source.file.path);
    const own = wishesFor(source);
    if (isForPeople(source)) return (taken.length === 0 && wishedIn(analysis, source, wholeWish(source, own))) || [];
    return own.length > 0 ? allWishedIn(analysis, source, own, taken) : candidatesIn(analysis, source, taken);
  });
  const moves = new Map<Candidate, Lever>();
  for (const candidate of candidates) {
    const { file } = candidate.source;
    const site = onlyImportOf(analysis, candidate, preloaded, candidates);
    // The pointer quotes the text in the file that imported it.
    const isKept =
      site && ground.visibility.isKept(file, site.importer.file.path) && file.mode === site.importer.file.mode;
    if (!isKept || cutOff(ground, site.importer, file.path).length > 0) continue;
    // Whether every task needs a README is for its owner to say.
    const optional = isForPeople(candidate.source) && candidate.wish?.trigger === undefined;
    moves.set(candidate, { ...unimportLever(analysis, candidate, site), optional });
  }
  const cuttable = candidates.filter(({ source }) => !isForPeople(source));
  for (const home of Object.values(homesOf(clients)).flat()) {
    const waiting = cuttable.filter((candidate) => !moves.has(candidate));
    for (const [candidate, lever] of movesTo(ground, home, waiting, candidates)) moves.set(candidate, lever);
  }
  const checked = withDependents(analysis, ground.visibility);
  for (const [candidate, lever] of moves) moves.set(candidate, checked(candidate.source, lever));
  const inCode = analysis.items.filter(
    ({ kind, tokens, source }) =>
      kind === 'instruction' && (tokens ?? 0) >= LONG_PROMPT_TOKENS && source && isSourceFile(source.path),
  );
  const stuck = unique(cuttable.filter((candidate) => !moves.has(candidate)).map(({ source }) => source));
  return {
    levers: [...candidates.map((candidate) => moves.get(candidate)), ...scopes.values()].flatMap(
      (lever) => lever ?? [],
    ),
    notes: stuck
      .map((source) => {
        const labels = cutOff(ground, source, join(analysis.place.cwd, LINKED_FOLDERS[0] ?? '', 'any.md'));
        return labels.length > 0
          ? `${listOf(labels)} would have no way to read text that is moved out of ${source.name}.`
          : `No folder can take text from ${source.name}, load it on demand, and leave it as visible to git as it is now.`;
      })
      .concat(
        sources
          .filter(isMostlyGenerated)
          .map(
            ({ name }) =>
              `Most of ${name} is written by a tool or is one HTML element, so the plan leaves it whole. Shorten what it is made from.`,
          ),
        inCode.map(
          ({ name }) =>
            `${name} is code, which the plan never edits. Keep that prompt in a Markdown file to have its sections moved or mapped.`,
        ),
      ),
  };
}

function wholeWish({ name }: Source, wishes: readonly Wish[]): Wish {
  return { subject: name, keep: [], trigger: wishes.find(({ subject }) => subject === name)?.trigger };
}

function isMostlyGenerated({ file }: Source): boolean {
  const blocks = parseBlocks(file) ?? [];
  const fixed = sum(blocks.map((block) => (isSeparable(file, block) ? 0 : block.end - block.start)));
  return fixed >= LONG_GENERATED_TEXT && fixed > file.text.length / 2;
}

/** What the wishes for one file move. Of two that overlap the outer one wins, unless something in it is to stay. */
function allWishedIn(analysis: Analysis, source: Source, wishes: readonly Wish[], taken: readonly Span[]): Candidate[] {
  const { file } = source;
  const staying = new Set(wishes.filter(({ stays }) => stays).map(({ subject }) => subject));
  const fixed = sectionsOf(file)
    .filter((section) => staying.has(subjectOf(source, section)) || isUpfront(analysis, source, section))
    .map(({ start, bodyStart }) => ({ start, end: bodyStart }));
  const blocked = [...taken, ...fixed];
  return wishes
    .flatMap((wish) => (wish.stays ? [] : (wishedIn(analysis, source, wish) ?? [])))
    .sort((a, b) => a.sections[0].start - b.sections[0].start)
    .filter(({ sections: [first], removed }) => {
      const span = { start: first.start, end: removed.end };
      return (
        !holdsPointer(textOf(file, span)) && !blocked.some((other) => overlaps(other, span)) && blocked.push(span) > 0
      );
    });
}

/** The ways to move what the wish names, the best first. They are alternatives: apply one. */
export function wishLevers(session: Session, clients: readonly Analysis[], wish: Wish): Lever[] {
  const [analysis] = clients as [Analysis];
  const isNamed = ({ name }: Source): boolean => wish.subject === name || wish.subject.startsWith(`${name}#`);
  const path = resolve(analysis.setup.context.namedFrom, wish.subject.replace(/#[^#]*$/, ''));
  const source = preloadedSources(analysis).find(isNamed) ?? sourceAt(analysis, path);
  const candidate = source && wishedIn(analysis, source, wish);
  if (!candidate) return [];
  const ground = groundOf(session, clients);
  const firstOf = (homes: readonly Home[]): Lever[] => {
    for (const home of homes) {
      const moves = movesTo(ground, home, [candidate], []);
      if (moves.size > 0) return [...moves.values()];
    }
    return [];
  };
  const { own, linked } = homesOf(clients);
  return [...firstOf(own), ...firstOf(linked)].map((lever, position) =>
    position === 0 ? lever : { ...lever, id: lever.id.replace(/^move:/, 'link:') },
  );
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
  return wishLevers(session, await clientsOfProject(session, analysis), {
    ...wording,
    subject: subjectOf(source, section),
  });
}

/** The moves for those of the candidates that the home can take. */
function movesTo(
  ground: Ground,
  home: Home,
  candidates: readonly Candidate[],
  all: readonly Candidate[],
): Map<Candidate, Lever> {
  const { clients, visibility } = ground;
  const [analysis] = clients as [Analysis];
  const bySource = groupBy(all, ({ source }) => source);
  const moves = new Map<Candidate, Lever>();
  const places = candidates.flatMap((candidate) => {
    const to = home(candidate);
    return to && canCreate(analysis, to.path) && cutOff(ground, candidate.source, to.path).length === 0
      ? { candidate, to }
      : [];
  });
  visibility.lookUp(places.map(({ to }) => to.path));
  for (const { candidate, to } of places) {
    const { source } = candidate;
    if (!visibility.isKept(source.file, to.path)) continue;
    const setting = { analysis, reserved: bySource.get(source)?.map(({ removed }) => removed) ?? [] };
    moves.set(candidate, moveLever(setting, candidate, to));
  }
  return landsOnDemand(clients, [...moves.values()]) ? moves : new Map<Candidate, Lever>();
}

/** The clients that get the source today and could not open `path`. */
function cutOff({ readers }: Ground, { file }: Source, path: string): string[] {
  const gets = ({ items, place }: Analysis): boolean =>
    items.some(({ load, source }) => load !== 'never' && source && place.tree.realPath(source.path) === file.path);
  return readers.filter((reader) => !reader.setup.canRead(path) && gets(reader)).map(({ client }) => client.label);
}

/** The one import by which a file is loaded, where a pointer can take its place. */
function onlyImportOf(
  { place }: Analysis,
  { source, sections: [section], kept, isWholeFile }: Candidate,
  sources: readonly Source[],
  candidates: readonly Candidate[],
): ImportSite | undefined {
  const { file, items } = source;
  const isSelfContained = isWholeFile && section.start === 0 && kept.length === 0 && importsOf(file).length === 0;
  if (!isSelfContained || items.some(({ kind }) => kind !== 'import')) return undefined;
  const [site, ...others] = sources.flatMap((importer) =>
    importsOf(importer.file)
      .filter(({ target }) => place.tree.realPath(target) === file.path)
      .map(({ start, end }) => ({ importer, start, end })),
  );
  if (!site || others.length > 0 || isGenerated(site.importer.file, site)) return undefined;
  const { text } = site.importer.file;
  const line = textOf(site.importer.file, restOfLine(text, startOfLine(text, site.start)));
  const mayMove = candidates.some((other) => other.source === site.importer && contains(other.removed, site));
  return line.trimEnd() === textOf(site.importer.file, site) && !mayMove ? site : undefined;
}
