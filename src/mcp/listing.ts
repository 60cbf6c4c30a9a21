import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolError, ProtocolErrorCode, type Client, type Transport } from '@modelcontextprotocol/client';
import * as v from 'valibot';
import { LIMITS } from '../base/limits';
import { asObject, asString, valueAt, type JsonObject } from '../base/values';
import { formatCount } from '../base/wording';
import { catalogOfListing } from './catalog';
import { LONGEST_TIMER_MS, type Deadline } from './deadline';
import type { Catalog } from './definition';

/** For the lists that a catalog can do without. */
const EXTRAS_MS = 5000;
const MOST_RELISTINGS = 10;
/** How long a server that says its tools may change must be silent, and how long if it has listed none so far. */
const QUIET_MS = 1000;
const QUIET_WITHOUT_TOOLS_MS = 5000;
const RAW_PAGE = 'context-rent/raw';

interface Listed {
  readonly entries: readonly unknown[];
  readonly firstPageSize?: number;
  readonly notes: readonly string[];
}

/** Asks only for lists. No tool is ever called. */
export async function listCatalog(client: Client, deadline: Deadline): Promise<Catalog> {
  if (client.transport) shieldListings(client.transport);
  const capabilities = client.getServerCapabilities() ?? {};
  const nothing: Listed = { entries: [], notes: [] };
  const hasChanged = watchTools(client, deadline);
  let tools = await deadline.race(listAll(client, 'tools', LONGEST_TIMER_MS)).catch((error: unknown) => {
    const hasNone = error instanceof ProtocolError && error.code === Number(ProtocolErrorCode.MethodNotFound);
    if (hasNone && !capabilities.tools) return nothing;
    throw error;
  });
  const prompts = capabilities.prompts
    ? await deadline
        .race(listAll(client, 'prompts', EXTRAS_MS))
        .catch((error: unknown) => ({ entries: [], notes: [`Prompts could not be listed (${causeOf(error)}).`] }))
    : nothing;
  const resources =
    capabilities.resources && (await deadline.race(pageOf(client, 'resources', EXTRAS_MS)).catch(() => undefined));
  for (let round = 0; await hasChanged(tools.entries.length > 0); round++) {
    const mayAsk = round < MOST_RELISTINGS;
    const again = mayAsk && (await deadline.race(listAll(client, 'tools', EXTRAS_MS)).catch(() => undefined));
    tools = again || { ...tools, notes: [...tools.notes, 'Its tools were still changing, so some may be missing.'] };
    if (!again) break;
  }
  return catalogOfListing({
    tools: tools.entries,
    firstPageSize: tools.firstPageSize,
    listsNoResource: Array.isArray(resources?.resources) && resources.resources.length === 0,
    prompts: prompts.entries,
    instructions: client.getInstructions(),
    hasResources: capabilities.resources !== undefined,
    notes: [...tools.notes, ...prompts.notes],
  });
}

/** Tells whether the tools have changed since it was last asked. Only a server that announced changes is waited for. */
function watchTools(client: Client, deadline: Deadline): (hasTools: boolean) => Promise<boolean> {
  let change = new AbortController();
  let quietSince = performance.now();
  client.setNotificationHandler('notifications/tools/list_changed', () => {
    quietSince = performance.now();
    change.abort();
  });
  return async (hasTools) => {
    const left = quietSince + (hasTools ? QUIET_MS : QUIET_WITHOUT_TOOLS_MS) - performance.now();
    const signal = AbortSignal.any([change.signal, deadline.signal]);
    // The list that is already there stands when time runs out.
    if (left > 0 && client.getServerCapabilities()?.tools?.listChanged)
      await sleep(left, undefined, { signal }).catch(() => undefined);
    const hasChanged = change.signal.aborted;
    change = new AbortController();
    return hasChanged;
  };
}

/** The server's own words stay out of a note, since they may quote its configuration. */
function causeOf(error: unknown): string {
  return error instanceof ProtocolError ? `error ${error.code}` : 'no usable answer';
}

/** The SDK rejects a whole page for one invalid schema, so it is shown an empty page that carries the real one. */
function shieldListings(transport: Transport): void {
  const deliver = transport.onmessage;
  const emptyPage = { resultType: 'complete', ttlMs: 0, cacheScope: 'private', tools: [], prompts: [], resources: [] };
  transport.onmessage = (message, extra): void =>
    deliver?.(
      'result' in message ? { ...message, result: { ...emptyPage, [RAW_PAGE]: message.result } } : message,
      extra,
    );
}

async function pageOf(client: Client, kind: string, timeout: number, cursor?: string): Promise<JsonObject> {
  const request = { method: `${kind}/list`, params: cursor === undefined ? {} : { cursor } };
  return asObject(valueAt(await client.request(request, v.unknown(), { timeout }), [RAW_PAGE]));
}

async function listAll(client: Client, kind: 'tools' | 'prompts', timeout: number): Promise<Listed> {
  const entries = new Map<unknown, unknown>();
  const cursors = new Set<string>();
  let cursor: string | undefined;
  let firstPageSize: number | undefined;
  while (cursors.size < LIMITS.pages) {
    const page = await pageOf(client, kind, timeout, cursor);
    const listed = page[kind];
    if (!Array.isArray(listed)) throw new Error(`The answer to ${kind}/list has no list of ${kind}`);
    for (const entry of listed) {
      const key = asString(asObject(entry).name) ?? entries.size;
      if (!entries.has(key)) entries.set(key, entry);
    }
    if (entries.size > LIMITS.tools) throw new Error(`The server lists more than ${formatCount(LIMITS.tools)} ${kind}`);
    cursor = asString(page.nextCursor);
    // An empty string is a cursor like any other. A server that means "the end" by it repeats itself, and that ends the loop.
    if (cursor === undefined || cursors.has(cursor)) {
      const notes = cursor ? [`The server repeated a cursor, so some ${kind} may be missing.`] : [];
      return { entries: [...entries.values()], firstPageSize, notes };
    }
    firstPageSize ??= entries.size;
    cursors.add(cursor);
  }
  throw new Error(`The list of ${kind} has more than ${formatCount(LIMITS.pages)} pages`);
}
