import { join } from 'node:path';
import { unique } from '../../base/collections';
import { asString, asStrings, isObject, valueAt } from '../../base/values';
import { ancestors } from '../../files/paths';
import type { Edit } from '../../formats/edits';
import { locate } from '../../formats/text';
import type { ServerDefinition } from '../../mcp/definition';
import type { Scan } from '../shared/scan';
import {
  addInactiveServer,
  addInvalidServer,
  launchOf,
  LOSES_SERVERS,
  reportIgnoredSwitch,
  serverEntries,
  type ServerEntry,
} from '../shared/servers';
import { defineServer, shellVariables, type Connection } from '../shared/variables';
import { LOCKED } from './folders';
import { whyUnlisted } from './managed';
import { declared } from './manifest';
import { BUNDLE } from './pluginParts';
import type { Plugin } from './plugins';
import type { Settings } from './settings';

interface Declared extends ServerEntry {
  readonly origin: 'managed' | 'state' | 'project' | 'plugin';
  readonly plugin?: Plugin;
}

export interface EnabledServer {
  readonly entry: ServerEntry;
  readonly definition: ServerDefinition;
  readonly plugin?: string;
  readonly note?: string;
  readonly offSwitch?: readonly Edit[];
}

export const connection: Connection = {
  capabilities: { roots: { listChanged: true }, elicitation: { form: {}, url: {} } },
  redirectUrl: 'http://localhost/callback',
};
const MANAGED_FILE = 'managed-mcp.json';
export const ONLY_MANAGED = `With a ${MANAGED_FILE}, only the organisation's servers load.`;

/** The file shuts out all other servers, even if it is empty or broken. */
export function hasManagedServers(scan: Scan, settings: Settings): boolean {
  return scan.context.tree.kind(join(settings.managedFolder, MANAGED_FILE)) === 'file';
}

/** The servers that the client starts. The others are added to the scan, with the reason. */
export function enabledServers(
  scan: Scan,
  settings: Settings,
  plugins: readonly Plugin[],
): { servers: EnabledServer[]; addInactive(): void } {
  const servers: EnabledServer[] = [];
  const later: (() => void)[] = [];
  for (const entry of declaredServers(scan, settings, plugins)) {
    const winner = servers.find((server) => server.entry.name === entry.name);
    const off = winner
      ? `Shadowed by the server of the same name in ${scan.nameOf(winner.entry.source.path)}.`
      : offReason(scan, settings, entry);
    const server = off === undefined ? enable(scan, settings, entry) : undefined;
    if (server) servers.push(server);
    else if (off) later.push(() => addInactiveServer(scan, entry, off));
    else
      later.push(() => addInvalidServer(scan, entry, 'it needs a "command", or a "url" with a "type" of http or sse'));
  }
  return { servers, addInactive: () => later.forEach((add) => add()) };
}

