import type { SyntaxNode } from '@lezer/common';
import type { Frame } from '../frame';
import { childrenOf, entriesOf } from '../syntax';
import { joined, literal } from '../texts';
import { UNKNOWN, dictionaryOf, listOf, type Text, type Value, type Written } from '../values';
import { isClass, spreadOf, thingOf, type Defined } from './things';

export interface Parameter {
  readonly name: string;
  readonly type?: Value;
  readonly initial?: Value;
}

export function nameOf({ node, frame, name }: Defined): Text {
  return literal(name, frame.spanOf(node.getChild('VariableName') ?? node));
}

export function docstringOf({ node, frame }: Defined): Text | undefined {
  const statement = childrenOf(node.getChild('Body'))[1];
  const opening = statement?.name === 'ExpressionStatement' ? statement.firstChild : undefined;
  if (!opening || !/^(?:Continued)?String$/.test(opening.name)) return undefined;
  const value = frame.valueOf(opening);
  // A docstring that cannot be read, such as one that is still being typed, is not a missing one.
  return value.kind === 'text' ? value : { ...literal('', frame.spanOf(opening)), partial: true };
}

export function isDecorated(node: SyntaxNode, frame: Frame, name: RegExp): boolean {
  return node.parent?.getChildren('Decorator').some((decorator) => name.test(frame.written(decorator))) ?? false;
}

function parameterOf(nodes: readonly SyntaxNode[], frame: Frame): Parameter[] {
  if (nodes[0]?.name !== 'VariableName') return [];
  const type = nodes.find((node) => node.name === 'TypeDef');
  const initial = nodes.some((node) => node.name === 'AssignOp') ? frame.valueOf(nodes.at(-1)) : undefined;
  return [{ name: frame.written(nodes[0]), type: type && frame.valueOf(type.lastChild), initial }];
}

/** The named parameters of a function, or the attributes that a class declares itself. */
export function parametersOf({ node, frame }: Defined): Parameter[] {
  const entries = node.getChild('ParamList')
    ? entriesOf(node.getChild('ParamList'))
    : (node.getChild('Body')?.getChildren('AssignStatement') ?? []).map(childrenOf);
  return entries.flatMap((entry) => parameterOf(entry, frame)).filter(({ name }) => !/^(?:self|cls)$/.test(name));
}

/** What a loop over the value meets. */
export function itemsOf(value: Value | undefined): readonly Value[] | undefined {
  if (value?.kind === 'dictionary') return [...(value.keys ?? [UNKNOWN]), ...(value.partial ? [UNKNOWN] : [])];
  if (!isClass(value)) return value?.kind === 'list' ? value.items : undefined;
  return parametersOf(value).flatMap(({ name, initial }) => {
    if (!initial || name.startsWith('_')) return [];
    return thingOf(initial)?.name === 'auto' ? literal(name.toLowerCase(), nameOf(value).span) : initial;
  });
}

export function sumOf(left: Value, right: Value, within?: Written): Value {
  const sides = [left, right];
  if (sides.some(({ kind }) => kind === 'list')) return listOf(sides.flatMap((side) => itemsOf(side) ?? UNKNOWN));
  return sides.some(({ kind }) => kind === 'dictionary') ? dictionaryOf(sides.map(spreadOf)) : joined(sides, within);
}
