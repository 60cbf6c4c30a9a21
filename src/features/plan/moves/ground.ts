import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import { groupBy } from '../../../base/collections';
import type { Lever } from '../../../clients/client';
import { Visibility } from '../../../files/visibility';
import type { Candidate } from './candidates';
import { canCreate, landsOnDemand, type Home } from './destinations';
import { moveLever } from './levers';
import type { Source } from './sources';

/** Where moves are made: the project's clients with the chosen one first, and those that must be able to follow. */
export interface Ground {
  readonly clients: readonly Analysis[];
  readonly readers: readonly Analysis[];
  readonly visibility: Visibility;
}

export function groundOf({ host }: Session, clients: readonly Analysis[], readers = clients): Ground {
  const [{ place }] = clients as [Analysis];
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
export function cutOff({ readers }: Ground, { file }: Source, path: string): string[] {
  const gets = ({ items, place }: Analysis): boolean =>
    items.some(({ load, source }) => load !== 'never' && source && place.tree.realPath(source.path) === file.path);
  return readers.filter((reader) => !reader.setup.canRead(path) && gets(reader)).map(({ client }) => client.label);
}
