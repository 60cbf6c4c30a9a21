import { isDefinition } from '../frame';
import { LONGEST_TEXT, dedented, joined } from '../texts';
import { UNKNOWN, doubted, listOf, type Text, type Value } from '../values';
import { returnOf } from './calls';
import { attributeOf } from './classes';
import { docstringOf, itemsOf, sumOf } from './definitions';
import { NONE, isFunction, itemOf, thingOf, type Arguments, type Thing } from './things';

/** What a call gives, where a function can be followed or a built-in is well known. Otherwise the call itself. */
export function resultOf(call: Thing): Value {
  return isDefinition(call.callee) ? returnOf(call) : (builtInResult(call) ?? call);
}

function builtInResult(call: Thing): Value | undefined {
  const { name, receiver } = call;
  if (receiver?.kind === 'text') {
    if (name === 'format') return formatted(receiver, call);
    if (name === 'join') return joined(itemsOf(call.args[0]) ?? [], undefined, receiver.value);
    if (/^[lr]?strip$/.test(name)) return { ...receiver, value: receiver.value.trim() };
    return doubted(receiver);
  }
  const isSetting = name === 'getenv' || (name === 'get' && thingOf(receiver)?.name === 'environ');
  if (isSetting) return call.args[1] && doubted(call.args[1]);
  if (receiver?.kind === 'dictionary') {
    const { keys = [], fields, partial } = receiver;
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
  const keywords: Value = { kind: 'dictionary', fields: call.fields, partial: call.partial };
  if (first?.kind === 'dictionary') return sumOf(first, keywords);
  return !first && name === 'dict' && call.fields.size > 0 ? keywords : undefined;
}

function formatted(template: Text, { args, fields }: Arguments): Value {
  const positional = [...args];
  let { partial } = template;
  const value = template.value.replace(/([{}])\1|\{([^{}]*)\}/g, (_, brace?: string, key?: string) => {
    if (brace) return brace;
    const filling = key ? (fields.get(key) ?? args[Number(key)]) : positional.shift();
    partial ||= filling?.kind === 'text' ? filling.partial : filling?.kind !== 'scalar';
    return filling?.kind === 'text' || filling?.kind === 'scalar' ? String(filling.value) : '';
  });
  if (value.length > LONGEST_TEXT) return doubted(template);
  return { ...template, value, partial, extensible: false };
}
