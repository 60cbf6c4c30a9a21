import { join } from 'node:path';
import { memoByObject } from '../../base/memo';
import { asObject, asStrings, valueAt, withoutKeys, type JsonObject } from '../../base/values';
import { plural } from '../../base/wording';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { ScannedItem } from '../../report/item';
import { densityOf } from '../shared/builtIn';
import { addUnknowable } from '../shared/documented';
import { defineEditorServers } from '../shared/editorServers';
import type { Scan } from '../shared/scan';
import { addServer, addTool, serverEntries, type ToolFate } from '../shared/servers';
import { placesOf } from './grouping';
import type { Settings } from './settings';

/** One server's tools, or the editor's, and how many entries of a request they get. */
interface ToolSet {
  readonly places: number;
  readonly isGrouped: boolean;
}

const EDITOR = 'VS Code and extensions';
const MOST_PREFIX = 13;
const MOST_NAME = 64;
/** MCP tools come from the config files, and Copilot's own are part of the built-in row. */
const COUNTED_ELSEWHERE = /^(mcp|copilot)_/;

/** The fixed sentences around a group's summary, in o200k tokens. */
const GROUP_TEXT = 40;
const GROUPED = {
  text: '',
  tokens: 0,
  reason: 'Folded into a group: it is sent once the model opens that, or when it matches the question.',
};

const withoutRootUnions = memoByObject((schema: JsonObject) => withoutKeys(schema, ['oneOf', 'anyOf', 'allOf']));

export function scanTools(scan: Scan, settings: Settings): void {
  const { cwd, editor, model, measurementOf } = scan.context;
  const defers = /^claude-(opus|sonnet|fable)-(4-[5-9]|[5-9])|^gpt-5\.[4-6]/.test(model.id);
  const fateOf = (name: string, tool: ToolDefinition, set: ToolSet): ToolFate => {
    if (!isForModel(tool)) return { dropped: 'It is for apps only.' };
    if (set.places === 0) return { dropped: 'The other servers take every place that a request has for tools.' };
    const deferred = defers
      ? { text: name, tokens: scan.count(`${name}\n`), reason: 'Deferred by tool search: only its name is sent.' }
      : set.isGrouped
        ? GROUPED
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
    ...serverEntries(scan.readJson(settings.profile.mcp, 'jsonc', lost), ['servers']),
  ];
  const servers = defineEditorServers(scan, entries);
  const ofEditor = (editor?.tools ?? []).filter((tool) => !COUNTED_ELSEWHERE.test(tool.name));
  const sizes = [
    ...servers.map((server) => measurementOf(server).catalog?.tools.filter(isForModel).length ?? 0),
    ofEditor.length,
  ];
  const allPlaces = defers ? sizes : placesOf(sizes);
  const setAt = (index: number): ToolSet => {
    const places = allPlaces[index] ?? 0;
    return { places, isGrouped: places < (sizes[index] ?? 0) };
  };
  for (const [index, server] of servers.entries()) {
    const prefix = `mcp_${server.name
      .toLowerCase()
      .replace(/[^a-z0-9_.-]+/g, '_')
      .slice(0, MOST_PREFIX)}_`;
    const { tools } = addServer(scan, server, {
      ownText: ({ instructions }) =>
        instructions
          ? {
              text: instructions,
              tokens: scan.count(`<instruction forToolsWithPrefix="${prefix}">\n${instructions}\n</instruction>\n`),
            }
          : undefined,
      fateOf: (tool) => fateOf((prefix + tool.name).replaceAll('.', '_').slice(0, MOST_NAME), tool, setAt(index)),
    });
    addGroups(scan, server.name, setAt(index), tools);
  }
  const tools = ofEditor.map(({ name, description, inputSchema }) => {
    const tool = { name, description, inputSchema: asObject(inputSchema) };
    return addTool(scan, { server: EDITOR }, tool, fateOf(name, tool, setAt(servers.length)));
  });
  addGroups(scan, EDITOR, setAt(servers.length), tools);
  if (sizes.some((_, index) => setAt(index).isGrouped)) {
    const why = 'a model writes the summary of each group, and up to ten tools that match the question are added.';
    addUnknowable(scan, 'Summaries of tool groups, and matching tools', why);
    scan.notes.push('A request holds at most 128 tools, so VS Code folds the larger servers into groups.');
  } else
    scan.notes.push(
      defers
        ? 'Tool search is on: a deferred tool costs only its name.'
        : 'With this model every tool is sent in full.',
    );
}

function isForModel(tool: ToolDefinition): boolean {
  const visibility = valueAt(tool._meta, ['ui', 'visibility']);
  return !Array.isArray(visibility) || asStrings(visibility).includes('model');
}

function addGroups(scan: Scan, server: string, { places, isGrouped }: ToolSet, tools: readonly ScannedItem[]): void {
  if (!isGrouped) return;
  const { counter, model } = scan.context;
  const each = counter.tool({ name: 'activate_tools', inputSchema: {} }) + GROUP_TEXT * densityOf(model);
  const reason = `The fixed text of up to ${plural(places, 'group')}, which stand in for the tools.`;
  scan.addWrapper(`Tool groups of ${server}`, Math.round(places * each), tools, reason);
}
