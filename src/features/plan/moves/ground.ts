import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import type { Lever } from '../../../clients/client';
import { Visibility } from '../../../files/visibility';
import { importsOf } from '../../../formats/links';
import { isGenerated } from '../../../formats/regions';
import { contains, restOfLine, startOfLine } from '../../../formats/text';
import type { Candidate } from './candidates';
import { canCreate, landsOnDemand, type Home } from './destinations';
import { moveLever, unimportLever, type ImportSite } from './levers';
import { textOf } from './sections';
import type { Source } from './sources';
import type { Agents } from '../../trial';

/** Where moves are made: the project's clients with the chosen one first, and those that must be able to follow. */
export interface Ground {
  readonly clients: Agents;
  readonly readers: readonly Analysis[];
  readonly visibility: Visibility;
}

export function groundOf({ host }: Session, clients: Agents, readers: readonly Analysis[] = clients): Ground {
  const [{ place }] = clients;
  return { clients, readers, visibility: new Visibility(place.tree, host, place.root) };
}

/** The moves for those of the candidates that the home can take. */
export function movesTo(
  ground: Ground,
  home: Home,
  candidates: readonly Candidate[],
  all: readonly Candidate[],
): Map<Candidate, Lever> {
  const { clients, visibility } = ground;
  const [analysis] = clients;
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
    const reserved = all.filter((other) => other.source === source).map(({ removed }) => removed);
    moves.set(candidate, moveLever(analysis, candidate, to, reserved));
  }
  return landsOnDemand(clients, [...moves.values()]) ? moves : new Map<Candidate, Lever>();
}

/** A pointer in the place of a whole file's only import, if that has a line to itself. */
export function unimportOf(
  ground: Ground,
  candidate: Candidate,
  [site, ...others]: readonly ImportSite[],
  all: readonly Candidate[],
): Lever | undefined {
  const { source, sections, kept, wish } = candidate;
  const { file, items } = source;
  const isWhole = wish.subject === source.name && sections[0].start === 0 && importsOf(file).length === 0;
  if (!site || others.length > 0 || !isWhole || kept.length > 0) return undefined;
  const from = site.importer.file;
  const line = textOf(from, restOfLine(from.text, startOfLine(from.text, site.start)));
  const mayMove = all.some((other) => other.source === site.importer && contains(other.removed, site));
  if (mayMove || line.trimEnd() !== textOf(from, site) || items.some(({ kind }) => kind !== 'import')) return undefined;
  // The pointer quotes the text in the file that imported it.
  const isKept = ground.visibility.isKept(file, from.path) && file.mode === from.mode;
  if (!isKept || isGenerated(from, site) || cutOff(ground, site.importer, file.path).length > 0) return undefined;
  return unimportLever(ground.clients[0], candidate, site);
}

/** The clients that get the source today and could not open `path`. */
export function cutOff({ readers }: Ground, { file }: Source, path: string): string[] {
  const gets = ({ items, place }: Analysis): boolean =>
    items.some(({ load, source }) => load !== 'never' && source && place.tree.realPath(source.path) === file.path);
  return readers.filter((reader) => !reader.setup.canRead(path) && gets(reader)).map(({ client }) => client.label);
}
