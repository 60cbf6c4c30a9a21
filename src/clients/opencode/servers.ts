import { resolve } from 'node:path';
import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { asObject, asString, asStringMap, asStrings, withoutKeys, type JsonObject } from '../../base/values';
import { mapSchema, withoutKeywords } from '../../formats/jsonSchema';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { Launch } from '../../mcp/definition';
import type { Tokenizer } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import type { Connection } from '../shared/connections';
import type { Scan } from '../shared/scan';
import {
  addInactiveServer,
  addInvalidServer,
  addServer,
  reportIgnoredSwitch,
  serverEntries,
  type AddedServer,
  type ServerEntry,
  type ToolFate,
} from '../shared/servers';
import { defineServer } from '../shared/variables';
import type { Config } from './config';
import type { Permissions } from './permissions';

export const connection: Connection = {
  capabilities: { roots: {} },
  redirectUrl: 'http://127.0.0.1:19876/mcp/oauth/callback',
};

export function scanServers(scan: Scan, config: Config, permissions: Permissions, builtIn: BuiltIn): void {
  const declared = groupBy(
    config.documents.flatMap((document) => serverEntries(document, ['mcp'])),
    ({ name }) => name,
  );
  const added = [...declared].flatMap(([name, entries]) => {
    const defining = entries.findLast((entry) => entry.config.command ?? entry.config.url) ?? entries[0];
    return scanServer(scan, config, permissions, { ...defining, config: asObject(config.value('mcp', name)) }) ?? [];
  });
  scan.addWrapper(
    'Server instructions header',
    scan.count('<mcp_instructions>\n</mcp_instructions>\n'),
    added.map(({ item }) => item).filter((item) => item.text),
    'The heading that the agent puts above the instructions of your MCP servers.',
  );
  scan.addWrapper(
    'Resource tools',
    builtIn.tokensOf('resources'),
    added.filter(({ catalog }) => catalog?.hasResources).map(({ item }) => item),
    'Tools for listing and reading MCP resources, which the agent adds when a server offers any.',
  );
  if (added.length > 0) scan.notes.push('OpenCode sends every tool in full.');
}

function scanServer(scan: Scan, config: Config, permissions: Permissions, entry: ServerEntry): AddedServer | undefined {
  const { name, source, document } = entry;
  const { cwd, host, model } = scan.context;
  const launch = launchOf(entry.config, cwd);
  if (entry.config.enabled === false) return void addInactiveServer(scan, entry, 'Turned off with "enabled": false.');
  if (!launch)
    return void addInvalidServer(
      scan,
      entry,
      'it needs "type": "local" with a "command" list, or "type": "remote" with a "url"',
    );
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
      const inputSchema = SCHEMA_FOR[
        model.id.startsWith('gpt') ? 'o200k' : model.tokenizer === 'gemini' ? 'gemini' : 'claude-new'
      ](tool.inputSchema);
      return {
        sent: { name: sentName(tool), description: tool.description, inputSchema },
        offSwitch: config.edit(['permission', sentName(tool)], 'deny'),
      };
    },
  });
}

function launchOf(config: JsonObject, cwd: string): Launch | undefined {
  const [command, ...args] = Array.isArray(config.command) ? asStrings(config.command) : [];
  const url = asString(config.url);
  if (config.type === 'local' && command)
    return {
      transport: 'stdio',
      command,
      args,
      env: asStringMap(config.environment),
      cwd: resolve(cwd, asString(config.cwd) ?? '.'),
    };
  return config.type === 'remote' && url
    ? { transport: 'http-or-sse', url, headers: asStringMap(config.headers) }
    : undefined;
}

function closed(schema: JsonObject): JsonObject {
  return { ...schema, type: 'object', properties: schema.properties ?? {}, additionalProperties: false };
}

const KEPT_FOR_OPENAI = [
  'type',
  'description',
  'enum',
  'properties',
  'required',
  'items',
  'additionalProperties',
  'anyOf',
  'oneOf',
  'allOf',
  '$ref',
  '$defs',
  'definitions',
];
const LOST_FOR_GOOGLE = [
  '$schema',
  '$defs',
  '$ref',
  'default',
  'examples',
  'pattern',
  'minimum',
  'maximum',
  'title',
  'additionalProperties',
];

/** Each provider's adapter keeps a different part of a schema. */
const SCHEMA_FOR: Readonly<Record<Exclude<Tokenizer, 'claude-old'>, (schema: JsonObject) => JsonObject>> = {
  'claude-new': memoByObject(closed),
  gemini: memoByObject((schema) => withoutKeywords(closed(schema), LOST_FOR_GOOGLE)),
  o200k: memoByObject((schema) =>
    mapSchema(closed(schema), (node) => ({
      ...withoutKeys(
        node,
        Object.keys(node).filter((key) => !KEPT_FOR_OPENAI.includes(key)),
      ),
      ...('const' in node && { enum: [node.const] }),
    })),
  ),
};
