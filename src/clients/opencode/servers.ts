import { resolve } from 'node:path';
import { memoByObject } from '../../base/memo';
import { asString, asStringMap, asStrings, type JsonObject } from '../../base/values';
import { mapSchema, withoutKeywords } from '../../formats/jsonSchema';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { Launch } from '../../mcp/definition';
import type { BuiltIn } from '../shared/builtIn';
import type { Scan } from '../shared/scan';
import {
  addInactiveServer,
  addInvalidServer,
  addResourceTools,
  addServer,
  addServerInstructionsHeader,
  mergedServers,
  reportIgnoredSwitch,
  type AddedServer,
  type ServerEntry,
  type ToolFate,
} from '../shared/servers';
import { defineServer, type Connection } from '../shared/variables';
import type { Config } from './config';
import type { Permissions } from './permissions';

export const connection: Connection = {
  capabilities: { roots: {} },
  redirectUrl: 'http://127.0.0.1:19876/mcp/oauth/callback',
};

const NEEDS = 'it needs "type": "local" with a "command" list, or "type": "remote" with a "url"';

export function scanServers(scan: Scan, config: Config, permissions: Permissions, builtIn: BuiltIn): void {
  const added = mergedServers(config, 'mcp').flatMap((entry) => scanServer(scan, config, permissions, entry) ?? []);
  addServerInstructionsHeader(scan, scan.count('<mcp_instructions>\n</mcp_instructions>\n'), added);
  addResourceTools(scan, builtIn.tokensOf('resources'), added);
  if (added.length > 0) scan.notes.push('OpenCode sends every tool in full.');
}

function scanServer(scan: Scan, config: Config, permissions: Permissions, entry: ServerEntry): AddedServer | undefined {
  const { name, source, document } = entry;
  const { cwd, host, model } = scan.context;
  const launch = launchOf(entry.config, cwd);
  if (entry.config.enabled === false) return void addInactiveServer(scan, entry, 'Turned off with "enabled": false.');
  if (!launch) return void addInvalidServer(scan, entry, NEEDS);
  const offSwitch = config.edit(['mcp', name, 'enabled'], false);
  reportIgnoredSwitch(scan, entry, ['disabled'], offSwitch);
  const sentName = (tool: ToolDefinition): string => `${name}_${tool.name}`.replace(/[^\w-]/g, '_');
  const origin = { name, source, connection, config: entry.config, inheritedEnv: host.env };
  return addServer(scan, defineServer(origin, launch, config.variables(document)), {
    offSwitch,
    ownText({ instructions, tools }) {
      const text = instructions?.trim();
      if (!text || (tools.length > 0 && tools.every((tool) => permissions.removesTool(sentName(tool)))))
        return undefined;
      return {
        text,
        tokens: scan.count(`  <server name="${name}">\n    ${text.replaceAll('\n', '\n    ')}\n  </server>\n`),
      };
    },
    fateOf(tool): ToolFate {
      if (permissions.removesTool(sentName(tool))) return { dropped: 'Turned off in "tools" or "permission".' };
      const adapt = model.id.startsWith('gpt') ? forOpenAi : model.tokenizer === 'gemini' ? forGoogle : closed;
      return {
        sent: { name: sentName(tool), description: tool.description, inputSchema: adapt(tool.inputSchema) },
        offSwitch: config.edit(['permission', sentName(tool)], 'deny'),
      };
    },
  });
}

function launchOf(config: JsonObject, cwd: string): Launch | undefined {
  const [command, ...args] = Array.isArray(config.command) ? asStrings(config.command) : [];
  const url = asString(config.url);
  const [env, folder] = [asStringMap(config.environment), resolve(cwd, asString(config.cwd) ?? '.')];
  if (config.type === 'local' && command) return { transport: 'stdio', command, args, env, cwd: folder };
  return config.type === 'remote' && url
    ? { transport: 'http-or-sse', url, headers: asStringMap(config.headers) }
    : undefined;
}

// Each provider's adapter keeps a different part of a schema.
const STRUCTURE = ['properties', 'required', 'items', 'additionalProperties', 'anyOf', 'oneOf', 'allOf'];
const KEPT_FOR_OPENAI = ['type', 'description', 'enum', '$ref', '$defs', 'definitions', ...STRUCTURE];
const CONSTRAINTS = ['pattern', 'minimum', 'maximum', 'additionalProperties'];
const LOST_FOR_GOOGLE = ['$schema', '$defs', '$ref', 'default', 'examples', 'title', ...CONSTRAINTS];

const closed = memoByObject((schema: JsonObject): JsonObject => ({
  ...schema,
  type: 'object',
  properties: schema.properties ?? {},
  additionalProperties: false,
}));
const forGoogle = memoByObject((schema: JsonObject) => withoutKeywords(closed(schema), LOST_FOR_GOOGLE));
const forOpenAi = memoByObject((schema: JsonObject) =>
  mapSchema(closed(schema), (node) => ({
    ...Object.fromEntries(Object.entries(node).filter(([key]) => KEPT_FOR_OPENAI.includes(key))),
    ...('const' in node && { enum: [node.const] }),
  })),
);
