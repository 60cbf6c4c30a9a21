import { basename, join } from 'node:path';
import { unique } from '../../base/collections';
import { sha256 } from '../../base/hash';
import { asArray, asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import { Disk } from '../../files/disk';
import { caseless } from '../../files/host';
import type { FileTree } from '../../files/tree';
import { tryParseJson } from '../../formats/json';
import type { Place } from '../client';
import type { LineLog, LogEvent, LogFormat } from '../logs';
import { newestFirst, partOfLog } from '../shared/installed';
import { logsIn, resultOf, textOf, timeOf, turnOf, useOf } from '../shared/logRecords';
import { configFolder, projectSlug } from './settings';

const COMMAND = /^(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>\/?([^<\s]+)<\/command-name>/;

export const logs: LogFormat = {
  outputCap: 'Set MAX_MCP_OUTPUT_TOKENS, which caps the result of an MCP tool.',
  logsHooks: true,
  files,
  eventsOf,
};

/** The logs of this folder, and of the one where a conversation started last. */
export function latestLogs({ host, cwd }: Place): string[] {
  const tree = new Disk().view();
  const projects = join(configFolder(host), 'projects');
  const folders = newestFirst(tree.list(projects).map((name) => join(projects, name))).slice(0, 2);
  return unique([join(projects, projectSlug(cwd)), ...folders]).flatMap((folder) => logsIn(tree, folder));
}

/** With tool search, the list of deferred tools is logged before the first reply. */
export function ranWithoutToolSearch({ host, cwd }: Place): boolean {
  const paths = logsIn(new Disk().view(), join(configFolder(host), 'projects', projectSlug(cwd)));
  const start = partOfLog(newestFirst(paths)[0] ?? '', 'start');
  return (
    start.includes('"skill_listing"') &&
    start.includes('"type":"assistant"') &&
    !start.includes('"deferred_tools_delta"')
  );
}

/** `a/b` and `a-b` share a folder, so only the records tell whose a log is. */
function files({ tree, host, cwd }: Place): LineLog[] {
  const projects = join(configFolder(host), 'projects');
  const slugOf = (path: string): string => caseless(host, projectSlug(path));
  const slug = slugOf(cwd);
  const startingWith = (start: string): string[] =>
    tree.list(projects).filter((name) => caseless(host, name).startsWith(start));
  const names = slug.length < cwd.length ? startingWith(slug) : [projectSlug(cwd)];
  // Conversations that started in a subfolder. A neighbour such as `shop-old` is passed over without being opened.
  const below = startingWith(`${slug}-`).filter((name) =>
    tree.list(cwd).some((child) => caseless(host, `${name}-`).startsWith(`${slugOf(join(cwd, child))}-`)),
  );
  return unique([...names, ...below])
    .flatMap((name) => logsIn(tree, join(projects, name)))
    .flatMap((path) => [
      { path, isSubagent: basename(path).startsWith('agent-') },
      ...logsBelow(tree, join(path.replace(/\.jsonl$/, ''), 'subagents')).map((path) => ({ path, isSubagent: true })),
    ])
    .map((log) => ({ ...log, mayBeElsewhere: true }));
}

/** The agents of a workflow log to `workflows/<run>`. The depth is limited, since a link may lead in a circle. */
function logsBelow(tree: FileTree, folder: string, depth = 4): string[] {
  return tree.list(folder).flatMap((name) => {
    if (name.endsWith('.jsonl')) return join(folder, name);
    return depth > 0 && !name.endsWith('.json') ? logsBelow(tree, join(folder, name), depth - 1) : [];
  });
}

function eventsOf(value: unknown): LogEvent[] | undefined {
  const record = asObject(value);
  if (typeof record.type !== 'string') return undefined;
  const cwd = asString(record.cwd);
  const about: LogEvent[] = cwd ? [{ type: 'about', cwd, version: asString(record.version) }] : [];
  const events = messageEvents(record, timeOf(record.timestamp));
  // A sidechain has a window of its own, and older releases log it among the main conversation's records.
  const kept = record.isSidechain ? events.filter(({ type }) => type === 'use' || type === 'result') : events;
  return [...about, ...kept];
}

function messageEvents(record: JsonObject, time: number): LogEvent[] {
  const message = asObject(record.message);
  const blocks = asArray(message.content).map(asObject);
  if (record.type === 'attachment') return hookEvents(record);
  if (record.type === 'system')
    return record.subtype === 'compact_boundary'
      ? [{ type: 'reset', time }]
      : commandEvents(record, record.content, time);
  if (record.type === 'user')
    return [
      ...commandEvents(record, message.content, time),
      ...blocks.flatMap((block) =>
        block.type === 'tool_result' ? resultOf(block.tool_use_id, textOf(block.content)) : [],
      ),
    ];
  if (record.type !== 'assistant' || record.isApiErrorMessage || message.model === '<synthetic>') return [];
  const usage = lastSampling(asObject(message.usage));
  const input = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
  return [
    ...turnOf(input, { id: asString(message.id), time, model: asString(message.model) }),
    ...blocks.flatMap((block) => (block.type === 'tool_use' ? callEvents(block, time) : [])),
  ];
}

/** Where the API sampled several times for one reply, the outer figures are sums. An advisor has a window of its own. */
function lastSampling(usage: JsonObject): JsonObject {
  const iterations = asArray(usage.iterations).map(asObject);
  return iterations.findLast(({ type }) => type === 'message' || type === 'fallback_message') ?? usage;
}

function commandEvents({ uuid }: JsonObject, content: unknown, time: number): LogEvent[] {
  const name = COMMAND.exec(textOf(content))?.[1];
  return name === 'clear' ? [{ type: 'reset', time }] : useOf('skill', name, time, uuid);
}

/** Loading a deferred tool with ToolSearch is not yet a use of it: the call follows under its own name. */
function callEvents({ id, name, input }: JsonObject, time: number): LogEvent[] {
  const { skill, subagent_type: subagent = 'general-purpose' } = asObject(input);
  if (name === 'Skill') return useOf('skill', asString(skill)?.replace(/^\//, ''), time, id);
  return name === 'Agent' || name === 'Task' ? useOf('subagent', subagent, time, id) : useOf('tool', name, time, id);
}

/** On other events, plain output is shown to the user alone. */
const SENDS_OUTPUT = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion'];
/** Longer context is replaced by a preview, which only the record of the whole event holds. */
const MOST_CHARACTERS = 10_000;

/** A command may hold a key, so only its digest is kept. */
export function handlerId(label: string): string {
  return sha256(label).slice(0, 16);
}

/** What hooks added to the conversation. Context that was given as JSON is not always logged with its command. */
function hookEvents(record: JsonObject): LogEvent[] {
  const { type, hookEvent: event, command, content, stdout } = asObject(record.attachment);
  if (typeof event !== 'string') return [];
  if (type === 'hook_additional_context') return asStrings(content).map((text) => ({ type: 'hook', event, text }));
  if (type !== 'hook_success') return [];
  const context = asString(valueAt(tryParseJson(asString(stdout) ?? ''), ['hookSpecificOutput', 'additionalContext']));
  const printed = SENDS_OUTPUT.includes(event) ? asString(content) : undefined;
  const text = context && context.length <= MOST_CHARACTERS ? context : printed;
  return text
    ? [{ type: 'hook', event, handler: typeof command === 'string' ? handlerId(command) : undefined, text }]
    : [];
}
