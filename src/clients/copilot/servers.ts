import { sum } from '../../base/collections';
import { asStrings } from '../../base/values';
import { oneLine } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { Size } from '../../tokens/counter';
import { versionOf, type Model } from '../../tokens/models';
import type { BuiltIn } from '../shared/builtIn';
import { asPartOf } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import { addInactiveServer, addNamespace, addServer, type AddedServer, type ToolFate } from '../shared/servers';
import type { Plugin } from './pluginParts';
import { schemaForClaude, schemaForOthers } from './schema';
import { activeServers, type Server } from './serverConfig';
import type { Settings } from './settings';

/** Above this many tools, built-in ones included, MCP tools are deferred. */
const MOST_TOOLS = 30;
const LONGEST_NAME = 64;
const LONGEST_SUMMARY = 155;
/** The fixed words of the line above a server's deferred tools. */
const SERVER_LINE: Size = [18, 13, 11];

export function scanServers(scan: Scan, settings: Settings, plugins: readonly Plugin[], builtIn: BuiltIn): void {
  const { servers, shadowed } = activeServers(scan, settings, plugins);
  const count = builtIn.toolNames.length + sum(servers.map((server) => allowedTools(scan, server).length));
  const canDefer = count > MOST_TOOLS && hasToolSearch(scan.context.model);
  const defers = canDefer && settings.userValue('toolSearch') !== false;
  const deferring = servers.flatMap((server) => {
    const isDeferred = defers && server.config.deferTools !== 'never' && allowedTools(scan, server).length > 0;
    const { item } = asPartOf(scan, server.plugin?.id, () => addActiveServer(scan, settings, server, isDeferred));
    return isDeferred ? item : [];
  });
  for (const entry of shadowed)
    asPartOf(scan, entry.plugin?.id, () =>
      addInactiveServer(scan, entry, "Shadowed by a plugin's or a nearer server of the same name."),
    );
  const { text, tools } = builtIn.variant('deferred');
  const reason = 'The tool with which the model finds MCP tools that are not sent up front, and its directions.';
  scan.addWrapper('Tool search', text + (tools.tool_search_tool ?? tools.tool_search ?? 0), deferring, reason);
  if (canDefer) addLever(scan, settings, servers);
  if (servers.length === 0) return;
  scan.notes.push(
    defers
      ? `With ${count} tools, more than ${MOST_TOOLS}, ${scan.clientLabel} sends MCP tools by name until the model asks.`
      : `${scan.clientLabel} sends every tool in full. It defers above ${MOST_TOOLS} tools, on models with tool search.`,
  );
  if (servers.some(({ source }) => scan.scopeOf(source.path) === 'project'))
    scan.notes.push(`${scan.clientLabel} starts the project's servers once you trust the folder.`);
}

function isClaude({ id }: Model): boolean {
  return id.startsWith('claude');
}

function hasToolSearch(model: Model): boolean {
  return isClaude(model) ? versionOf(model.id) >= 4.5 : model.id.startsWith('gpt-') && versionOf(model.id) >= 5.4;
}

function allowedTools(scan: Scan, { config, definition }: Server): ToolDefinition[] {
  const allowed = new Set(asStrings(config.tools ?? '*'));
  const tools = scan.context.measurementOf(definition).catalog?.tools ?? [];
  return tools.filter(({ name }) => allowed.has('*') || allowed.has(name));
}

function sanitised(name: string): string {
  return name.replace(/[^\w-]/g, '-');
}

function addActiveServer(scan: Scan, settings: Settings, server: Server, isDeferred: boolean): AddedServer {
  const { name, definition, source } = server;
  const names = allowedTools(scan, server).map((tool) => tool.name);
  const allowed = new Set(names);
  const prefix = `${sanitised(name)}-`;
  const added = addServer(scan, definition, {
    offSwitch: settings.disable('disabledMcpServers', name),
    ownText({ instructions = '' }) {
      if (!isDeferred) return undefined;
      const whole = oneLine(instructions);
      const text = whole.length > LONGEST_SUMMARY ? `${whole.slice(0, LONGEST_SUMMARY)}...` : whole;
      const line = scan.size(SERVER_LINE) + scan.count(name) + scan.count(prefix) - 2;
      return { text, tokens: line + (text ? scan.count(` - ${text}`) : 0) };
    },
    fateOf(tool): ToolFate {
      if (!allowed.has(tool.name)) return { dropped: 'Not in the server\'s "tools" list.' };
      const sentName = (prefix + sanitised(tool.name)).slice(0, LONGEST_NAME);
      const inputSchema = (isClaude(scan.context.model) ? schemaForClaude : schemaForOthers)(tool.inputSchema);
      const text = `- ${sentName.slice(prefix.length)}\n`;
      return {
        sent: { name: sentName, description: tool.description, inputSchema },
        deferred: isDeferred
          ? { text, tokens: scan.count(text), reason: 'Only its name is sent, until the model asks.' }
          : undefined,
        offSwitch: server.plugin ? undefined : toolSwitch(server, names, tool.name),
      };
    },
  });
  const namespace = { name: sanitised(name), description: `MCP server "${name}".`, inputSchema: {} };
  if (isDeferred && !isClaude(scan.context.model)) addNamespace(scan, name, namespace, { server: name, source });
  return added;
}

/**
 * The only switch for a tool is the server's allow-list. The list is spelt out, and the tool's entry is renamed
 * rather than removed, so that the switches of several tools can be applied together.
 */
function toolSwitch({ document, keys }: Server, names: readonly string[], name: string): Edit[] {
  const { path } = document.file;
  return [
    { type: 'set', path, keys: [...keys, 'tools'], value: names },
    { type: 'set', path, keys: [...keys, 'tools', names.indexOf(name)], value: `off:${name}` },
  ];
}

function addLever(scan: Scan, settings: Settings, servers: readonly Server[]): void {
  const edits: Edit[] = servers
    .filter(({ config, plugin }) => !plugin && config.deferTools === 'never')
    .map(({ source, keys }) => ({ type: 'set', path: source.path, keys: [...keys, 'deferTools'], value: 'auto' }));
  if (settings.userValue('toolSearch') === false)
    edits.push({ type: 'set', path: settings.userPath, keys: ['toolSearch'], value: true });
  const givesUp = 'The model must search for a tool before its first use.';
  if (edits.length > 0) scan.offer({ id: 'tool-search', title: 'Defer MCP tools with tool search', givesUp, edits });
}
