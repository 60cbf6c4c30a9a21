import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Session } from '../../src/analysis/session';
import { asArray, asObject, asString } from '../../src/base/values';
import { storeMeasurement } from '../../src/mcp/cache';
import { catalogOfListing } from '../../src/mcp/catalog';
import type { ServerDefinition } from '../../src/mcp/definition';
import { ourAccount, type Account } from './compare';
import { FIXTURE_SERVER, type Workspace } from './workspace';

/** Our account under the estimate counter. It starts no client and no server. */
export function replay(client: string, workspace: Workspace): Promise<Account> {
  return ourAccount(client, workspace, { measure: storeCatalogs });
}

/** Puts what the fixture server would list into the cache. */
function storeCatalogs(session: Session, servers: readonly ServerDefinition[]): void {
  for (const server of servers) {
    const { launch } = server;
    if (launch.transport !== 'stdio' || launch.args[0] !== FIXTURE_SERVER || server.unresolved.length > 0) continue;
    const path = resolve(launch.cwd, launch.args[1] ?? '');
    if (!existsSync(path)) continue;
    const parsed: unknown = JSON.parse(readFileSync(path, 'utf8'));
    const { tools, prompts, instructions, resources, pageSize } = asObject(
      Array.isArray(parsed) ? { tools: parsed } : parsed,
    );
    const catalog = catalogOfListing({
      tools: asArray(tools),
      prompts: asArray(prompts),
      instructions: asString(instructions),
      firstPageSize: pageSize,
      hasResources: resources !== undefined,
      listsNoResource: Array.isArray(resources) && resources.length === 0,
      notes: [],
    });
    storeMeasurement(session.cacheFolder, server, { catalog, date: new Date().toISOString(), origin: 'server' });
  }
}
