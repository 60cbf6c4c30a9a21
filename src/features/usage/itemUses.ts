import { groupBy, sum, unique } from '../../base/collections';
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

export function itemUses(
  all: readonly ScannedItem[],
  activity: Activity,
  format: LogFormat,
  tree: FileTree,
): ItemUse[] {
  const items = all.filter(({ kind, load }) => USABLE_KINDS.includes(kind) && load !== 'never');
  const toolsByServer = groupBy(
    all.filter(({ kind }) => kind === 'tool'),
    ({ server }) => server,
  );
  const servers = new Map(
    items.filter(({ kind }) => kind === 'server').map((item) => [item.server ?? item.name, item]),
  );
  return items.map((item) => {
    const tools = item.kind === 'server' ? (toolsByServer.get(item.server ?? item.name) ?? []) : [];
    const parts = [item, ...tools];
    const hasUnknownTools = item.kind === 'server' && tools.length === 0;
    const matching = activity.calls.filter((calls) =>
      hasUnknownTools
        ? areCallsToServer(calls, item.server ?? item.name)
        : parts.some((part) => areCallsTo(calls, part, format)),
    );
    const uses = sum(matching.map(({ count }) => count));
    if (uses > 0) {
      const rent = sum(parts.map(({ tokens }) => tokens ?? 0)) * activity.turns;
      return { id: item.id, uses, ...(item.tokens !== null && { tokensPerUse: Math.round(rent / uses) }) };
    }
    const { source } = (item.server === undefined ? undefined : servers.get(item.server)) ?? item;
    const savedAt = source && !hasUnknownTools ? readIfPossible(tree, source.path)?.savedAt : undefined;
    const chances = savedAt === undefined ? [] : activity.starts.filter((start) => start > savedAt);
    return { id: item.id, uses, ...(isEnoughHistory(chances) && { neverUsedIn: chances.length }) };
  });
}

function isEnoughHistory(starts: readonly number[]): boolean {
  if (starts.length < ENOUGH_HISTORY.conversations) return false;
  return unique(starts.map((start) => Math.floor(start / DAY_MS))).length >= ENOUGH_HISTORY.days;
}
