import { mapConcurrently, uniqueBy } from '../base/collections';
import { InputError } from '../base/errors';
import { readInputFile } from '../files/disk';
import { catalogOfFile, storeMeasurement } from '../mcp/cache';
import { consentKey } from '../mcp/consent';
import type { Measurement, ServerDefinition } from '../mcp/definition';
import type { MeasureOptions } from '../mcp/measure';
import type { Analysis } from './analysis';
import type { Session } from './session';

const CONCURRENT_SERVERS = 3;

export interface Measuring extends MeasureOptions {
  onMeasured?(server: ServerDefinition, measurement: Measurement): void;
}

/** Starts or contacts the servers, so the caller must have consent for each. */
export async function measureServers(
  session: Session,
  servers: readonly ServerDefinition[],
  options: Measuring,
): Promise<void> {
  if (servers.length === 0) return;
  const { measureServer } = await import('../mcp/measure');
  const distinct = uniqueBy(servers, (server) => JSON.stringify([consentKey(server), server.declared]));
  await mapConcurrently(distinct, CONCURRENT_SERVERS, async (server) => {
    const measurement = await measureServer(server, options);
    storeMeasurement(session.cacheFolder, server, measurement);
    options.onMeasured?.(server, measurement);
  });
}

/** Takes a server's catalog from a saved `tools/list` result. Gives the number of tools. */
export function importCatalog(session: Session, { scan, client }: Analysis, serverName: string, path: string): number {
  const servers = scan.servers.map(({ definition }) => definition);
  const server = servers.find(({ name }) => name === serverName);
  if (!server)
    throw new InputError(
      `${client.label} starts no server named "${serverName}" here; it starts ${servers.map(({ name }) => name).join(', ') || 'none'}`,
    );
  const catalog = catalogOfFile(readInputFile(path));
  storeMeasurement(session.cacheFolder, server, { catalog, date: new Date().toISOString(), origin: 'import' });
  return catalog.tools.length;
}
