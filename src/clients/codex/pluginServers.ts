import { resolve } from 'node:path';
import { asString, asStringMap, asStrings, type JsonObject } from '../../base/values';
import type { ServerEntry } from '../shared/servers';
import type { Config } from './config';
import type { Plugin } from './plugins';

export interface Entry extends ServerEntry {
  readonly plugin?: Plugin;
}

/** A plugin's servers, under the switches that `config.toml` holds for them. `keys` are those of the switches. */
export function pluginServers(config: Config, plugin: Plugin): Entry[] {
  return plugin.servers.map((entry) => {
    const keys = ['plugins', plugin.id, 'mcp_servers', entry.name];
    return { ...entry, plugin, keys, config: { ...inPlace(plugin, entry.config), ...config.table(...keys) } };
  });
}

/** Only a plugin of the open standard has its folder filled in, and starts there unless it says otherwise. */
function inPlace({ folder, isPortable }: Plugin, server: JsonObject): JsonObject {
  const cwd = asString(server.cwd);
  if (!isPortable) return { ...server, cwd: cwd && resolve(folder, cwd) };
  const expand = (text: string): string => text.replaceAll('${PLUGIN_ROOT}', () => folder);
  const env = Object.entries(asStringMap(server.env)).map(([name, value]) => [name, expand(value)] as const);
  const command = asString(server.command);
  return {
    ...server,
    command: command?.startsWith('./') ? resolve(folder, command) : command,
    args: asStrings(server.args).map(expand),
    env: { ...Object.fromEntries(env), PLUGIN_ROOT: folder },
    cwd: resolve(folder, expand(cwd ?? '.')),
    http_headers: server.headers,
  };
}

/** Codex ends the description of each tool with a sentence that names its plugin. */
export function withOrigin(description: string | undefined, plugin: Plugin | undefined): string | undefined {
  if (!plugin) return description;
  const own = description?.trim().replace(/(?<=[^.!?])$/, '.');
  return `${own ? `${own} ` : ''}This tool is part of plugin \`${plugin.displayName}\`.`;
}
