import { asArray, asString, asStrings, isObject, valueAt } from '../../base/values';
import type { Edit } from '../../formats/edits';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { asPartOf } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import {
  addInactiveServer,
  addInvalidServer,
  addNamespace,
  addServer,
  FOR_APPS,
  isForModel,
  mergedServers,
  reportIgnoredSwitch,
  type AddedServer,
  type ServerEntry,
  type ToolFate,
} from '../shared/servers';
import type { Config } from './config';
import { definitionOf } from './launch';
import { pluginServers, withOrigin, type Entry } from './pluginServers';
import type { Plugin } from './plugins';
import { has, type Traits } from './releases';
import { sentSchema } from './schema';

const LONGEST_SUMMARY = 250;
/** Older releases described each server in the search tool, which only these models have. */
const WITH_SEARCH_TOOL = /^gpt-5\.[0-5]/;
/** The sentence around a namespace's name, which stands in for missing instructions. */
const NO_INSTRUCTIONS: Size = [9, 7, 6];
const DEFERRED = { text: '', tokens: 0, reason: 'Codex sends not even its name until the model searches for it.' };

export function scanServers(
  scan: Scan,
  config: Config,
  plugins: readonly Plugin[],
  traits: Traits,
  builtIn: BuiltIn,
): void {
  const declared = mergedServers(config, 'mcp_servers');
  const added = declared.flatMap((entry) => scanServer(scan, config, entry, traits) ?? []);
  const taken = new Set(declared.map(({ name }) => name));
  for (const entry of plugins.flatMap((plugin) => pluginServers(config, plugin)))
    asPartOf(scan, entry.plugin?.id, () => {
      if (taken.has(entry.name)) return addInactiveServer(scan, entry, 'Shadowed by another server of the same name.');
      const server = scanServer(scan, config, entry, traits);
      if (!server) return;
      added.push(server);
      taken.add(entry.name);
    });
  if (added.length === 0) return;
  scan.addWrapper(
    'Directions for servers',
    has('serverSummaries', scan.context.version) ? 0 : builtIn.tokensOf('server'),
    added.map(({ item }) => item),
    'The types and the tools for resources that the agent adds once it has any server.',
  );
  scan.notes.push(
    traits.isInCatalog
      ? `Codex defers every MCP tool on this model${has('serverSummaries', scan.context.version) ? ': a server costs one line' : ''}.`
      : "This model is not in Codex's catalog, so every tool is sent in full.",
  );
}

function scanServer(scan: Scan, config: Config, entry: Entry, traits: Traits): AddedServer | undefined {
  const { isInCatalog: defers, row } = traits;
  const { name, keys, plugin } = entry;
  if (entry.config.enabled === false) return void addInactiveServer(scan, entry, 'Turned off with enabled = false.');
  if (!isAllowed(config, entry)) return void addInactiveServer(scan, entry, 'Not allowed by requirements.toml.');
  const definition = definitionOf(entry, scan.context);
  const consequence = plugin ? '' : ', and Codex will not start until then';
  if (!definition) return void addInvalidServer(scan, entry, `it needs either a "command" or a "url"${consequence}`);
  // A switch in the project for a server of the user's would stop Codex for everyone who lacks that server.
  const pathFor = (key: string): string =>
    config.editablePath(
      config.documentOf(...keys, key) ?? (plugin && config.documentOf('plugins', plugin.id)) ?? entry.document,
    );
  const offSwitch: Edit[] = [{ type: 'set', path: pathFor('enabled'), keys: [...keys, 'enabled'], value: false }];
  if (!plugin) reportIgnoredSwitch(scan, entry, ['disabled'], offSwitch);
  const namespace = `mcp__${identifier(name)}`;
  const header = { name: namespace, inputSchema: {} };
  const { counter } = scan.context;
  const added = addServer(scan, definition, {
    offSwitch,
    ownText({ instructions = '', tools }) {
      if (tools.every((tool) => whyDropped(entry, tool))) return undefined;
      const summarises = defers && has('serverSummaries', scan.context.version);
      if (defers && !summarises && !WITH_SEARCH_TOOL.test(row)) return undefined;
      const text = summarises ? summaryOf(instructions) : instructions.trim();
      if (defers) return { text, tokens: scan.count(`- ${summarises ? namespace : name}${text && `: ${text}`}\n`) };
      if (!text) return { text, tokens: scan.size(NO_INSTRUCTIONS) + scan.count(namespace) };
      return { text, tokens: counter.tool({ ...header, description: text }) - counter.tool(header) };
    },
    fateOf(tool): ToolFate {
      const dropped = whyDropped(entry, tool);
      if (dropped) return { dropped };
      const [description, inputSchema] = [withOrigin(tool.description, plugin), sentSchema(tool.inputSchema)];
      return {
        sent: { name: `${namespace}.${identifier(tool.name)}`, description, inputSchema },
        deferred: defers ? DEFERRED : undefined,
        offSwitch: [
          { type: 'add-to-list', path: pathFor('disabled_tools'), keys: [...keys, 'disabled_tools'], value: tool.name },
        ],
      };
    },
  });
  if (added.tools.some(({ load }) => load === 'always')) addNamespace(scan, name, header, { scope: added.item.scope });
  return added;
}

/** Where the administrator lists servers, both the name and the command or address must match. */
function isAllowed(config: Config, { name, plugin, config: { command, args, url } }: Entry): boolean {
  const list = config.required(...(plugin ? ['plugins', plugin.id] : []), 'mcp_servers');
  if (!list) return true;
  const wanted = valueAt(list, [name, 'identity', command ? 'command' : 'url']);
  if (!command || !isObject(wanted)) return matches(wanted, asString(command ?? url) ?? '');
  const [patterns, words] = [asArray(wanted.args), asStrings(args)];
  if (wanted.executable !== command || patterns.length !== words.length) return false;
  return words.every((word, index) => matches(patterns[index], word));
}

function matches(pattern: unknown, text: string): boolean {
  if (!isObject(pattern)) return pattern === text;
  if (pattern.match === 'prefix') return text.startsWith(String(pattern.value));
  if (pattern.match !== 'regex') return pattern.value === text;
  try {
    return new RegExp(`^(?:${String(pattern.expression)})$`).test(text);
  } catch {
    // Rust has syntax that JavaScript lacks, and a server is better counted than missed.
    return true;
  }
}

function whyDropped({ config }: ServerEntry, tool: ToolDefinition): string | undefined {
  if (config.enabled_tools && !asStrings(config.enabled_tools).includes(tool.name)) return 'Not in enabled_tools.';
  if (asStrings(config.disabled_tools).includes(tool.name)) return 'Turned off in disabled_tools.';
  return isForModel(tool) ? undefined : FOR_APPS;
}

function identifier(name: string): string {
  return name.replace(/\W/gu, '_');
}

function summaryOf(instructions: string): string {
  const line = Array.from(instructions.trim().split('\n', 1)[0]?.trim() ?? '');
  return line.length > LONGEST_SUMMARY ? `${line.slice(0, LONGEST_SUMMARY - 3).join('')}...` : line.join('');
}
