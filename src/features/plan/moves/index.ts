import { join } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import { groupBy, unique } from '../../../base/collections';
import { listOf } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { Visibility } from '../../../files/visibility';
import { sectionsOf } from '../../../formats/markdown';
import { isSourceFile } from '../../../formats/source/languages';
import { lineStartsOf, restOfLine, startOfLine } from '../../../formats/text';
import { clientsOfProject } from '../../trial';
import { candidatesIn, type Candidate } from './candidates';
import { canCreate, destinationsIn, landsOnDemand, LINKED_FOLDERS } from './destinations';
import { canExtract } from './extract';
import { mapLever, moveLever, readsTheSameAsSkill, titleOf, type ImportSite } from './levers';
import { contains, importsOf } from './links';
import { isGenerated } from './regions';
import { scopeLever } from './scope';
import { bodyOf, textOf } from './sections';
import { isUpfront, preloadedSources, sourceAt, type Source } from './sources';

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
 * together. Text goes only where each of `readers` that gets it today can open it.
 */
export function textLevers(
  session: Session,
  clients: readonly Analysis[],
  readers = clients,
): { levers: Lever[]; notes: string[] } {
  const [analysis] = clients as [Analysis];
  const ground = groundOf(session, clients, readers);
  const preloaded = preloadedSources(analysis);
  const sources = preloaded.filter((source) => !isUpfront(analysis, source));
  const scopes = new Map(sources.map((source) => [source, scopeLever(analysis, source)]));
  const candidates = sources.flatMap((source) => (scopes.get(source) ? [] : candidatesIn(analysis, source)));
  const moves = new Map<Candidate, Lever>();
  for (const candidate of candidates) {
    const { file } = candidate.source;
    const site = candidate.index && onlyImportOf(analysis, candidate, preloaded, candidates);
    // The map quotes the index in the file that imported it.
    const isKept =
      site && ground.visibility.isKept(file, site.importer.file.path) && file.mode === site.importer.file.mode;
    if (isKept && cutOff(ground, site.importer, file.path).length === 0)
      moves.set(candidate, mapLever({ analysis, reserved: [] }, candidate, file.path, site));
  }
  const { skillsFolder = [] } = analysis.client;
  for (const folder of [skillsFolder, LINKED_FOLDERS].flat()) {
    const waiting = candidates.filter((candidate) => !moves.has(candidate));
    for (const [candidate, lever] of movesTo(ground, folder, waiting, candidates)) moves.set(candidate, lever);
  }
  const inCode = analysis.items.filter(
    ({ kind, tokens, source }) =>
      kind === 'instruction' && (tokens ?? 0) >= LONG_PROMPT_TOKENS && source && isSourceFile(source.path),
  );
  const stuck = unique(candidates.filter((candidate) => !moves.has(candidate)).map(({ source }) => source));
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
        inCode.map(
          ({ name }) =>
            `${name} is code, which the plan never edits. Keep that prompt in a Markdown file to have its sections moved or mapped.`,
        ),
      ),
  };
}

/** The ways to move the section whose heading is on `line`, counted from 1. They are alternatives: apply one. */
export async function headingLevers(
  session: Session,
  analysis: Analysis,
  path: string,
  line: number,
): Promise<Lever[]> {
  const source = sourceAt(analysis, path);
  if (!source) return [];
  const offset = lineStartsOf(source.file.text)[line - 1] ?? -1;
  const section = sectionsOf(source.file).find(({ start, bodyStart }) => start <= offset && offset < bodyStart);
  const removed = section && bodyOf(source.file, section);
  if (!removed || !canExtract(source.file, removed)) return [];
  const ground = groundOf(session, await clientsOfProject(session, analysis));
  const firstOf = (folders: readonly string[]): Lever[] => {
    for (const folder of folders) {
      const moves = movesTo(ground, folder, [{ source, section, removed }], []);
      if (moves.size > 0) return [...moves.values()];
    }
    return [];
  };
  return [
    ...firstOf([analysis.client.skillsFolder ?? []].flat()),
    ...firstOf(LINKED_FOLDERS).map((lever) => ({ ...lever, id: lever.id.replace(/^move:/, 'link:') })),
  ];
}

/** The moves for those of the candidates that the folder can take. */
function movesTo(
  ground: Ground,
  folder: string,
  candidates: readonly Candidate[],
  all: readonly Candidate[],
): Map<Candidate, Lever> {
  const { clients, visibility } = ground;
  const [analysis] = clients as [Analysis];
  const destinationOf = destinationsIn(clients, folder);
  const bySource = groupBy(all, ({ source }) => source);
  const moves = new Map<Candidate, Lever>();
  const places = candidates
    .filter(
      (candidate) => folder !== analysis.client.skillsFolder || (!candidate.index && readsTheSameAsSkill(candidate)),
    )
    .map((candidate) => ({ candidate, to: destinationOf(titleOf(candidate)) }))
    .filter(
      ({ candidate, to }) => canCreate(analysis, to.path) && cutOff(ground, candidate.source, to.path).length === 0,
    );
  visibility.lookUp(places.map(({ to }) => to.path));
  for (const { candidate, to } of places) {
    const { source, index } = candidate;
    if (!visibility.isKept(source.file, to.path)) continue;
    const setting = { analysis, reserved: bySource.get(source)?.map(({ removed }) => removed) ?? [] };
    moves.set(candidate, index ? mapLever(setting, candidate, to.path) : moveLever(setting, candidate, to));
  }
  return landsOnDemand(clients, [...moves.values()]) ? moves : new Map<Candidate, Lever>();
}

/** The clients that get the source today and could not open `path`. */
function cutOff({ readers }: Ground, { file }: Source, path: string): string[] {
  const gets = ({ items, place }: Analysis): boolean =>
    items.some(({ load, source }) => load !== 'never' && source && place.tree.realPath(source.path) === file.path);
  return readers.filter((reader) => !reader.setup.canRead(path) && gets(reader)).map(({ client }) => client.label);
}

/** The one import by which an index is loaded, where a map can take its place. */
function onlyImportOf(
  { place }: Analysis,
  { source, section, isWholeFile }: Candidate,
  sources: readonly Source[],
  candidates: readonly Candidate[],
): ImportSite | undefined {
  const { file, items } = source;
  const isSelfContained = isWholeFile && section.start === 0 && importsOf(file).length === 0;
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
