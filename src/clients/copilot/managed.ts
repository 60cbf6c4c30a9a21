import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { asArray, asObject, asString, asStrings, type JsonObject } from '../../base/values';
import { systemFolder, type Host } from '../../files/host';
import type { Launch } from '../../mcp/definition';
import { matchesAddress } from '../shared/managed';

const SETTINGS = {
  linux: '/etc/github-copilot',
  darwin: '/Library/Application Support/GitHubCopilot',
  win32: 'C:\\Program Files\\GitHubCopilot',
};
const HOOKS = { linux: SETTINGS.linux, darwin: SETTINGS.linux, win32: 'C:\\ProgramData\\GitHub\\Copilot' };

export function managedSettingsPath(host: Host): string {
  return join(systemFolder(host, SETTINGS), 'managed-settings.json');
}

export function managedHooksFolder(host: Host): string {
  return join(systemFolder(host, HOOKS), 'policy.d');
}

/** A name counts on the allow-list only where no entry of it is for the server's transport. */
export function blocksServer(managed: JsonObject, name: string, launch: Launch): boolean {
  const matches = ({ serverCommand, serverUrl }: JsonObject): boolean =>
    launch.transport === 'stdio'
      ? isDeepStrictEqual(asStrings(serverCommand), [launch.command, ...launch.args])
      : matchesAddress(asString(serverUrl) ?? '', launch.url);
  const [allowed, denied] = [managed.allowedMcpServers, asArray(managed.deniedMcpServers).map(asObject)];
  if (denied.some((rule) => rule.serverName === name || matches(rule))) return true;
  if (!Array.isArray(allowed)) return false;
  const rules = allowed.map(asObject);
  const isByName = !rules.some((rule) => (launch.transport === 'stdio' ? rule.serverCommand : rule.serverUrl));
  return !rules.some((rule) => (isByName ? rule.serverName === name : matches(rule)));
}
