import { asStrings, type JsonObject } from '../../base/values';
import { matchesWildcard } from './servers';

export type Lockable = 'skills' | 'agents' | 'hooks' | 'mcp';

/** Whether an administrator's settings keep out the user's and the project's own things of this kind. */
export function isLocked({ strictPluginOnlyCustomization: locked }: JsonObject, kind: Lockable): boolean {
  return locked === true || asStrings(locked).includes(kind);
}

/** In an allow or deny list, a pattern without a path stands for every path. */
export function matchesAddress(pattern: string, address: string): boolean {
  return matchesWildcard(pattern, address) || (!/\/\/.*\//.test(pattern) && matchesWildcard(`${pattern}/*`, address));
}
