import type { LogFormat } from '../../clients/logs';
import type { ScannedItem } from '../../report/item';
import type { Tally, Use } from './tally';

/** All the uses of one name. */
export interface Calls extends Pick<Use, 'kind' | 'name'> {
  count: number;
  /** The tokens of each result. */
  readonly results: number[];
}

export function callsOf(tallies: readonly Tally[], since: number): Calls[] {
  const byName = new Map<string, Calls>();
  // A forked conversation repeats its parent's records, with their ids and times.
  const counted = new Map<string, Use>();
  for (const { uses, results } of tallies) {
    for (const [key, use] of uses) {
      const { id, time, kind, name } = use;
      if (time < since) continue;
      if (typeof key === 'string') {
        if (counted.get(key)?.time === time && counted.get(key)?.name === name) continue;
        counted.set(key, use);
      }
      const calls = byName.get(`${kind}:${name}`) ?? { kind, name, count: 0, results: [] };
      byName.set(`${kind}:${name}`, calls);
      calls.count++;
      const tokens = id === undefined ? undefined : results.get(id);
      if (tokens !== undefined) calls.results.push(tokens);
    }
  }
  return [...byName.values()];
}

export function areCallsTo({ kind, name }: Calls, item: ScannedItem, format: LogFormat): boolean {
  if (kind !== (item.kind === 'command' ? 'skill' : item.kind)) return false;
  return name === (item.choice?.sentName ?? item.tool?.name ?? item.name) || format.isCallTo?.(name, item) === true;
}

/** For a server whose tools are not known: every client puts the server's name before the tool's. */
export function areCallsToServer({ kind, name }: Calls, server: string): boolean {
  const plain = (text: string): string => text.replace(/[^a-z\d]+/gi, '_');
  return kind === 'tool' && ['', 'mcp_'].some((prefix) => plain(name).startsWith(plain(`${prefix}${server}_`)));
}
