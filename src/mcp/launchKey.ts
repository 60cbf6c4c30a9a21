import { fingerprint } from '../base/hash';
import type { Launch, ServerDefinition } from './definition';

/** The same for launches that differ only in the order of their keys, or in whether SSE is a fallback. */
export function launchKey(launch: Launch): string {
  if (launch.transport === 'stdio') {
    return fingerprint(['stdio', launch.command, launch.args, sortedEntries(launch.env), launch.cwd]);
  }
  return fingerprint([launch.transport === 'sse' ? 'sse' : 'http', launch.url, sortedEntries(launch.headers)]);
}

/** The same for agents that a server cannot tell apart. */
export function capabilitiesKey({ capabilities = {} }: ServerDefinition): string {
  return fingerprint([capabilities]);
}

function sortedEntries(map: Readonly<Record<string, string>>): [string, string][] {
  return Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
}
