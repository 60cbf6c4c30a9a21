import type { SyntaxNode } from '@lezer/common';
import { lazy } from '../../base/memo';
import { Reader, childrenOf, dictionaryOf, entriesOf } from '../reader';
import { UNKNOWN, dedented, joined, type Fields, type Text, type Value } from '../values';
import { attributeOf } from './classes';
import { docstringOf } from './definitions';
import { entered, once } from './frames';
import { statementsOf } from './scopes';
import {
  MOST_ITEMS,
  NONE,
  isClass,
  isFunction,
  itemOf,
  itemsOf,
  listOf,
  sumOf,
  thingOf,
  uncertain,
  type Arguments,
  type Keyed,
  type Thing,
} from './things';

export function argumentsOf(list: SyntaxNode | null | undefined, reader: Reader): Arguments {
  const args: Value[] = [];
  const keywords: [string | undefined, Value][] = [];
  for (const [first, second, third] of entriesOf(list)) {
    if (second?.name === 'AssignOp') keywords.push([reader.written(first), reader.valueOf(third)]);
    else if (reader.written(first) === '**') keywords.push([undefined, reader.valueOf(second)]);
    else args.push(...itemsOfEntry(first, second, reader));
  }
  const { fields, partial } = dictionaryOf(keywords);
  return { args, fields, partial };
}

export function itemsOfEntry(
  first: SyntaxNode | undefined,
  second: SyntaxNode | undefined,
  reader: Reader,
): readonly Value[] {
  if (!second) return [reader.valueOf(first)];
  return (reader.written(first) === '*' ? itemsOf(reader.valueOf(second)) : undefined) ?? [UNKNOWN];
}

/** Arguments are read only when they are asked for, since each may lead to another file. */
export function callOf(callee: Value, read: () => Arguments): Thing {
  const given = lazy(read);
  return {
    kind: 'call',
    name: thingOf(callee)?.name ?? '',
    receiver: thingOf(callee)?.receiver,
    callee,
    get args(): readonly Value[] {
      return given().args;
    },
    get fields(): Fields {
      return given().fields;
    },
    get partial(): boolean | undefined {
      return given().partial;
    },
  };
}

export function writtenCall(callee: Value, list: SyntaxNode | null, reader: Reader): Thing {
  return callOf(callee, () => argumentsOf(list, reader));
}

/** What a call gives, where a function has one way out or a built-in is well known. Otherwise the call itself. */
export function resultOf(call: Thing): Value {
  const { callee } = call;
  if (!isFunction(callee)) return (isClass(callee) ? undefined : builtInResult(call)) ?? call;
  const exits = statementsOf(callee.node.getChild('Body')).filter(({ name }) => name === 'ReturnStatement');
  const [, returned, more] = childrenOf(exits.at(-1));
  if (!returned || more) return call;
  const value = once(String(callee.node.from), callee.reader, () => entered(callee, call).valueOf(returned));
  return !value || value.kind === 'unknown' ? call : exits.length > 1 ? uncertain(value) : value;
}

function builtInResult(call: Thing): Value | undefined {
  const { name, receiver } = call;
  if (receiver?.kind === 'text') {
    if (name === 'format') return formatted(receiver, call);
    if (name === 'join') return joined(itemsOf(call.args[0]) ?? [], undefined, receiver.value);
    if (/^[lr]?strip$/.test(name)) return { ...receiver, value: receiver.value.trim() };
    return uncertain(receiver);
  }
  const isSetting = name === 'getenv' || (name === 'get' && thingOf(receiver)?.name === 'environ');
  if (isSetting) return call.args[1] && uncertain(call.args[1]);
  if (receiver?.kind === 'dictionary') {
    const { keys = [], fields, partial }: Keyed = receiver;
    if (name === 'get') return itemOf(receiver, call.args[0]) ?? (partial ? UNKNOWN : (call.args[1] ?? NONE));
    if (name === 'values') return listOf([...fields.values(), ...(partial ? [UNKNOWN] : [])]);
    if (name === 'items') return listOf(keys.map((key) => listOf([key, itemOf(receiver, key) ?? UNKNOWN])));
    return /^(?:copy|keys)$/.test(name) ? receiver : UNKNOWN;
  }
  if (!/^(?:dedent|cleandoc|getdoc|dict|list|tuple|sorted|get_args|getattr|cast|deepcopy|str|_)$/.test(name))
    return undefined;
  const [first, second] = call.args;
  if (name === 'getattr')
    return first && second?.kind === 'text' && !second.partial ? attributeOf(first, second.value) : undefined;
  if (name === 'cast') return second;
  if (name === 'get_args') return listOf(thingOf(first)?.args ?? [UNKNOWN]);
  if (/^(?:list|tuple|sorted)$/.test(name)) return listOf(itemsOf(first) ?? [UNKNOWN]);
  const text = isFunction(first) ? docstringOf(first) : first;
  if (text?.kind === 'text') return /^(?:str|_)$/.test(name) ? text : { ...text, value: dedented(text.value) };
  return first?.kind === 'dictionary'
    ? sumOf(first, { kind: 'dictionary', fields: call.fields })
    : first
      ? undefined
      : name === 'dict' && call.fields.size > 0
        ? { kind: 'dictionary', fields: call.fields }
        : undefined;
}

function formatted(template: Text, { args, fields }: Arguments): Text {
  const positional = [...args];
  let { partial } = template;
  const value = template.value.replace(/([{}])\1|\{([^{}]*)\}/g, (_, brace?: string, key?: string) => {
    if (brace) return brace;
    const filling = key ? (fields.get(key) ?? args[Number(key)]) : positional.shift();
    partial ||= filling?.kind === 'text' ? filling.partial : filling?.kind !== 'scalar';
    return filling?.kind === 'text' || filling?.kind === 'scalar' ? String(filling.value) : '';
  });
  if (value.length > 100 * MOST_ITEMS) return { ...template, partial: true, extensible: false };
  return { ...template, value, partial, extensible: false };
}
