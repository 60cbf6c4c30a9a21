import type { SyntaxNode } from '@lezer/common';
import { isDefinition, type Frame } from '../frame';
import { childrenOf } from '../syntax';
import { UNKNOWN, constantOf, isOpaque, isOpen, named, scalar, type Call, type Value } from '../values';
import { CLASS } from './scopes';

export const UNDEFINED = scalar(null, 'undefined');
/** The root of whatever a caller supplies. That caller's file is the one to tell what it is. */
export const GIVEN: Value = { kind: 'unknown' };

/** What `import * as` gives for one of the project's files. */
export interface Namespace extends Call {
  readonly open: (name: string) => Value;
}

export function isGiven(value: Value | undefined): boolean {
  return value === GIVEN || (value?.kind === 'call' && isGiven(value.receiver));
}

export function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'text') return value.value !== '' || (value.partial ? undefined : false);
  if (value.kind === 'scalar') return Boolean(value.value);
  return isOpaque(value) ? undefined : true;
}

export function itemsOf(value: Value): readonly Value[] {
  return value.kind === 'list' ? value.items : [isGiven(value) ? GIVEN : UNKNOWN];
}

export function keyFrom(value: Value | undefined): string | undefined {
  return constantOf(value) === undefined ? undefined : String(constantOf(value));
}

export function keyNodeOf(entry: SyntaxNode): SyntaxNode | undefined {
  return childrenOf(entry).find(({ name }) => /Definition$|^(?:PropertyName|String|Number|\[)$/.test(name));
}

/** The key of a property, class member or pattern. */
export function keyOf(entry: SyntaxNode, frame: Frame): string | undefined {
  const node = keyNodeOf(entry);
  if (node && /Definition$|Name$/.test(node.name)) return frame.written(node);
  return keyFrom(frame.valueOf(node?.name === '[' ? node.nextSibling : node));
}

export function memberOf(owner: Value, name: string): Value {
  if (isDefinition(owner) && CLASS.test(owner.node.name)) {
    return memberOf(owner.frame.valueOf(owner.node.getChild('ClassBody')), name);
  }
  if (owner.kind === 'dictionary') {
    const isSupplied = owner.isInstance ?? owner.spreads?.some(isGiven);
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
