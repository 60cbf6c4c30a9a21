import os from 'node:os';
import path from 'node:path';
import { copyOf, type Environment } from './environment';
import { isInside } from './paths';

/** What the product knows of the machine. Nothing else reads `process.env` or the home folder. */
export interface Host {
  readonly home: string;
  readonly env: Environment;
  readonly platform: NodeJS.Platform;
}

const LOCATION_VARIABLE = /^(XDG_\w+_HOME|\w*APPDATA)$/;

export function currentHost(homeOverride?: string, agentVariables: readonly string[] = []): Host {
  const host = { home: os.homedir(), env: copyOf(process.env), platform: process.platform };
  return homeOverride === undefined ? host : withHome(host, path.resolve(homeOverride), agentVariables);
}

/** Replaces the home folder, and drops the system's and the agents' variables that would lead back into the old one. */
export function withHome(host: Host, home: string, agentVariables: readonly string[] = []): Host {
  const kept = Object.entries(host.env).filter(([name, value = '']) => {
    const isLocation = LOCATION_VARIABLE.test(name) || agentVariables.includes(name);
    if (!isLocation || isInside(home, value, pathsOf(host))) return true;
    return !name.startsWith('XDG_') && !isInside(host.home, value, pathsOf(host));
  });
  return {
    ...host,
    home,
    env: { ...Object.fromEntries(kept), HOME: home, ...(host.platform === 'win32' && { USERPROFILE: home }) },
  };
}

export function pathsOf(host: Host): path.PlatformPath {
  return host.platform === 'win32' ? path.win32 : path.posix;
}

/** For comparing names that hold a path. On Windows a terminal spells the drive `C:`, and VS Code spells it `c:`. */
export function caseless(host: Host, name: string): string {
  return host.platform === 'win32' ? name.toLowerCase() : name;
}

/** The folder that a variable names, else one below the home folder. An empty variable counts as unset. */
export function homeFolder(host: Host, variable: string, ...fallback: string[]): string {
  const named = host.env[variable];
  return named ? pathsOf(host).resolve(named) : pathsOf(host).join(host.home, ...fallback);
}

export function cacheFolder(host: Host): string {
  const parent =
    host.platform === 'win32'
      ? homeFolder(host, 'LOCALAPPDATA', 'AppData', 'Local')
      : homeFolder(host, 'XDG_CACHE_HOME', ...(host.platform === 'darwin' ? ['Library', 'Caches'] : ['.cache']));
  return pathsOf(host).join(parent, 'context-rent');
}

/** The folder in which an administrator puts an agent's managed files. A variable moves all such folders below another. */
export function systemFolder(host: Host, folders: Readonly<Record<'linux' | 'darwin' | 'win32', string>>): string {
  const folder = host.platform === 'win32' || host.platform === 'darwin' ? folders[host.platform] : folders.linux;
  const root = host.env.CONTEXT_RENT_SYSTEM_ROOT;
  return root ? pathsOf(host).join(root, folder.replace(/^\w:/, '')) : folder;
}
