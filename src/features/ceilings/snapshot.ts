import { dirname, isAbsolute } from 'node:path';
import { unique, uniqueBy } from '../../base/collections';
import { requireInside } from '../../files/confinement';
import { InputError } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { clientsInUse } from '../../clients/registry';
import { overlayOf } from '../../files/overlay';
import { readIfPossible } from '../../files/tree';
import type { FileChange } from '../../files/write';
import { inLineEndsOf } from '../../formats/text';
import { readMeasurement } from '../../mcp/cache';
import { parseCatalog } from '../../mcp/catalog';
import type { ServerDefinition } from '../../mcp/definition';
import {
  definitionKey,
  entryOf,
  readSnapshot,
  snapshotText,
  withoutPrivatePaths,
  type CatalogSnapshot,
  type SnapshotEntry,
} from '../../mcp/snapshot';
import { serversOf, type Analysis } from '../../analysis/analysis';
import { ceilingOf, committedRequest, STAND_INS } from '../../analysis/committed';
import { requireOwnFiles } from '../../analysis/readable';
import type { Gated } from './gatedFigure';
import type { Session } from '../../analysis/session';
import { uncounted } from './uncounted';

export interface SnapshotPlan {
  readonly path: string;
  /** Empty when the file is up to date. */
  readonly changes: readonly FileChange[];
  readonly servers: readonly { readonly name: string; readonly tools: number }[];
  /** Servers whose catalog on this machine differs from the recorded one. */
  readonly changed: readonly string[];
  /** Servers without a catalog that are not listed as unmeasured. */
  readonly missing: readonly string[];
}

function identityOf(server: ServerDefinition): string {
  return `${server.name} ${definitionKey(server)}`;
}

function committedClients(session: Session, workspace: Gated): Promise<Analysis[]> {
  const { place, project, client } = workspace;
  const ids = unique([client, ...clientsInUse(place, project)].map(({ id }) => id));
  return Promise.all(
    ids.map((id) => session.analyse(committedRequest(workspace, id, { model: ceilingOf(project, id)?.model }))),
  );
}

/** The servers in the project's committed files, with this machine's variables where it starts them too. */
export async function projectServers(session: Session, workspace: Gated): Promise<ServerDefinition[]> {
  return sharedServers(session, await committedClients(session, workspace));
}

async function sharedServers(session: Session, clients: readonly Analysis[]): Promise<ServerDefinition[]> {
  const servers: ServerDefinition[] = [];
  for (const analysis of clients) {
    const wanted = serversOf(analysis, (item) => analysis.sharing.of(item) === 'shared');
    const found = new Map(wanted.map((server) => [identityOf(server), server]));
    const lacking = new Set(found.keys());
    // A personal file may replace a server or turn it off.
    for (const scope of ['all', 'project'] as const) {
      if (lacking.size === 0) break;
      for (const own of serversOf(await session.analyse({ ...analysis.request, scope, withoutCeiling: true })))
        if (lacking.delete(identityOf(own))) found.set(identityOf(own), own);
    }
    servers.push(...found.values());
  }
  return uniqueBy(servers, identityOf);
}

export function isExcused({ project }: Pick<Gated, 'project'>, name: string): boolean {
  return (project.settings.unmeasured ?? []).some(({ server }) => server === name);
}

export function snapshotOf({ place, project }: Gated): CatalogSnapshot {
  return readSnapshot(place.tree, dirname(project.path));
}

/** Brings the snapshot up to date from cached catalogs. It starts nothing. */
export async function planSnapshot(session: Session, workspace: Gated): Promise<SnapshotPlan> {
  const snapshot = snapshotOf(workspace);
  const { path } = snapshot;
  requireInside(workspace.place.tree, workspace.place.root, path);
  requireOwnFiles(workspace);
  const clients = await committedClients(session, workspace);
  const found = (await sharedServers(session, clients)).map((server) => {
    const recorded = entryOf(snapshot, server);
    // What an excused server lists may be personal.
    const cached = isExcused(workspace, server.name) ? undefined : cachedEntry(session, workspace, server);
    return { name: server.name, recorded, entry: latest(recorded, cached) };
  });
  const lacking = found.filter(({ entry }) => !entry).map(({ name }) => name);
  const entries = found.flatMap(({ entry }) => entry ?? []);
  const hasGaps = clients.some((analysis) => uncounted(analysis).length > 0);
  // These let `check` tell a changed server from a new one. A file that is broken for now may still name the others.
  const outdated = snapshot.servers.filter(
    (old) => (hasGaps || lacking.includes(old.name)) && !found.some(({ recorded }) => recorded === old),
  );
  const before = readIfPossible(workspace.place.tree, path)?.text;
  const after = inLineEndsOf(before ?? '', snapshotText([...entries, ...outdated]));
  if (Buffer.byteLength(after) > LIMITS.fileBytes)
    throw new InputError(`${path}: cannot be written: the catalogs are too large to read back`);
  return {
    path,
    changes: (before === undefined ? entries.length > 0 : before !== after) ? [{ path, before, after }] : [],
    servers: entries.map(({ name, catalog }) => ({ name, tools: catalog.tools.length })),
    changed: found.filter(({ recorded, entry }) => recorded && entry !== recorded).map(({ name }) => name),
    missing: unique(lacking.filter((name) => !isExcused(workspace, name))),
  };
}

/** The workspace as it will be once the snapshot is written. */
export function withSnapshot(workspace: Gated, { changes }: SnapshotPlan): Gated {
  const { request } = workspace;
  return { ...workspace, request: { ...request, overlay: overlayOf(changes, request.overlay) } };
}

/** An unchanged catalog keeps its date, and an old cache does not undo a teammate's newer entry. */
function latest(recorded?: SnapshotEntry, cached?: SnapshotEntry): SnapshotEntry | undefined {
  if (!recorded || !cached) return recorded ?? cached;
  const isSame = JSON.stringify(recorded.catalog) === JSON.stringify(cached.catalog);
  return isSame || Date.parse(recorded.date) > Date.parse(cached.date) ? recorded : cached;
}

/** The cache holds catalogs with their secrets already hidden. */
function cachedEntry(session: Session, workspace: Gated, server: ServerDefinition): SnapshotEntry | undefined {
  const disk = session.disk.view();
  const { catalog: cached, date } = readMeasurement(disk, session.cacheFolder, server);
  if (!cached || date === undefined) return undefined;
  const { home } = session.host;
  const catalog = parseCatalog(
    withoutPrivatePaths(cached, [
      [dirname(workspace.project.path), STAND_INS.root],
      [home, STAND_INS.home],
      [disk.realPath(home), STAND_INS.home],
      ...[workspace.place.root, workspace.request.folder, ...server.expandedValues]
        .filter((value) => isAbsolute(value))
        .map((folder) => [folder, STAND_INS.other] as const),
    ]),
  );
  return catalog && { name: server.name, definition: definitionKey(server), date, catalog };
}
