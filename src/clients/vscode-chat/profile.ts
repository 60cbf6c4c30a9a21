import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { attempt } from '../../files/disk';
import { homeFolder, pathsOf, type Host } from '../../files/host';
import { ancestors, isInside } from '../../files/paths';
import type { ScanContext } from '../client';
import { readQuietly } from '../shared/settings';

/** Where the active profile keeps its files. */
export interface Profile {
  /** Absent for the default profile. */
  readonly name?: string;
  readonly settings: string;
  readonly prompts: string;
  readonly mcp: string;
  readonly models: string;
  readonly memories: string;
}

export function defaultProfileFolder(host: Host): string {
  const paths = pathsOf(host);
  if (host.platform === 'darwin') return paths.join(host.home, 'Library', 'Application Support', 'Code', 'User');
  if (host.platform === 'win32') return paths.join(homeFolder(host, 'APPDATA', 'AppData', 'Roaming'), 'Code', 'User');
  return paths.join(homeFolder(host, 'XDG_CONFIG_HOME', '.config'), 'Code', 'User');
}

/** No API names the active profile, but VS Code stores which one each workspace opens with. */
export function activeProfile(context: ScanContext): Profile {
  const { cwd, root, host, editor } = context;
  const user = editor?.profileFolder ?? defaultProfileFolder(host);
  const [storage] = readQuietly(context, [join(user, 'globalStorage', 'storage.json')], 'json');
  const workspaces = Object.entries(asObject(valueAt(storage?.value, ['profileAssociations', 'workspaces'])));
  const [, id] =
    workspaces.find(([uri]) => uri === editor?.workspace) ??
    ancestors(cwd, root).flatMap((folder) => workspaces.filter(([uri]) => isFolder(uri, folder)))[0] ??
    [];
  const profile = asArray(valueAt(storage?.value, ['userDataProfiles']))
    .map(asObject)
    .map(({ name, location, useDefaultFlags }) => ({
      name: asString(name),
      id: basename(asString(location) ?? asString(asObject(location).path) ?? ''),
      shared: asObject(useDefaultFlags),
    }))
    .find((stored) => stored.id === id);
  const pathOf = (part: string, name: string): string =>
    profile && profile.shared[part] !== true ? join(user, 'profiles', profile.id, name) : join(user, name);
  return {
    name: profile?.name,
    settings: pathOf('settings', 'settings.json'),
    prompts: pathOf('prompts', 'prompts'),
    mcp: pathOf('mcp', 'mcp.json'),
    models: pathOf('languageModels', 'chatLanguageModels.json'),
    memories: join(user, 'globalStorage', 'github.copilot-chat', 'memory-tool', 'memories'),
  };
}

function isFolder(uri: string, folder: string): boolean {
  // A workspace on another machine has no path.
  const path = attempt(() => fileURLToPath(uri));
  return path !== undefined && isInside(path, folder) && isInside(folder, path);
}
