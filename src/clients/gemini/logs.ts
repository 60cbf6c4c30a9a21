import { join } from 'node:path';
import { asArray, asObject, asString, asStringMap, valueAt, type JsonObject } from '../../base/values';
import { caseless, pathsOf } from '../../files/host';
import { isInside } from '../../files/paths';
import type { Place } from '../client';
import type { LineLog, LogEvent, LogFormat } from '../logs';
import { logsIn, resultOf, timeOf, turnOf, useOf } from '../shared/logRecords';
import { readState, userFolder } from './settings';

export const logs: LogFormat = {
  outputCap: 'Lower tools.truncateToolOutputThreshold in settings.json.',
  files,
  eventsOf,
};

function files(place: Place): LineLog[] {
  const { tree, host, cwd } = place;
  const key = caseless(host, cwd);
  const projects = Object.entries(asStringMap(readState(place, 'projects.json').projects));
  return projects.flatMap(([folder, project]): LineLog[] => {
    if (!project || !isInside(key, folder, pathsOf(host))) return [];
    const chats = join(userFolder(host), 'tmp', project, 'chats');
    const ofSubagents = tree.list(chats).flatMap((name) => (name.includes('.') ? [] : logsIn(tree, join(chats, name))));
    return [
      ...logsIn(tree, chats).map((path) => ({ path, cwd: folder === key ? cwd : folder })),
      ...ofSubagents.map((path) => ({ path, isSubagent: true })),
    ];
  });
}

function eventsOf(value: unknown): LogEvent[] | undefined {
  const record = asObject(value);
  if (typeof record.projectHash === 'string') {
    // Clearing starts a new log, whose header is the only sign of it.
    const isSubagent = record.kind === 'subagent';
    return [
      { type: 'about', isSubagent },
      { type: 'reset', time: timeOf(record.startTime) },
    ];
  }
  // Compression and rewinding take messages out of the history, in records that have no date.
  if (record.$rewindTo ?? valueAt(record, ['$patch', 'removeIds'])) return [{ type: 'reset', time: 0 }];
  if (record.$set ?? record.$patch) return [];
  if (typeof record.id !== 'string' || typeof record.type !== 'string') return undefined;
  if (record.type !== 'gemini') return [];
  const time = timeOf(record.timestamp);
  // The whole message is logged again each time that it gains a call.
  return [
    ...turnOf([asObject(record.tokens).input], { id: record.id, time, model: asString(record.model) }),
    ...asArray(record.toolCalls).flatMap((call) => callEvents(asObject(call), time)),
  ];
}

function callEvents({ id, name, args, result }: JsonObject, time: number): LogEvent[] {
  if (name === 'activate_skill') return useOf('skill', asObject(args).name, time, id);
  const use =
    name === 'invoke_agent' ? useOf('subagent', asObject(args).agent_name, time, id) : useOf('tool', name, time, id);
  const texts = asArray(result).flatMap(
    (part) => asString(valueAt(part, ['functionResponse', 'response', 'output']) ?? asObject(part).text) ?? [],
  );
  return texts.length > 0 ? [...use, ...resultOf(id, texts.join('\n'))] : use;
}