/** Highest precedence first. */
function declaredServers(scan: Scan, settings: Settings, plugins: readonly Plugin[]): Declared[] {
  const from = (origin: Declared['origin'], entries: ServerEntry[]): Declared[] =>
    entries.map((entry) => ({ ...entry, origin }));
  const ofFile = (path: string): ServerEntry[] => {
    const document = scan.readJson(path, 'json', LOSES_SERVERS);
    // An empty file loses no server, so it must not fail a check.
    if (document && Object.keys(document.value ?? {}).length > 0 && !isObject(valueAt(document.value, ['mcpServers'])))
      scan.reportBroken(locate(document.file), 'gives Claude Code no servers: it has no "mcpServers" object');
    return serverEntries(document, ['mcpServers']);
  };
  const ofPlugin = (plugin: Plugin): Declared[] => {
    const { name, folder, manifest } = plugin;
    // The marketplace's entry gives servers only to a plugin without a manifest.
    const listed = declared(manifest ?? plugin.entry, 'mcpServers');
    const paths = ['.mcp.json', ...asStrings(listed.map(({ value }) => value)).filter((path) => !BUNDLE.test(path))];
    const entries = unique(paths.map((path) => join(folder, path)))
      .map((path) => scan.readJson(path, 'json', LOSES_SERVERS))
      .flatMap((document) => serverEntries(document, valueAt(document?.value, ['mcpServers']) ? ['mcpServers'] : []));
    return [...entries, ...listed.flatMap(({ document, keys }) => serverEntries(document, keys))].map((entry) => ({
      ...entry,
      name: `plugin:${name}:${entry.name}`,
      origin: 'plugin',
      plugin,
    }));
  };
  const provided = settings.managed
    .toReversed()
    .flatMap((document) => serverEntries(document, ['managedMcpServers']))
    .filter(({ config }) => asString(config.url)?.startsWith('https:') && !config.command);
  return [
    ...from('managed', [...ofFile(join(settings.managedFolder, MANAGED_FILE)), ...provided]),
    ...from('state', serverEntries(settings.state, [...settings.projectKeys, 'mcpServers'])),
    ...ancestors(scan.context.cwd).flatMap((folder) => from('project', ofFile(join(folder, '.mcp.json')))),
    ...from('state', serverEntries(settings.state, ['mcpServers'])),
    ...plugins.flatMap(ofPlugin),
  ];
}

function listsServer(settings: Settings, key: string, name: string): boolean {
  return [...settings.list(key), ...asStrings(settings.projectState(key))].includes(name);
}

function offReason(scan: Scan, settings: Settings, entry: Declared): string | undefined {
  const { name, origin } = entry;
  if (origin !== 'managed' && hasManagedServers(scan, settings)) return ONLY_MANAGED;
  if ((origin === 'state' || origin === 'project') && settings.locks('mcp')) return LOCKED;
  if (origin === 'project' && listsServer(settings, 'disabledMcpjsonServers', name))
    return 'Turned off in disabledMcpjsonServers.';
  if (asStrings(settings.projectState('disabledMcpServers')).includes(name))
    return 'Turned off for this project with /mcp.';
  return whyUnlisted(settings, entry, origin === 'managed');
}

function enable(scan: Scan, settings: Settings, entry: Declared): EnabledServer | undefined {
  const { name, config, origin, source, plugin } = entry;
  const { cwd, host } = scan.context;
  const written = launchOf({ ...config, type: config.type === 'streamable-http' ? 'http' : config.type }, cwd);
  if (!written || written.transport === 'http-or-sse' || (config.args !== undefined && !Array.isArray(config.args)))
    return undefined;
  // The settings' `env` comes from the workspace, so it must be part of what the user consents to.
  const launch =
    written.transport === 'stdio' ? { ...written, env: { ...settings.configuredEnv, ...written.env } } : written;
  const own = { CLAUDE_PROJECT_DIR: cwd, CLAUDECODE: '1', ...(plugin && { CLAUDE_PLUGIN_ROOT: plugin.folder }) };
  const identity = { name, source, connection, config, inheritedEnv: { ...host.env, ...own } };
  const definition = defineServer(identity, launch, shellVariables({ ...settings.env, ...own }));
  const [list, value] =
    origin === 'project' ? ['disabledMcpjsonServers', name] : ['deniedMcpServers', { serverName: name }];
  const offSwitch =
    origin === 'managed' ? undefined : settings.edit(scan.scopeOf(source.path), 'add-to-list', [list], value);
  reportIgnoredSwitch(scan, entry, ['disabled', 'enabled'], offSwitch);
  const isApproved =
    origin !== 'project' ||
    settings.value('enableAllProjectMcpServers') === true ||
    listsServer(settings, 'enabledMcpjsonServers', name);
  const note = isApproved ? undefined : 'Claude Code asks before it first starts this server.';
  return { entry, definition, plugin: plugin?.name, offSwitch, note };
}
