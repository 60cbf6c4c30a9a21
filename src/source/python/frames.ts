import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../../base/memo';
import { spend } from '../../base/timeLimit';
import type { Modules } from '../modules';
import { Reader, entriesOf } from '../reader';
import { UNKNOWN, type Fields, type Value } from '../values';
import { loopOf } from './scopes';
import { itemsOf, listOf, type Arguments, type Defined } from './things';

const MOST_FRAMES = 20_000;
const DEEPEST_CALLS = 16;

/** The values of parameters and loop variables, by where the function or loop starts. */
export const frames = new WeakMap<Reader, ReadonlyMap<number, Fields>>();
const runOf = memoByObject((_: Modules) => ({ frames: 0, active: new Set<string>() }));

/** A reader of the same file, for one call of a function or one turn of a loop. */
function frameOf(outer: Reader, scope: SyntaxNode, given: Fields): Reader {
  if (++runOf(outer.modules).frames > MOST_FRAMES) throw new RangeError('The code makes too many calls to follow.');
  spend(scope.to - scope.from);
  const frame = new Reader(outer.file, outer.syntax, outer.modules);
  frames.set(frame, new Map(frames.get(outer)).set(scope.from, given));
  return frame;
}

/** Stops recursion and circular imports. */
export function once<T>(step: string, { file, modules }: Reader, task: () => T): T | undefined {
  const { active } = runOf(modules);
  const key = `${file.path}:${step}`;
  if (active.has(key) || active.size > DEEPEST_CALLS) return undefined;
  active.add(key);
  const result = task();
  active.delete(key);
  return result;
}

/** The frame in which a function's body runs with these arguments. */
export function entered({ node, reader, receiver }: Defined, { args, fields, partial }: Arguments): Reader {
  const positional = receiver ? [receiver, ...args] : [...args];
  const keywords = new Map(fields);
  const given = new Map<string, Value>();
  for (const entry of entriesOf(node.getChild('ParamList'))) {
    const [first = '', second = ''] = entry.map((part) => reader.written(part));
    if (first === '*') given.set(second, listOf(positional.splice(0)));
    else if (first === '**') given.set(second, { kind: 'dictionary', fields: keywords, partial });
    else if (first !== '/') {
      const hasDefault = entry.some(({ name }) => name === 'AssignOp');
      const value = keywords.get(first) ?? positional.shift() ?? (hasDefault && reader.valueOf(entry.at(-1)));
      if (value) given.set(first, value);
      keywords.delete(first);
    }
  }
  return frameOf(reader, node, given);
}

/** One frame for each turn of a loop, or the same frame where its items are not known. */
export function turnsOf(loop: SyntaxNode, reader: Reader): Reader[] {
  const { targets, over } = loopOf(loop);
  return (itemsOf(reader.valueOf(over)) ?? [UNKNOWN]).map((item) => {
    const values = targets.length > 1 ? itemsOf(item) : [item];
    return frameOf(reader, loop, new Map(targets.map((name, at) => [reader.written(name), values?.[at] ?? UNKNOWN])));
  });
}
