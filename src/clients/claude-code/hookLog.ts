import { sha256 } from '../../base/hash';
import { asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import { tryParseJson } from '../../formats/json';
import type { LogEvent } from '../logs';

/** On other events, plain output is shown to the user alone. */
const SENDS_OUTPUT = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion'];
/** Longer context is replaced by a preview, which only the record of the whole event holds. */
const MOST_CHARACTERS = 10_000;

/** A command may hold a key, so only its digest is kept. */
export function handlerId(label: string): string {
  return sha256(label).slice(0, 16);
}

/** What hooks added to the conversation. Context that was given as JSON is not always logged with its command. */
export function hookEvents(record: JsonObject): LogEvent[] {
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
