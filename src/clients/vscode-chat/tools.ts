import { join } from 'node:path';
import { memoByObject } from '../../base/memo';
import { asObject, asStrings, valueAt, withoutKeys, type JsonObject } from '../../base/values';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import { defineEditorServers } from '../shared/editorServers';
import type { Scan } from '../shared/scan';
import { addServer, addTool, serverEntries, type ToolFate } from '../shared/servers';
import type { Settings } from './settings';

const MOST_PREFIX = 13;
const MOST_NAME = 64;
/** MCP tools come from the config files, and Copilot's own are part of the built-in row. */
const COUNTED_ELSEWHERE = /^(mcp|copilot)_/;

const withoutRootUnions = memoByObject((schema: JsonObject) => withoutKeys(schema, ['oneOf', 'anyOf', 'allOf']));

export function scanTools(scan: Scan, settings: Settings): void {
  const { cwd, editor, model } = scan.context;
  const defers = /^claude-(opus|sonnet|fable)-(4-[5-9]|[5-9])|^gpt-5\.[4-6]/.test(model.id);
  const fateOf = (name: string, tool: ToolDefinition): ToolFate => {
    const visibility = valueAt(tool._meta, ['ui', 'visibility']);
    if (Array.isArray(visibility) && !asStrings(visibility).includes('model'))
      return { dropped: 'It is for apps only.' };
    const deferred = defers
      ? { text: name, tokens: scan.count(`${name}\n`), reason: 'Deferred by tool search: only its name is sent.' }
      : undefined;
    return {
      sent: { name, description: tool.description, inputSchema: withoutRootUnions(tool.inputSchema) },
      deferred,
    };
  };
  const lost = 'which loses every server in it';
  const entries = [
    ...serverEntries(scan.readJson(join(cwd, '.vscode', 'mcp.json'), 'jsonc', lost), ['servers']),
    ...serverEntries(scan.readJson(join(cwd, '.mcp.json'), 'jsonc', lost), ['mcpServers']),
    ...serverEntries(scan.readJson(join(settings.profile, 'mcp.json'), 'jsonc', lost), ['servers']),
  ];
  for (const server of defineEditorServers(scan, entries)) {
    const prefix = `mcp_${server.name
      .toLowerCase()
      .replace(/[^a-z0-9_.-]+/g, '_')
      .slice(0, MOST_PREFIX)}_`;
    addServer(scan, server, {
      ownText: ({ instructions }) =>
        instructions
          ? {
              text: instructions,
              tokens: scan.count(`<instruction forToolsWithPrefix="${prefix}">\n${instructions}\n</instruction>\n`),
            }
          : undefined,
      fateOf: (tool) => fateOf((prefix + tool.name).replaceAll('.', '_').slice(0, MOST_NAME), tool),
    });
  }
  for (const { name, description, inputSchema } of (editor?.tools ?? []).filter(
    (tool) => !COUNTED_ELSEWHERE.test(tool.name),
  )) {
    const tool = { name, description, inputSchema: asObject(inputSchema) };
    addTool(scan, { server: 'VS Code and extensions' }, tool, fateOf(name, tool));
  }
  scan.notes.push(
    defers ? 'Tool search is on: a deferred tool costs only its name.' : 'With this model every tool is sent in full.',
  );
}
