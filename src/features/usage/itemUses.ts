import { groupBy, sum } from '../../base/collections';
import type { LogFormat } from '../../clients/logs';
import { readIfPossible, type FileTree } from '../../files/tree';
import type { ItemKind, ScannedItem } from '../../report/item';
import { areCallsTo, areCallsToServer, type Calls } from './calls';
import type { ItemUse } from './usage';

export const DAY_MS = 24 * 60 * 60_000;
const ENOUGH_HISTORY = { conversations: 10, days: 3 } as const;
const USABLE_KINDS: readonly ItemKind[] = ['server', 'tool', 'skill', 'command', 'subagent'];

interface Activity {
  readonly calls: readonly Calls[];
  /** The turns of main conversations, each of which paid the rent. */
  readonly turns: number;
  /** When each main conversation started. */
  readonly starts: readonly number[];
}

export function itemUses(all: readonly ScannedItem[], activity: Activity, logs: LogFormat, tree: FileTree): ItemUse[] {
  const items = all.filter(({ kind, load }) => USABLE_KINDS.includes(kind) && load !== 'never');
  const toolsByServer = groupBy(all, ({ kind, server }) => kind === 'tool' && server);
  const servers = new Map(items.flatMap((item) => (item.kind === 'server' ? [[item.server ?? item.name, item]] : [])));
  return items.map((item) => {
    const server = item.server ?? item.name;
    const parts = [item, ...(item.kind === 'server' ? (toolsByServer.get(server) ?? []) : [])];
    const hasUnknownTools = item.kind === 'server' && parts.length === 1;
    const matching = activity.calls.filter((calls) =>
      hasUnknownTools ? areCallsToServer(calls, server) : parts.some((part) => areCallsTo(calls, part, logs)),
    );
    const uses = sum(matching.map(({ count }) => count));
    if (uses > 0) {
      const rent = sum(parts.map(({ tokens }) => tokens ?? 0)) * activity.turns;
      return { id: item.id, uses, ...(item.tokens !== null && { tokensPerUse: Math.round(rent / uses) }) };
    }
    const { source } = (item.server === undefined ? undefined : servers.get(item.server)) ?? item;
    const savedAt = source && !hasUnknownTools ? readIfPossible(tree, source.path)?.savedAt : undefined;
    const chances = savedAt === undefined ? [] : activity.starts.filter((start) => start > savedAt);
    const days = new Set(chances.map((start) => Math.floor(start / DAY_MS))).size;
    const isEnough = chances.length >= ENOUGH_HISTORY.conversations && days >= ENOUGH_HISTORY.days;
    return { id: item.id, uses, ...(isEnough && { neverUsedIn: chances.length }) };
  });
}
