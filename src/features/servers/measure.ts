import { groupBy, mapConcurrently, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { Disk, readInputFile } from '../../files/disk';
import { catalogOfFile, readMeasurement, storeMeasurement } from '../../mcp/cache';
import { consentKey } from '../../mcp/consent';
import type { Measurement, ServerDefinition } from '../../mcp/definition';
import { capabilitiesKey, launchKey } from '../../mcp/launchKey';
import type { MeasureOptions } from '../../mcp/measure';
import { serversOf, type Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';

const CONCURRENT_SERVERS = 3;

export interface Measuring extends MeasureOptions {
  onStarted?(server: ServerDefinition): void;
  onMeasured?(server: ServerDefinition, measurement: Measurement): void;
}

/** Servers that share this key are one and the same, and never run twice at once. */
export function measurementKey(server: ServerDefinition): string {
  return JSON.stringify([consentKey(server), server.declared]);
}

/** Starts or contacts the servers, so the caller must have consent for each. A cancelled one stores nothing. */
export async function measureServers(
  session: Session,
  servers: readonly ServerDefinition[],
  options: Measuring,
): Promise<void> {
  if (servers.length === 0) return;
  const { measureServer } = await import('../../mcp/measure');
  await mapConcurrently([...groupBy(servers, measurementKey).values()], CONCURRENT_SERVERS, async (same) => {
    for (const server of uniqueBy(same, capabilitiesKey)) {
      options.onStarted?.(server);
      const measurement = await measureServer(server, options);
      keep(session, server, measurement);
      options.onMeasured?.(server, measurement);
      if (measurement.failure) return;
    }
  });
}

/** A full disk must not cost the figures that were just measured. */
function keep({ cacheFolder, unstored }: Session, server: ServerDefinition, measurement: Measurement): void {
  const key = launchKey(server.declared);
  try {
    storeMeasurement(cacheFolder, server, measurement);
    unstored.delete(key);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const earlier = unstored.get(key) ?? readMeasurement(new Disk().view(), cacheFolder, server);
    unstored.set(key, measurement.catalog ? measurement : { ...earlier, ...measurement });
  }
}

/** Takes a server's catalog from a saved `tools/list` result. Gives the number of tools. */
export function importCatalog(session: Session, analysis: Analysis, serverName: string, path: string): number {
  const servers = serversOf(analysis);
  const server = servers.find(({ name }) => name === serverName);
  if (!server)
    throw new InputError(
      `${analysis.client.label} starts no server named "${serverName}" here; it starts ${servers.map(({ name }) => name).join(', ') || 'none'}`,
    );
  const catalog = catalogOfFile(readInputFile(path));
  storeMeasurement(session.cacheFolder, server, { catalog, date: new Date().toISOString(), origin: 'import' });
  session.unstored.delete(launchKey(server.declared));
  return catalog.tools.length;
}
