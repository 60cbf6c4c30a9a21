import { sum } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { asArray, asObject, withoutKeys, type JsonObject } from '../../base/values';
import { formatCount } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import { propertiesOf } from '../../formats/jsonSchema';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import {
  addResourceTools,
  addServer,
  addServerInstructionsHeader,
  byName,
  FOR_APPS,
  isForModel,
  type ToolFate,
} from '../shared/servers';
import { ranWithoutToolSearch } from './logs';
import { fullWindow } from './models';
import { scanOtherParts } from './pluginParts';
import type { Plugin } from './plugins';
import { has } from './releases';
import { enabledServers, type EnabledServer } from './serverConfig';
import type { Settings } from './settings';

const INSTRUCTIONS_HEADER: Size = [36, 24, 21];
/** The sentence that stands in for a top-level `anyOf`. */
const UNION_NOTE: Size = [28, 21, 19];
const MOST_NAME = 128;
const UNION_KEYS = ['anyOf', 'oneOf', 'allOf'];

export function scanServers(scan: Scan, settings: Settings, builtIn: BuiltIn, plugins: readonly Plugin[]): void {
  const enabled = enabledServers(scan, settings, plugins);
  const limit =
    Number(settings.variable('CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH')) ||
    (has('longToolDescriptions', scan.context.version) ? 4096 : 2048);
  const cut = (text: string): string => (text.length > limit ? `${text.slice(0, limit)}… [truncated]` : text);
  const fateOf = (server: EnabledServer, tool: ToolDefinition, defers: boolean): ToolFate =>
    toolFate(scan, settings, server, { ...tool, description: cut(tool.description ?? '') }, defers);

  const deferrableTokens = (): number => {
    const fates = enabled.servers.flatMap((server) =>
      (scan.context.measurementOf(server.definition).catalog?.tools ?? []).map((tool) => fateOf(server, tool, true)),
    );
    const builtInTools = Object.values(builtIn.variant('noToolSearch').tools).map((tokens = 0) => Math.max(0, tokens));
    return sum([
      ...builtInTools,
      ...fates.map((fate) => ('sent' in fate && fate.deferred ? scan.context.counter.offline.tool(fate.sent) : 0)),
    ]);
  };
  const whyOff = whyToolSearchIsOff(scan, settings, deferrableTokens);
  const added = enabled.servers.map((server) =>
    addServer(scan, server.definition, {
      ...server,
      fateOf: (tool) => fateOf(server, tool, !whyOff),
      ownText: ({ instructions }) =>
        instructions && !settings.speaker?.isSubagent
          ? { text: cut(instructions), tokens: scan.count(`## ${server.entry.name}\n${cut(instructions)}\n\n`) }
          : undefined,
    }),
  );
  enabled.addInactive();
  scanOtherParts(scan, plugins, !whyOff);

  // Where there are both a plugin and a server, the client adds a tool that waits for servers.
  if (whyOff) builtIn.apply(plugins.length > 0 && added.length > 0 ? 'noToolSearchWithPlugin' : 'noToolSearch');
  else builtIn.keepLines('deferred:', (name) => !settings.deniesTool(name));
  addServerInstructionsHeader(scan, scan.size(INSTRUCTIONS_HEADER), added);
  const resourceTools = whyOff
    ? builtIn.tokensOf('resourcesInFull') - builtIn.tokensOf('noToolSearch')
    : builtIn.tokensOf('resources');
  if (!settings.speaker?.lacks('ListMcpResourcesTool')) addResourceTools(scan, resourceTools, added);
  if (whyOff) scan.notes.push(`Tool search is off (${whyOff}): tools are sent in full.`);
  else if (added.length > 0)
    scan.notes.push('Tool search is on: a tool costs only its name, unless it or its server is marked "alwaysLoad".');
  addDeferralLevers(scan, settings, enabled.servers, whyOff);
}

