import type { Analysis } from '../../../analysis/analysis';
import type { Lever } from '../../../clients/client';
import { Visibility } from '../../../files/visibility';
import { importsOf } from '../../../formats/links';
import { isGenerated } from '../../../formats/regions';
import { contains, restOfLine, startOfLine } from '../../../formats/text';
import type { Agents } from '../../trial';
import type { Candidate } from './candidates';
import { canCreate, landsOnDemand, type Home } from './destinations';
import { moveLever, unimportLever } from './levers';
import { textOf } from './sections';
import { isSentBy, preloadedSources, type Source } from './sources';

type Candidates = readonly Candidate[];

/** Where moves are made: the project's clients with the chosen one first, and those that must be able to follow. */
export interface Ground {
  readonly clients: Agents;
  readonly readers: readonly Analysis[];
  readonly visibility: Visibility;
}

export function groundOf(clients: Agents, readers: readonly Analysis[] = clients): Ground {
  const [{ place }] = clients;
  return { clients, readers, visibility: new Visibility(place.tree, place.host, place.root) };
}

/** The moves for those of the candidates that the home can take. */
export function movesTo(ground: Ground, home: Home, wanted: Candidates, all: Candidates): Map<Candidate, Lever> {
  const { clients, visibility } = ground;
  const places = wanted.flatMap((candidate) => {
    const to = home(candidate);
    const isOpen = to && canCreate(clients[0], to.path) && cutOff(ground, candidate.source, to.path).length === 0;
    return isOpen ? { candidate, to } : [];
  });
  visibility.lookUp(places.map(({ to }) => to.path));
  const moves = new Map<Candidate, Lever>();
  for (const { candidate, to } of places) {
    const reserved = all.filter(({ source }) => source === candidate.source).map(({ removed }) => removed);
    if (visibility.isKept(candidate.source.file, to.path))
      moves.set(candidate, moveLever(clients[0], candidate, to, reserved));
  }
  return landsOnDemand(clients, [...moves.values()]) ? moves : new Map<Candidate, Lever>();
}

/** A pointer in the place of a whole file's only import, if that has a line to itself. */
export function unimportOf(ground: Ground, candidate: Candidate, all: Candidates): Lever | undefined {
  const { source, sections, kept, wish } = candidate;
  const { file, items } = source;
  const isWhole = wish.subject === source.name && sections[0].start === 0 && importsOf(file).length === 0;
  if (!isWhole || kept.length > 0 || items.some(({ kind }) => kind !== 'import')) return undefined;
  const [analysis] = ground.clients;
  const [site, ...others] = preloadedSources(analysis)
    .flatMap((importer) => importsOf(importer.file).map((one) => ({ ...one, importer })))
    .filter(({ target }) => analysis.place.tree.realPath(target) === file.path);
  if (!site || others.length > 0) return undefined;
  const from = site.importer.file;
  const line = textOf(from, restOfLine(from.text, startOfLine(from.text, site.start)));
  const mayMove = all.some((other) => other.source.file.path === from.path && contains(other.removed, site));
  if (mayMove || line.trimEnd() !== textOf(from, site)) return undefined;
  // The pointer quotes the text in the file that imported it.
  const isKept = ground.visibility.isKept(file, from.path) && file.mode === from.mode;
  if (!isKept || isGenerated(from, site) || cutOff(ground, site.importer, file.path).length > 0) return undefined;
  return unimportLever(analysis, candidate, site);
}

/** The clients that get the source today and could not open `path`. */
export function cutOff({ readers }: Ground, source: Source, path: string): string[] {
  return readers.filter((one) => !one.setup.canRead(path) && isSentBy(one, source)).map(({ client }) => client.label);
}
