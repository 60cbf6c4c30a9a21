import type { SyntaxNode } from '@lezer/common';
import type { Frame } from '../frame';
import { childrenOf, entriesOf } from '../syntax';
import { UNKNOWN, dictionaryOf, doubted, listOf, type Entry, type Value } from '../values';
import { itemsOf } from './definitions';
import { loopOf, statementsOf } from './scopes';
import { callOf, isFunction, spreadOf, type Arguments, type Defined, type Thing } from './things';

export function argumentsOf(list: SyntaxNode | null | undefined, frame: Frame): Arguments {
  const args: Value[] = [];
  const keywords: Entry[] = [];
  for (const [first, second, third] of entriesOf(list)) {
    const sign = second && frame.written(first);
    if (second?.name === 'AssignOp') keywords.push([sign, frame.valueOf(third)]);
    else if (sign === '**') keywords.push(spreadOf(frame.valueOf(second)));
    else if (sign === '*') args.push(...(itemsOf(frame.valueOf(second)) ?? [UNKNOWN]));
    else args.push(second ? UNKNOWN : frame.valueOf(first));
  }
  const { fields, partial } = dictionaryOf(keywords);
  return { args, fields, partial };
}

export function writtenCall(callee: Value, list: SyntaxNode | null, frame: Frame): Thing {
  return callOf(callee, () => argumentsOf(list, frame));
}

/** What a function gives at its last way out. Otherwise the call itself. */
export function returnOf(call: Thing): Value {
  const { callee } = call;
  if (!isFunction(callee)) return call;
  const exits = statementsOf(callee.node.getChild('Body')).filter(({ name }) => name === 'ReturnStatement');
  const [, returned, more] = childrenOf(exits.at(-1));
  if (!returned || more) return call;
  const value = callee.frame.nested(callee.node.from, () => entered(callee, call).valueOf(returned));
  return !value || value.kind === 'unknown' ? call : exits.length > 1 ? doubted(value) : value;
}

/** The frame in which a function's body runs with these arguments. */
export function entered({ node, frame, receiver }: Defined, { args, fields, partial }: Arguments): Frame {
  const positional = receiver ? [receiver, ...args] : [...args];
  const keywords = new Map(fields);
  const given = entriesOf(node.getChild('ParamList')).map((entry): Value | undefined => {
    const name = frame.written(entry[0]);
    if (name === '*') return listOf(positional.splice(0));
    if (name === '**') return { kind: 'dictionary', fields: keywords, partial };
    const value = name === '/' ? undefined : (keywords.get(name) ?? positional.shift());
    keywords.delete(name);
    return value ?? (entry.some((part) => part.name === 'AssignOp') ? frame.valueOf(entry.at(-1)) : undefined);
  });
  return frame.enter(node, given);
}

/** One frame for each turn of a loop, or a single one where its items are not known. */
export function turnsOf(loop: SyntaxNode, frame: Frame): Frame[] {
  const { targets, over } = loopOf(loop);
  const items = itemsOf(frame.valueOf(over)) ?? [UNKNOWN];
  return items.map((item) => frame.enter(loop, targets.length > 1 ? itemsOf(item) : [item]));
}
