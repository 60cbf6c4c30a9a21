import { join, resolve } from 'node:path';
import { groupBy } from '../../base/collections';
import { asObject, asString } from '../../base/values';
import { ancestors } from '../../files/paths';
import type { ServerDefinition } from '../../mcp/definition';
import { asPartOf } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import {
  addInactiveServer,
  addInvalidServer,
  launchOf,
  reportIgnoredSwitch,
  serverEntries,
  type ServerEntry,
} from '../shared/servers';
import { defineServer, shellVariables, type Connection } from '../shared/variables';
import { blocksServer } from './managed';
import type { Plugin } from './pluginParts';
import { LOCKED, type Settings } from './settings';

export const connection: Connection = {
  allowsNullInstructions: true,
  capabilities: { sampling: {}, elicitation: { form: {}, url: {} } },
  redirectUrl: 'http://127.0.0.1/',
};
const CONSEQUENCE = 'so none of its servers load';
const ROOT_VARIABLES = ['PLUGIN_ROOT', 'COPILOT_PLUGIN_ROOT', 'CLAUDE_PLUGIN_ROOT'];
const PLUGIN_ROOT = /^\$\{(COPILOT_|CLAUDE_)?PLUGIN_ROOT\}/;

interface Entry extends ServerEntry {
  readonly plugin?: Plugin;
}

export interface Server extends Entry {
  readonly definition: ServerDefinition;
}

/** The servers that Copilot would start, and the entries that a plugin's or a nearer one of the same name hides. */
export function activeServers(
  scan: Scan,
  settings: Settings,
  plugins: readonly Plugin[],
): { servers: Server[]; shadowed: Entry[] } {
  const { cwd, gitRoot = cwd } = scan.context;
  const entries: Entry[] = [
    ...plugins.toReversed().flatMap((plugin) => plugin.servers.map((entry) => ({ ...entry, plugin }))),
    ...ancestors(cwd, gitRoot).flatMap((folder) => projectEntries(scan, settings, folder)),
    ...serverEntries(scan.readJson(join(settings.home, 'mcp-config.json'), 'jsonc', CONSEQUENCE), ['mcpServers']),
  ];
  const byName = [...groupBy(entries, ({ name }) => name).values()];
  return {
    servers: byName.flatMap(
      ([winner]) => asPartOf(scan, winner.plugin?.id, () => activated(scan, settings, winner)) ?? [],
    ),
    shadowed: byName.flatMap((same) => same.slice(1)),
  };
}

/** `.github/mcp.json` is read only where there is no `.mcp.json`. Either may leave out the `mcpServers` key. */
function projectEntries(scan: Scan, settings: Settings, folder: string): ServerEntry[] {
  const [first, second] = [join(folder, '.mcp.json'), join(folder, '.github', 'mcp.json')];
  const [document] = settings.readJsonWithoutBom([scan.context.tree.kind(first) ? first : second], 'json', CONSEQUENCE);
  return serverEntries(document, 'mcpServers' in asObject(document?.value) ? ['mcpServers'] : []);
}

function activated(scan: Scan, settings: Settings, entry: Entry): Server | undefined {
  const { name, config, source, plugin } = entry;
  const { cwd, host } = scan.context;
  const folder = asString(config.cwd)?.replace(PLUGIN_ROOT, (written) => plugin?.folder ?? written);
  const launch = launchOf(config, resolve(plugin?.folder ?? cwd, folder ?? '.'));
  if (!launch) return void addInvalidServer(scan, entry, 'it needs a "command" or a "url"');
  if (config.disabled === true) return void addInactiveServer(scan, entry, 'Turned off with "disabled": true.');
  if (settings.list('disabledMcpServers').includes(name))
    return void addInactiveServer(scan, entry, 'Turned off in "disabledMcpServers".');
  if (!plugin && settings.locks('mcp')) return void addInactiveServer(scan, entry, LOCKED);
  reportIgnoredSwitch(scan, entry, ['enabled'], settings.disable('disabledMcpServers', name));
  const env = { ...host.env, ...(plugin && Object.fromEntries(ROOT_VARIABLES.map((key) => [key, plugin.folder]))) };
  const syntax = shellVariables(env, true);
  const definition = defineServer({ name, source, connection, config, inheritedEnv: env }, launch, syntax);
  if (blocksServer(settings.managed, name, definition.launch))
    return void addInactiveServer(scan, entry, "Blocked in your administrator's managed settings.");
  return { ...entry, definition };
}
