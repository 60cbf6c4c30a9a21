import type { SyntaxNode } from '@lezer/common';
import { childrenOf, type Reader } from '../reader';
import { UNKNOWN, named, type Value } from '../values';
import type { Namespace } from './exports';
import { CLASS } from './scopes';
import { GIVEN, UNDEFINED, isClosure, isGiven, isOpen, scalar, type ScriptObject } from './values';

export function keyNodeOf(entry: SyntaxNode): SyntaxNode | undefined {
  return childrenOf(entry).find(({ name }) => /Definition$|^(?:PropertyName|String|Number|\[)$/.test(name));
}

export function keyFrom(value: Value): string | undefined {
  return value.kind === 'scalar' || (value.kind === 'text' && !value.partial) ? String(value.value) : undefined;
}

/** The list that a `for … of` statement, or a call such as `forEach`, goes through. */
export function loopedOver(node: SyntaxNode | null | undefined, reader: Reader): SyntaxNode | undefined {
  if (node?.name === 'ForStatement') return childrenOf(node.getChild('ForOfSpec')).at(-2);
  const [list, , method] = childrenOf(node?.name === 'CallExpression' ? node.firstChild : null);
  return /^(?:forEach|map|flatMap)$/.test(reader.written(method)) ? list : undefined;
}

export function memberOf(owner: Value, name: string): Value {
  if (isClosure(owner) && CLASS.test(owner.node.name)) {
    return memberOf(owner.frame.valueOf(owner.node.getChild('ClassBody')), name);
  }
  if (owner.kind === 'dictionary') {
    const object: ScriptObject = owner;
    const isSupplied = object.isInstance ?? object.spreads?.some(isGiven);
    return owner.fields.get(name) ?? (isSupplied ? named(name, GIVEN) : isOpen(owner) ? UNKNOWN : UNDEFINED);
  }
  if (owner.kind === 'list' && /^(?:\d+|length)$/.test(name)) {
    const known = name === 'length' ? owner.items : owner.items.slice(0, Number(name));
    if (known.includes(UNKNOWN)) return UNKNOWN;
    return name === 'length' ? scalar(known.length) : (owner.items[Number(name)] ?? UNDEFINED);
  }
  if (owner.kind === 'call' && 'open' in owner) return (owner as Namespace).open(name);
  if (owner.kind === 'call' && owner.name === 'Number' && name === 'MAX_SAFE_INTEGER') return scalar(Number[name]);
  return owner === UNDEFINED ? owner : named(name, owner);
}
