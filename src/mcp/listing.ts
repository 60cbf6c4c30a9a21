import { ProtocolError, ProtocolErrorCode, type Client, type Transport } from '@modelcontextprotocol/client';
import * as v from 'valibot';
import { LIMITS } from '../base/limits';
import { asObject, asString, valueAt, type JsonObject } from '../base/values';
import { formatCount } from '../base/wording';
import { catalogOfListing } from './catalog';
import { LONGEST_TIMER_MS, type Deadline } from './deadline';
import type { Catalog } from './definition';
import { ToolChanges } from './toolChanges';

/** For the lists that a catalog can do without. */
const EXTRAS_MS = 5000;
const MOST_RELISTINGS = 10;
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
  const changes = new ToolChanges(client, deadline);
  const firstTools = await deadline.race(listAll(client, 'tools', LONGEST_TIMER_MS)).catch((error: unknown) => {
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
  const tools = await settled(firstTools, changes, () => deadline.race(listAll(client, 'tools', EXTRAS_MS)));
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

/** Lists again after each change, until the server is silent. */
async function settled(first: Listed, changes: ToolChanges, list: () => Promise<Listed>): Promise<Listed> {
  let tools = first;
  for (let round = 0; await changes.next(tools.entries.length > 0); round++) {
    const again = round < MOST_RELISTINGS ? await list().catch(() => undefined) : undefined;
    if (!again) return { ...tools, notes: [...tools.notes, 'Its tools were still changing, so some may be missing.'] };
    tools = again;
  }
  return tools;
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
    if (cursor === undefined || (cursor === '' && cursors.has(cursor)))
      return { entries: [...entries.values()], firstPageSize, notes: [] };
    firstPageSize ??= entries.size;
    if (cursors.has(cursor)) {
      return {
        entries: [...entries.values()],
        firstPageSize,
        notes: [`The server repeated a cursor, so some ${kind} may be missing.`],
      };
    }
    cursors.add(cursor);
  }
  throw new Error(`The list of ${kind} has more than ${formatCount(LIMITS.pages)} pages`);
}
