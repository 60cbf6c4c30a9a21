import { join } from 'node:path';
import { asArray, asNumber, asObject, asString } from '../../base/values';
import type { FileTree } from '../../files/tree';
import type { LogEvent } from '../logs';

type Event<Type> = Extract<LogEvent, { type: Type }>;

export type TurnDetails = Omit<Event<'turn'>, 'type' | 'tokens'>;

export function logsIn(tree: FileTree, folder: string): string[] {
  return tree
    .list(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));
}

/** A record without a date counts as very old. */
export function timeOf(timestamp: unknown): number {
  return Date.parse(asString(timestamp) ?? '') || 0;
}

/** The text of a message or result, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .flatMap((part) => asString(asObject(part).text) ?? [])
    .join('\n');
}

/** A reply that failed, or that the client made up, has no input and is no turn. */
export function turnOf(parts: readonly unknown[], turn: TurnDetails): LogEvent[] {
  const tokens = parts.reduce<number>((total, part) => total + (asNumber(part) ?? 0), 0);
  return tokens > 0 ? [{ type: 'turn', tokens, ...turn }] : [];
}

export function useOf(kind: Event<'use'>['kind'], name: unknown, time: number, id?: unknown): LogEvent[] {
  return typeof name === 'string' && name ? [{ type: 'use', kind, name, time, id: asString(id) }] : [];
}

export function resultOf(id: unknown, text: string): LogEvent[] {
  return typeof id === 'string' ? [{ type: 'result', id, text }] : [];
}
