import { groupBy } from '../../base/collections';
import { asArray, asObject, asString, asStringMap, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { listOf } from '../../base/wording';
import { locateKey, type DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import type { Location } from '../../formats/text';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { Catalog, Launch, Measurement, ServerDefinition } from '../../mcp/definition';
import type { ScannedItem } from '../../report/item';
import type { SentTool } from '../../tokens/counter';
import type { NewItem, Scan } from './scan';
import { LayeredSettings } from './settings';

/** One server's entry in a config file. */
export interface ServerEntry {
  readonly name: string;
  readonly config: JsonObject;
  readonly document: DataDocument;
  readonly keys: KeyPath;
  readonly source: Location;
}

export function serverEntries(document: DataDocument | undefined, keys: KeyPath): ServerEntry[] {
  if (!document) return [];
  return Object.entries(asObject(valueAt(document.value, keys))).map(([name, config]) => ({
    name,
    config: asObject(config),
    document,
    keys: [...keys, name],
    source: locateKey(document, [...keys, name]),
  }));
}

export const LOSES_SERVERS = 'which loses every server in it';

/** For a client that merges an entry's fields across its files. Each stands where its command or address does. */
export function mergedServers(settings: LayeredSettings, key: string): ServerEntry[] {
  const all = settings.documents.flatMap((document) => serverEntries(document, [key]));
  return [...groupBy(all, ({ name }) => name)].map(([name, entries]) => ({
    ...(entries.findLast(({ config }) => config.command ?? config.url) ?? entries[0]),
    config: settings.table(key, name),
  }));
}

/** The common `{command, args, env}` or `{type, url, headers}` shape; `undefined` when it is neither. */
export function launchOf(config: JsonObject, cwd: string): Launch | undefined {
  const [command, url] = [asString(config.command), asString(config.url)];
  if (command && config.type !== 'http' && config.type !== 'sse') {
    return { transport: 'stdio', command, args: asArray(config.args).map(String), env: asStringMap(config.env), cwd };
  }
  const transport = config.type === 'sse' ? 'sse' : config.type === 'http' ? 'http' : 'http-or-sse';
  return url ? { transport, url, headers: asStringMap(config.headers) } : undefined;
}

type NamedEntry = Pick<ServerEntry, 'name' | 'source'>;

export function addInactiveServer(scan: Scan, { name, source }: NamedEntry, reason: string): void {
  scan.add({ kind: 'server', name, server: name, load: 'never', reason, tokens: 0, source });
}

export function addInvalidServer(scan: Scan, entry: NamedEntry, why: string): void {
  addInactiveServer(scan, entry, `${scan.clientLabel} leaves it out: ${why}.`);
  const message = `${scan.clientLabel} leaves out the server ${entry.name} in ${scan.nameOf(entry.source.path)}: ${why}.`;
  scan.reportOn('rejected', entry.name, entry.source, message);
}

/** Reports `"disabled": true` or `"enabled": false` on an entry, where this client pays no heed to that key. */
export function reportIgnoredSwitch(
  scan: Scan,
  entry: ServerEntry,
  ignored: readonly ('disabled' | 'enabled')[],
  realSwitch?: readonly Edit[],
): void {
  const key = ignored.find((candidate) => entry.config[candidate] === (candidate === 'disabled'));
  if (!key) return;
  const message = `${scan.clientLabel} ignores "${key}" here, so ${entry.name} still loads.`;
  const title = `Turn ${entry.name} off with the switch that ${scan.clientLabel} reads`;
  const source = locateKey(entry.document, [...entry.keys, key]);
  scan.reportOn('ignored-switch', entry.name, source, message, realSwitch && [{ title, edits: realSwitch }]);
}

type Deferral = { readonly text: string; readonly tokens: number; readonly reason: string };

/** What a client does with one tool. */
export type ToolFate =
  | { readonly dropped: string }
  | {
      readonly sent: SentTool;
      /** Tokens of fixed text that the client adds to the definition. */
      readonly extraTokens?: number;
      /** Set when only a mention, or nothing, is sent until the model asks. */
      readonly deferred?: Deferral;
      readonly offSwitch?: readonly Edit[];
    };

export const FOR_APPS = 'It is for apps only.';

export function isForModel(tool: ToolDefinition): boolean {
  const visibility = valueAt(tool._meta, ['ui', 'visibility']);
  return !Array.isArray(visibility) || visibility.includes('model');
}

/** The deferral of a tool of which only the name is sent. */
export function byName(scan: Scan, name: string, reason = 'Deferred by tool search: only its name is sent.'): Deferral {
  return { text: name, tokens: scan.count(`${name}\n`), reason };
}

interface ServerTreatment {
  readonly plugin?: string;
  readonly note?: string;
  readonly offSwitch?: readonly Edit[];
  /** What the server itself adds: its instructions, or a line that names it. */
  ownText(catalog: Catalog): { readonly text: string; readonly tokens: number } | undefined;
  fateOf(tool: ToolDefinition, isOnFirstPage: boolean): ToolFate;
}

export interface AddedServer {
  readonly item: ScannedItem;
  readonly catalog?: Catalog;
  readonly tools: readonly ScannedItem[];
}

export function addServer(scan: Scan, definition: ServerDefinition, treatment: ServerTreatment): AddedServer {
  const { name, source } = definition;
  const measurement = scan.context.measurementOf(definition);
  const { catalog } = measurement;
  const own = catalog && treatment.ownText(catalog);
  const item = scan.add({
    kind: 'server',
    name,
    server: name,
    plugin: treatment.plugin,
    load: 'always',
    reason:
      [statusOf(definition, measurement), ...(catalog?.notes ?? []), treatment.note].filter(Boolean).join(' ') ||
      undefined,
    tokens: catalog ? (own?.tokens ?? 0) : null,
    text: own?.text,
    source,
    measuredAt: catalog && measurement.date,
    failure: measurement.failure,
    offSwitch: treatment.offSwitch,
  });
  scan.servers.push({ itemId: item.id, definition, catalog });
  return {
    item,
    catalog,
    tools: (catalog?.tools ?? []).map((tool, index) => {
      const isOnFirstPage = index < (catalog?.firstPageSize ?? Infinity);
      const toolWith = (inputSchema: JsonObject): SentTool | undefined => {
        const fate = treatment.fateOf({ ...tool, inputSchema }, isOnFirstPage);
        return 'sent' in fate ? fate.sent : undefined;
      };
      const fate = treatment.fateOf(tool, isOnFirstPage);
      return addTool(scan, { server: name, source, plugin: treatment.plugin, toolWith }, tool, fate);
    }),
  };
}

export function addResourceTools(scan: Scan, tokens: number, servers: readonly AddedServer[]): void {
  const offering = servers.filter(({ catalog }) => catalog?.hasResources).map(({ item }) => item);
  const reason = 'Tools for listing and reading MCP resources, which the agent adds when a server offers any.';
  scan.addWrapper('Resource tools', tokens, offering, reason);
}

export function addServerInstructionsHeader(scan: Scan, tokens: number, servers: readonly AddedServer[]): void {
  const speaking = servers.map(({ item }) => item).filter(({ text }) => text);
  const reason = 'The heading that the agent puts above the instructions of your MCP servers.';
  scan.addWrapper('Server instructions header', tokens, speaking, reason);
}

/** In OpenAI's format, a server is also a tool that holds the others. */
export function addNamespace(scan: Scan, server: string, tool: SentTool, origin: Partial<NewItem>): void {
  const reason = 'The name and description under which the agent groups the tools of this server.';
  const tokens = scan.context.counter.tool(tool);
  scan.add({ kind: 'wrapper', name: `Namespace of ${server}`, load: 'always', tokens, tool, reason, ...origin });
}

function statusOf({ unresolved }: ServerDefinition, { catalog, failure, origin }: Measurement): string | undefined {
  if (catalog && failure) return `The latest attempt to measure it failed: ${failure}`;
  if (catalog) return origin === 'import' ? 'From an imported catalog.' : undefined;
  // The editor forgets a key that was refused, so the failure says more than the missing value does.
  if (failure) return `Not measured: ${failure}`;
  if (unresolved.length > 0)
    return `Not measured: ${listOf(unresolved)} ${unresolved.length === 1 ? 'has' : 'have'} no value.`;
  return 'Not measured: it has not been started.';
}

export interface ToolOrigin extends Pick<
  NonNullable<ScannedItem['choice']>,
  'source' | 'site' | 'schemaSite' | 'unread' | 'isForeign'
> {
  readonly server: string;
  readonly toolWith?: ScannedItem['toolWith'];
  readonly plugin?: string;
}

export function addTool(
  scan: Scan,
  { server, plugin, toolWith, ...written }: ToolOrigin,
  definition: ToolDefinition,
  fate: ToolFate,
): ScannedItem {
  const { name, description = '', inputSchema, outputSchema } = definition;
  const { source } = written;
  const common = { kind: 'tool', name, server, plugin, source, scope: source ? undefined : 'user' } as const;
  if ('dropped' in fate) return scan.add({ ...common, load: 'never', reason: fate.dropped, tokens: 0 });
  const { sent, deferred, offSwitch, extraTokens = 0 } = fate;
  const { counter } = scan.context;
  const choice = {
    subject: `${server}/${name}`,
    kind: 'tool',
    name,
    sentName: sent.name,
    group: server,
    description,
    inputSchema,
    outputSchema,
    ...written,
    offSwitch,
  } as const;
  const chosen = { tool: sent, toolWith, choice, offSwitch, ...common };
  if (!deferred) return scan.add({ load: 'always', tokens: counter.tool(sent) + extraTokens, ...chosen });
  const loadedTokens = (): number => counter.offline.tool(sent) + extraTokens;
  return scan.add({ load: 'on-demand', loadedTokens, ...chosen, ...deferred });
}

/** `*` matches any run of characters and `?` any one, in time linear in each of the two. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let [p, t, star, resume] = [0, 0, -1, 0];
  while (t < text.length) {
    if (pattern[p] === '*') [star, resume] = [p++, t];
    else if (pattern[p] === '?' || pattern[p] === text[t]) [p, t] = [p + 1, t + 1];
    else if (star < 0) return false;
    else [p, t] = [star + 1, ++resume];
  }
  return /^\**$/.test(pattern.slice(p));
}
