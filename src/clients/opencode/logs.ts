import { statSync } from 'node:fs';
import { asNumber, asObject, asString, valueAt, type JsonObject } from '../../base/values';
import { attempt } from '../../files/disk';
import { pathsOf } from '../../files/host';
import { isInside } from '../../files/paths';
import type { Place } from '../client';
import type { LogEvent, LogFormat, StoredConversation } from '../logs';
import { turnOf } from '../shared/logRecords';
import { dataFolder } from './config';
import { readDatabase, type Database } from './sqlite/database';

interface Session {
  readonly about: LogEvent;
  readonly created: number;
}

const ENTRY_COLUMNS = ['id', 'session_id', 'time_created', 'time_updated', 'data'] as const;
type TimedEvent = { readonly time: number; readonly event: LogEvent };

/** Rows are in the order of writing, but an import or a changed clock puts a few older ones in between. */
const OLDER_ROWS_TO_PASS = 2_000;
/** The tools that stand for something else, with the argument that names it. */
const INVOKERS = new Map<string, { readonly kind: 'skill' | 'subagent'; readonly argument: string }>([
  ['skill', { kind: 'skill', argument: 'name' }],
  ['task', { kind: 'subagent', argument: 'subagent_type' }],
]);

export const openCodeLogs: LogFormat = {
  outputCap: 'Lower tool_output.max_bytes or tool_output.max_lines in opencode.json.',
  databases,
  async conversations(path: string, place: Place, since: number): Promise<readonly StoredConversation[]> {
    if (!statSync(path, { throwIfNoEntry: false })?.size) return [];
    return readDatabase(path, async (database) => {
      const sessions = await sessionsOf(database, place, since);
      if (sessions.size === 0) return [];
      const messages = await eventsOf(database, 'message', sessions, messageEvents);
      const parts = await eventsOf(database, 'part', sessions, partEvents);
      return [...sessions].map(([id, { about }]) => {
        const timed = [...(messages.get(id) ?? []), ...(parts.get(id) ?? [])].sort((a, b) => a.time - b.time);
        return { id, events: [about, ...timed.map(({ event }) => event)] };
      });
    });
  },
};

/** A build of another release channel, such as Nix's, has a database of its own, and any of them may be in use. */
function databases({ host, tree }: Place): string[] {
  const paths = pathsOf(host);
  const folder = dataFolder(host);
  const names = host.env.OPENCODE_DB
    ? [host.env.OPENCODE_DB]
    : tree.list(folder).filter((name) => /^opencode(-[\w.-]+)?\.db$/.test(name));
  return names.map((name) => paths.resolve(folder, name));
}

async function sessionsOf(database: Database, { host, root }: Place, since: number): Promise<Map<string, Session>> {
  const paths = pathsOf(host);
  const sessions = new Map<string, Session>();
  const columns = ['id', 'parent_id', 'directory', 'version', 'time_created', 'time_updated'] as const;
  // An old session can be resumed, so this small table is read whole.
  for await (const row of database.newestFirst('session', columns)) {
    const cwd = paths.normalize(asString(row('directory')) ?? '');
    if (!isInside(root, cwd, paths) || Number(row('time_updated')) < since) continue;
    const [version, isSubagent] = [asString(row('version')), Boolean(row('parent_id'))];
    sessions.set(String(row('id')), {
      about: { type: 'about', cwd, version, isSubagent },
      created: Number(row('time_created')),
    });
  }
  return sessions;
}

/** By session, oldest first. The content of other sessions' rows is never decoded. */
async function eventsOf(
  database: Database,
  table: string,
  sessions: ReadonlyMap<string, Session>,
  read: (data: JsonObject, id: string, time: number) => LogEvent[],
): Promise<Map<string, TimedEvent[]>> {
  const earliest = [...sessions.values()].reduce((least, { created }) => Math.min(least, created), Infinity);
  const found = new Map([...sessions.keys()].map((id): [string, TimedEvent[]] => [id, []]));
  let olderRows = 0;
  for await (const row of database.newestFirst(table, ENTRY_COLUMNS)) {
    const events = found.get(String(row('session_id')));
    olderRows = !events && Number(row('time_updated')) < earliest ? olderRows + 1 : 0;
    if (olderRows > OLDER_ROWS_TO_PASS) break;
    if (!events) continue;
    const [time, data] = [Number(row('time_created')), asString(row('data')) ?? ''];
    for (const event of read(asObject(attempt((): unknown => JSON.parse(data))), String(row('id')), time).reverse())
      events.push({ time, event });
  }
  found.forEach((events) => events.reverse());
  return found;
}

function messageEvents(message: JsonObject, id: string, created: number): LogEvent[] {
  if (message.role !== 'assistant') return [];
  const time = asNumber(valueAt(message, ['time', 'completed'])) ?? created;
  // The reply that summarises for a compaction still had the old conversation as its input.
  if (message.summary === true) return message.finish && !message.error ? [{ type: 'reset', time }] : [];
  const { input, cache } = asObject(message.tokens);
  // A reply is stored with zeros until it ends.
  return turnOf([input, asObject(cache).read, asObject(cache).write], { id, time, model: asString(message.modelID) });
}

function partEvents(part: JsonObject, id: string, time: number): LogEvent[] {
  const name = asString(part.tool);
  if (part.type !== 'tool' || name === undefined) return [];
  const state = asObject(part.state);
  const events: LogEvent[] = [{ type: 'use', id, time, kind: 'tool', name }];
  const invoker = INVOKERS.get(name);
  const invoked = invoker && asString(valueAt(state, ['input', invoker.argument]));
  if (invoker && invoked) events.push({ type: 'use', time, kind: invoker.kind, name: invoked });
  const text = asString(state.output) ?? asString(state.error);
  return text === undefined ? events : [...events, { type: 'result', id, text }];
}