function whyToolSearchIsOff(scan: Scan, settings: Settings, deferrableTokens: () => number): string | undefined {
  const { model } = scan.context;
  if (isYes(settings.variable('CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS')))
    return 'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS';
  if (settings.deniesTool('ToolSearch')) return `${settings.denierOf('ToolSearch')} removes ToolSearch`;
  if (model.id.startsWith('claude-3')) return 'this model does not support it';
  const mode = settings.variable('ENABLE_TOOL_SEARCH')?.trim().toLowerCase() ?? '';
  if (/^(false|0|no|off|auto:100)$/.test(mode)) return 'ENABLE_TOOL_SEARCH';
  if (!mode && !has('toolSearchOnGateways', scan.context.version)) {
    if (settings.hasGateway) return 'ENABLE_TOOL_SEARCH is not set, which this release needs with ANTHROPIC_BASE_URL';
    // The agent may be started with variables that we do not see.
    if (scan.context.mayReadLogs && ranWithoutToolSearch(scan.context))
      return 'ENABLE_TOOL_SEARCH is not set, and the last conversation here ran without it';
  }
  const automatic = /^auto(?::(\d+))?$/.exec(mode);
  if (!automatic) return undefined;
  const threshold = (fullWindow(model, settings, scan.context.version).value * Number(automatic[1] ?? 10)) / 100;
  return deferrableTokens() < threshold
    ? `ENABLE_TOOL_SEARCH defers only above ${formatCount(threshold)} tokens`
    : undefined;
}

function toolFate(
  scan: Scan,
  settings: Settings,
  { entry }: EnabledServer,
  tool: ToolDefinition,
  defers: boolean,
): ToolFate {
  const normalised = (name: string): string => name.replace(/[^\w-]/g, '_');
  const prefix = `mcp__${normalised(entry.name)}`;
  const name = `${prefix}__${normalised(tool.name)}`;
  const inputSchema = flattened(tool.inputSchema);
  if (settings.denied.includes(prefix) || settings.deniesTool(name))
    return { dropped: `Removed by ${settings.denierOf(name)}.` };
  if (name.length > MOST_NAME)
    return { dropped: `Claude Code drops a tool whose full name is over ${MOST_NAME} characters.` };
  if (tool.inputSchema.type !== 'object')
    return { dropped: 'Claude Code drops a tool whose schema is not of type "object".' };
  if (propertiesOf(inputSchema).some(([key]) => !/^[\w.-]{1,64}$/.test(key)))
    return { dropped: 'Claude Code drops a tool with a parameter name that the API rejects.' };
  if (!isForModel(tool)) return { dropped: FOR_APPS };
  const isDeferred = defers && entry.config.alwaysLoad !== true && tool._meta?.['anthropic/alwaysLoad'] !== true;
  return {
    sent: { name, description: tool.description, inputSchema },
    extraTokens: inputSchema === tool.inputSchema ? 0 : scan.size(UNION_NOTE),
    deferred: isDeferred ? byName(scan, name) : undefined,
    offSwitch: settings.deny(scan.scopeOf(entry.source.path), name),
  };
}

/** The API takes no union at the top of a schema, so the client merges the branches' properties. */
const flattened = memoByObject((schema: JsonObject): JsonObject => {
  const branches = UNION_KEYS.flatMap((key) => asArray(schema[key])).map(asObject);
  if (branches.length === 0) return schema;
  const properties = Object.fromEntries([...branches.reverse(), schema].flatMap(propertiesOf));
  return { required: [], additionalProperties: true, ...withoutKeys(schema, UNION_KEYS), properties };
});

function addDeferralLevers(scan: Scan, settings: Settings, servers: readonly EnabledServer[], whyOff?: string): void {
  const givesUp = 'The model searches for a tool before its first use, which takes a turn.';
  if (whyOff?.startsWith('ENABLE_TOOL_SEARCH')) {
    const keys = ['env', 'ENABLE_TOOL_SEARCH'];
    const scope = settings.sourceOf(...keys)?.path.endsWith('.local.json') ? 'user' : 'project';
    const edits = settings.edit(scope, 'set', keys, 'true');
    if (edits) scan.offer({ id: 'defer:tools', title: 'Turn tool search on', givesUp, edits });
  }
  for (const { entry } of servers) {
    if (entry.config.alwaysLoad !== true || scan.scopeOf(entry.source.path) !== 'project') continue;
    const edits: Edit[] = [{ type: 'set', path: entry.source.path, keys: [...entry.keys, 'alwaysLoad'], value: false }];
    scan.offer({ id: `defer:${entry.name}`, title: `Defer the tools of ${entry.name}`, givesUp, edits });
  }
}
