import { resolve } from 'node:path';
import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import type { Environment } from '../../files/environment';
import { mapSchema } from '../../formats/jsonSchema';
import type { ScannedItem } from '../../report/item';
import type { BuiltIn } from '../shared/builtIn';
import { asPartOf } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import {
  addInactiveServer,
  addInvalidServer,
  addResourceTools,
  addServer,
  launchOf,
  reportIgnoredSwitch,
  serverEntries,
  type AddedServer,
  type ServerEntry,
  type ToolFate,
} from '../shared/servers';
import { defineServer, type Connection } from '../shared/variables';
import type { Extension } from './extensions';
import { inheritedEnvironment, permittedEnvironment } from './serverEnvironment';
import { readState, type Settings } from './settings';
import type { ToolFilter } from './toolFilter';
import { WRAPPER } from './wrappers';

export const connection: Connection = {
  capabilities: { roots: { listChanged: true } },
  redirectUrl: 'http://localhost/oauth/callback',
};
const MAX_NAME_LENGTH = 63;
const KEPT_AT_EACH_END = 30;

type Entry = ServerEntry & { readonly variables?: Environment; readonly plugin?: string };

/** Gives the servers that send instructions. */
export function scanServers(
  scan: Scan,
  settings: Settings,
  extensions: readonly Extension[],
  filter: ToolFilter,
  builtIn: BuiltIn,
): ScannedItem[] {
  const added = declaredServers(scan, settings, extensions).flatMap(
    (entry) => asPartOf(scan, entry.plugin, () => scanServer(scan, settings, filter, entry)) ?? [],
  );
  const mayOffer = added.filter(({ catalog }) => !catalog?.listsNoResource);
  if (!filter.removes('read_mcp_resource')) addResourceTools(scan, builtIn.tokensOf('resources'), mayOffer);
  if (added.length > 0) scan.notes.push('Gemini CLI sends every tool in full.');
  return added.map(({ item }) => item).filter(({ text }) => text);
}

/** Among settings files a whole entry wins. It then adjusts an extension's server of the same name. */
function declaredServers(scan: Scan, settings: Settings, extensions: readonly Extension[]): Entry[] {
  const configured = settings.documents.toReversed().flatMap((document) => serverEntries(document, ['mcpServers']));
  const servers = new Map<string, Entry>();
  for (const { name: plugin, manifest, variables } of extensions.toReversed())
    for (const entry of serverEntries(manifest, ['mcpServers']))
      servers.set(entry.name, { ...entry, variables, plugin });
  for (const [name, [winner, ...losers]] of groupBy(configured, (entry) => entry.name)) {
    const base = servers.get(name);
    servers.set(name, {
      ...winner,
      ...(base && { variables: base.variables, plugin: base.plugin, config: adjusted(base.config, winner.config) }),
    });
    for (const { source } of losers) {
      const reason = `Replaced by the entry in ${scan.nameOf(winner.source.path)}.`;
      addInactiveServer(scan, { name: `${name} (replaced)`, source }, reason);
    }
  }
  return [...servers.values()];
}

function adjusted(base: JsonObject, override: JsonObject): JsonObject {
  const inBoth = asStrings(base.includeTools).filter((name) => asStrings(override.includeTools).includes(name));
  return {
    ...base,
    ...override,
    ...(base.includeTools !== undefined && override.includeTools !== undefined && { includeTools: inBoth }),
    excludeTools: [...asStrings(base.excludeTools), ...asStrings(override.excludeTools)],
    env: { ...asObject(base.env), ...asObject(override.env) },
  };
}

function whyOff(scan: Scan, settings: Settings, name: string): string | undefined {
  if (settings.union('mcp', 'excluded').includes(name)) return 'Listed in mcp.excluded.';
  const allowLists = settings.documents.map(({ value }) => asStrings(valueAt(value, ['mcp', 'allowed'])));
  if (allowLists.some((list) => list.length > 0 && !list.includes(name))) return 'Not listed in mcp.allowed.';
  const state = readState(scan.context, 'mcp-server-enablement.json');
  return valueAt(state, [name.toLowerCase().trim(), 'enabled']) === false ? 'Turned off with /mcp disable.' : undefined;
}

function scanServer(scan: Scan, settings: Settings, filter: ToolFilter, entry: Entry): AddedServer | undefined {
  const { name, source, config, variables } = entry;
  const { cwd, host } = scan.context;
  const reason = whyOff(scan, settings, name);
  if (reason) return void addInactiveServer(scan, entry, reason);
  const remote = config.httpUrl ? { type: 'http', url: config.httpUrl } : { type: config.type, url: config.url };
  const declared = launchOf(
    remote.url ? { ...remote, headers: config.headers } : { ...config, type: 'stdio' },
    asString(config.cwd) ?? cwd,
  );
  if (!declared) return void addInvalidServer(scan, entry, 'it needs a "command", a "url" or an "httpUrl"');
  const origin = { name, source, connection, config, inheritedEnv: inheritedEnvironment(host.env, settings) };
  const definition = defineServer(origin, declared, settings.variables(variables));
  const { launch } = definition;
  const started =
    launch.transport === 'stdio'
      ? { ...launch, cwd: resolve(cwd, launch.cwd), env: permittedEnvironment(launch.env) }
      : launch;
  const offSwitch = settings.edit('add-to-list', ['mcp', 'excluded'], name);
  reportIgnoredSwitch(scan, entry, ['disabled', 'enabled'], offSwitch);
  const server = { ...definition, launch: started };
  return addServer(scan, server, {
    offSwitch,
    ownText: ({ instructions: text }) =>
      text ? { text, tokens: WRAPPER.serverInstructions + scan.count(name) + scan.count(text) } : undefined,
    fateOf(tool, isOnFirstPage): ToolFate {
      if (!isOnFirstPage) return { dropped: 'Gemini CLI reads only the first page of a tool list.' };
      const sentName = sentNameOf(name, tool.name);
      const included = asStrings(config.includeTools ?? tool.name).map((listed) => listed.replace(/\(.*/, ''));
      if (!included.includes(tool.name)) return { dropped: 'Not listed in includeTools.' };
      if (asStrings(config.excludeTools).includes(tool.name)) return { dropped: 'Listed in excludeTools.' };
      if (filter.removes(sentName, name))
        return { dropped: 'Turned off under "tools" in the settings, or by a policy.' };
      return {
        sent: { name: sentName, description: tool.description, inputSchema: sentSchema(tool.inputSchema) },
        extraTokens: WRAPPER.waitParameter,
        offSwitch: settings.edit('add-to-list', ['tools', 'exclude'], sentName),
      };
    },
  });
}

function sentNameOf(server: string, tool: string): string {
  const name = `${server}_${tool}`.replace(/^(mcp_)?/, 'mcp_').replace(/[^\w.:-]/g, '_');
  return name.length > MAX_NAME_LENGTH ? `${name.slice(0, KEPT_AT_EACH_END)}...${name.slice(-KEPT_AT_EACH_END)}` : name;
}

/** A type that may be null is respelt, and every tool gains a parameter, whose description is counted by size. */
const sentSchema = memoByObject((schema: JsonObject): JsonObject => {
  const respelt = mapSchema(schema, (node) => {
    const types = asStrings(node.type);
    const [other] = types.filter((type) => type !== 'null');
    return types.length === 2 && types.includes('null') && other ? { ...node, type: other, nullable: true } : node;
  });
  const properties = { ...asObject(respelt.properties), wait_for_previous: { type: 'boolean', description: '' } };
  return { ...respelt, properties };
});
