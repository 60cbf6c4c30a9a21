import { memoByObject } from '../../base/memo';
import { asArray, asObject, asString, valueAt, withoutKeys, type JsonObject } from '../../base/values';
import { plural } from '../../base/wording';
import type { ToolDefinition } from '../../formats/toolDefinitions';
import type { ServerDefinition } from '../../mcp/definition';
import type { ScannedItem } from '../../report/item';
import { normaliseModelId } from '../../tokens/models';
import { densityOf, type BuiltIn } from '../shared/builtIn';
import type { Scan } from '../shared/scan';
import { addServer, addTool, byName, FOR_APPS, isForModel, type ToolFate } from '../shared/servers';
import { readQuietly } from '../shared/settings';
import { addUnknowable } from '../shared/unmeasured';
import { placesOf } from './grouping';
import { declaredServers } from './servers';
import type { Settings } from './settings';

/** One server's tools, or the editor's, and how many entries of a request they get. */
interface ToolSet {
  readonly places: number;
  readonly isGrouped: boolean;
}

const EDITOR = 'VS Code and extensions';
const MOST_PREFIX = 13;
const MOST_NAME = 64;
/** MCP tools come from the config files. Those of Copilot and VS Code are part of the built-in row, or never sent. */
const COUNTED_ELSEWHERE =
  /^(mcp|copilot|vscode)_|terminal|_subagent$|^(inline_chat_exit|task_complete|skill|run_task|runTests|runSubagent|manage_todo_list|testFailure|get_task_output|create_and_run_task)$/;
const SEARCHES_TOOLS = /^claude-(?![123]|(sonnet|opus)-4(-[012]|$))|^gpt-(5\.[4-6]|6)/;
/** The built-in tools that tool search leaves in the request. */
const NEVER_DEFERRED =
  /^(memory|get_errors|apply_patch|.*(_in|_into|^create|^read)_file|(file|grep|semantic)_search|list_dir|manage_todo_list|session_store_sql|view_image|fetch_webpage|.*_terminal|get_terminal_output|runSubagent|vscode_(askQ|rename|list).*)$/;

/** The fixed sentences around a group's summary, in o200k tokens. */
const GROUP_TEXT = 40;
const GROUPED = {
  text: '',
  tokens: 0,
  reason: 'Folded into a group: it is sent once the model opens that, or when it matches the question.',
};

const withoutRootUnions = memoByObject((schema: JsonObject) => withoutKeys(schema, ['oneOf', 'anyOf', 'allOf']));

/** `builtIn` is that of the local harness. Without it, these are the servers that the Copilot harness is handed. */
export function scanTools(scan: Scan, settings: Settings, builtIn?: BuiltIn): void {
  const { editor, model, measurementOf } = scan.context;
  const defers = SEARCHES_TOOLS.test(model.id) && !(builtIn && isOwnModel(scan, settings));
  if (defers && builtIn) {
    const names = builtIn.toolNames.filter((name) => !NEVER_DEFERRED.test(name));
    builtIn.removeTools((name) => names.includes(name));
    builtIn.addTokens(scan.count(names.join('\n')));
    addUnknowable(scan, 'Tool search', 'it needs an account, so its tool and directions could not be recorded.');
  }
  const fateOf = (name: string, tool: ToolDefinition, set: ToolSet): ToolFate => {
    if (!isForModel(tool)) return { dropped: FOR_APPS };
    if (set.places === 0) return { dropped: 'The other servers take every place that a request has for tools.' };
    const sent = { name, description: tool.description, inputSchema: withoutRootUnions(tool.inputSchema) };
    if (defers) return { sent, deferred: byName(scan, name) };
    return { sent, deferred: set.isGrouped ? GROUPED : undefined };
  };
  const servers = declaredServers(scan, settings, builtIn !== undefined);
  const ofEditor = (editor?.tools ?? []).filter((tool) => !COUNTED_ELSEWHERE.test(tool.name));
  const sizes = [
    ...servers.map((server) => measurementOf(server).catalog?.tools.filter(isForModel).length ?? 0),
    ofEditor.length,
  ];
  const allPlaces = defers || !builtIn ? sizes : placesOf(sizes);
  const setAt = (index: number): ToolSet => {
    const places = allPlaces[index] ?? 0;
    return { places, isGrouped: places < (sizes[index] ?? 0) };
  };
  // The local harness files instructions under the first word of a server's name, where the last one stays.
  const keyOf = ({ name }: ServerDefinition): string => (builtIn ? `mcp_${shortName(name).split('_')[0] ?? ''}` : name);
  const speakers = new Map(
    servers
      .filter((server, index) => sizes[index] && measurementOf(server).catalog?.instructions)
      .sort((a, b) => a.name.localeCompare(b.name))
      .map((server) => [keyOf(server), server]),
  );
  for (const [index, server] of servers.entries()) {
    const prefix = builtIn ? `mcp_${shortName(server.name)}_` : `${server.name}-`;
    const { tools } = addServer(scan, server, {
      ownText({ instructions: text }) {
        if (!text || speakers.get(keyOf(server)) !== server) return undefined;
        const element = `<instruction forToolsWithPrefix="${keyOf(server)}">\n${text}\n</instruction>\n`;
        return { text, tokens: scan.count(element) };
      },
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
  } else if (builtIn && defers) scan.notes.push('Tool search is on: a deferred tool costs only its name.');
  else if (builtIn) scan.notes.push('With this model every tool is sent in full.');
}

/** A model of the user's own provider gets no tool search. */
function isOwnModel({ context }: Scan, { profile }: Settings): boolean {
  return asArray(readQuietly(context, [profile.models])[0]?.value)
    .flatMap((provider) => asArray(valueAt(provider, ['models'])))
    .some((listed) => normaliseModelId(asString(valueAt(listed, ['id'])) ?? '') === context.model.id);
}

function shortName(server: string): string {
  return server
    .toLowerCase()
    .replace(/[^a-z0-9_.-]+/g, '_')
    .slice(0, MOST_PREFIX);
}

function addGroups(scan: Scan, server: string, { places, isGrouped }: ToolSet, tools: readonly ScannedItem[]): void {
  if (!isGrouped) return;
  const { counter, model } = scan.context;
  const each = counter.tool({ name: 'activate_tools', inputSchema: {} }) + GROUP_TEXT * densityOf(model);
  const reason = `The fixed text of up to ${plural(places, 'group')}, which stand in for the tools.`;
  scan.addWrapper(`Tool groups of ${server}`, Math.round(places * each), tools, reason);
}
