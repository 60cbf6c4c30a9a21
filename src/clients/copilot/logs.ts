import { join } from 'node:path';
import { asNumber, asObject, asString, valueAt, type JsonObject } from '../../base/values';
import type { Place } from '../client';
import type { LineLog, LogEvent, LogFormat } from '../logs';
import { resultOf, textOf, timeOf, turnOf, useOf } from '../shared/logRecords';
import { copilotHome } from './settings';

/** Subagents, compaction and other work in the background are logged in the same file. */
const MAIN_INTERACTIONS: readonly unknown[] = [undefined, 'conversation-agent', 'conversation-user'];

export const logs: LogFormat = { files, eventsOf };

function files({ tree, host }: Place): LineLog[] {
  const folder = join(copilotHome(host), 'session-state');
  return tree
    .list(folder)
    .map((name) => ({ path: join(folder, name, 'events.jsonl'), mayBeElsewhere: true }))
    .filter(({ path }) => tree.kind(path) === 'file');
}

function eventsOf(value: unknown): LogEvent[] | undefined {
  const record = asObject(value);
  if (typeof record.type !== 'string' || !record.data) return undefined;
  const [data, time] = [asObject(record.data), timeOf(record.timestamp)];
  switch (record.type) {
    case 'session.start':
      return [
        { type: 'about', cwd: asString(valueAt(data, ['context', 'cwd'])), version: asString(data.copilotVersion) },
      ];
    case 'session.usage_record':
      return record.agentId ? [] : replyEvents(asObject(data.usage), time);
    case 'session.context_cleared':
    case 'session.compaction_complete':
      return record.agentId || data.success === false ? [] : [{ type: 'reset', time }];
    case 'tool.execution_start':
      return callEvents(data, time);
    case 'tool.execution_complete':
      return resultOf(data.toolCallId, textOf(asObject(data.result).content));
    case 'skill.invoked':
    case 'skill.invoked_ref':
      // When the model chooses a skill, its call is counted already.
      return data.trigger === 'user-invoked' ? useOf('skill', data.name, time, record.id) : [];
    default:
      return [];
  }
}

function replyEvents(usage: JsonObject, time: number): LogEvent[] {
  if (!MAIN_INTERACTIONS.includes(usage.interactionType)) return [];
  const [id, model, window] = [asString(usage.apiCallId), asString(usage.model), asNumber(usage.maxPromptTokens)];
  return turnOf([usage.inputTokens], { id, time, model, window });
}

function callEvents({ toolCallId: id, toolName, arguments: input }: JsonObject, time: number): LogEvent[] {
  if (toolName === 'skill') return useOf('skill', asObject(input).skill, time, id);
  if (toolName === 'task') return useOf('subagent', asObject(input).agent_type, time, id);
  return useOf('tool', toolName, time, id);
}
