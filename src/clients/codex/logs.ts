import { basename, dirname, join } from 'node:path';
import { asNumber, asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import { Disk } from '../../files/disk';
import type { Host } from '../../files/host';
import type { FileTree } from '../../files/tree';
import { tryParseJson } from '../../formats/json';
import type { Place } from '../client';
import type { LineLog, LogEvent, LogFormat } from '../logs';
import { logsIn, resultOf, textOf, timeOf, turnOf, useOf, type TurnDetails } from '../shared/logRecords';
import { codexHome } from './config';

const CALLS = ['function_call', 'custom_tool_call'];
const SHELLS = ['exec', 'exec_command', 'shell', 'shell_command'];
/** The model opens a skill by reading its file. A patch or a commit that only names the file is no use of it. */
const READING = /\b(?:cat|sed|head|tail|nl|less|bat|type|Get-Content)\s[^\n;&|>]*/g;
const SKILL_FILE = /(?<=[\\/])([^\\/\s"'*]+)[\\/]+SKILL\.md/g;
/** What Codex adds to a prompt in which the user wrote `$name`. */
const INVOKED_SKILL = /^<skill>\s*<name>([^<]+)<\/name>/;

export const logs: LogFormat = {
  outputCap: 'Set tool_output_token_limit in config.toml.',
  // A skill that is read as a file is known only by its folder.
  isCallTo: (name, { kind, source }) =>
    kind === 'skill' && source !== undefined && basename(dirname(source.path)) === name,
  files,
  eventsOf,
};

/** Logs are filed by the year, month and day of their start. An old one may have been resumed since. */
function files({ tree, host }: Place): LineLog[] {
  return [...dayFolders(tree, host), join(codexHome(host), 'archived_sessions')]
    .flatMap((folder) => logsIn(tree, folder))
    .map((path) => ({ path, mayBeElsewhere: true }));
}

function dayFolders(tree: FileTree, host: Host): string[] {
  const below = (folder: string): string[] => tree.list(folder).map((name) => join(folder, name));
  return below(join(codexHome(host), 'sessions'))
    .flatMap(below)
    .flatMap(below);
}

/** Of the last day on which Codex was started. They are listed past `place.tree`, so that a new one costs no analysis. */
export function latestLogs({ host }: Place): string[] {
  const tree = new Disk().view();
  return dayFolders(tree, host)
    .sort()
    .slice(-1)
    .flatMap((folder) => logsIn(tree, folder));
}

function eventsOf(value: unknown): LogEvent[] | undefined {
  const record = asObject(value);
  if (typeof record.type !== 'string' || !record.payload) return undefined;
  const [payload, time] = [asObject(record.payload), timeOf(record.timestamp)];
  switch (record.type) {
    case 'session_meta': {
      const isSubagent = 'subagent' in asObject(payload.source) || payload.thread_source === 'subagent';
      return [{ type: 'about', cwd: asString(payload.cwd), version: asString(payload.cli_version), isSubagent }];
    }
    case 'token_usage_record':
      return replyEvents(payload.usage, payload.thread_token_usage, { time, model: asString(payload.model) });
    case 'compacted':
      return [{ type: 'reset', time }];
    case 'event_msg':
      return noticeEvents(payload, time);
    case 'response_item':
      return itemEvents(payload, time);
    default:
      return [];
  }
}

/** A reply is logged with its model, then with its window, and again when a rate limit changes. The running total names it. */
function replyEvents(usage: unknown, total: unknown, turn: TurnDetails): LogEvent[] {
  return turnOf([asObject(usage).input_tokens], { ...turn, id: asNumber(asObject(total).total_tokens)?.toString() });
}

function noticeEvents(payload: JsonObject, time: number): LogEvent[] {
  const [info, item] = [asObject(payload.info), asObject(payload.item)];
  const window = asNumber(info.model_context_window);
  if (payload.type === 'token_count')
    return replyEvents(info.last_token_usage, info.total_token_usage, { time, window });
  if (payload.type === 'item_completed' && item.type === 'McpToolCall')
    return serverCallEvents(item.id, item, item.result, time);
  if (payload.type === 'mcp_tool_call_end')
    return serverCallEvents(payload.call_id, asObject(payload.invocation), valueAt(payload, ['result', 'Ok']), time);
  return [];
}

/** Only these notices show the calls that a script in `exec` really made. */
function serverCallEvents(id: unknown, { server, tool }: JsonObject, result: unknown, time: number): LogEvent[] {
  if (typeof server !== 'string' || typeof tool !== 'string') return [];
  const name = [`mcp__${server}`, tool].map((part) => part.replace(/\W/gu, '_')).join('.');
  return [...useOf('tool', name, time, id), ...resultOf(id, textOf(asObject(result).content))];
}

function itemEvents(item: JsonObject, time: number): LogEvent[] {
  const type = asString(item.type) ?? '';
  if (CALLS.includes(type)) return callEvents(item, time);
  if (CALLS.some((call) => type === `${call}_output`)) return resultOf(item.call_id, textOf(item.output));
  const isPrompt = type === 'message' && item.role === 'user';
  return isPrompt ? useOf('skill', INVOKED_SKILL.exec(textOf(item.content))?.[1], time, item.id) : [];
}

function callEvents(call: JsonObject, time: number): LogEvent[] {
  const [name = '', namespace, id] = [asString(call.name), asString(call.namespace), asString(call.call_id)];
  if (namespace?.startsWith('mcp__')) return useOf('tool', `${namespace}.${name}`, time, id);
  const input = asObject(tryParseJson(asString(call.arguments) ?? '{}'));
  if (name === 'spawn_agent') return useOf('subagent', input.agent_type ?? 'default', time, id);
  const command = SHELLS.includes(name) ? asStrings(call.input ?? input.cmd ?? input.command).join(' ') : '';
  const skills = (command.match(READING) ?? []).flatMap((reading) => [...reading.matchAll(SKILL_FILE)]);
  return [
    ...useOf('tool', name, time, id),
    ...[...new Set(skills.map(([, folder]) => folder))].flatMap((skill) => useOf('skill', skill, time)),
  ];
}
