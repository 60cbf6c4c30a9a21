import type { SyntaxNode } from '@lezer/common';
import { Reader, childrenOf, entriesOf } from '../reader';
import { literal, type Text, type Value } from '../values';
import { writtenCall } from './calls';
import { attributeOf } from './classes';
import { thingOf, type Defined, type Thing } from './things';

export interface Parameter {
  readonly name: string;
  readonly type?: Value;
  readonly initial?: Value;
}

export function nameOf({ node, reader, name }: Defined): Text {
  return literal(name, reader.spanOf(node.getChild('VariableName') ?? node));
}

export function docstringOf({ node, reader }: Defined): Text | undefined {
  const statement = childrenOf(node.getChild('Body'))[1];
  const opening = statement?.name === 'ExpressionStatement' ? statement.firstChild : undefined;
  if (!opening || !/^(?:Continued)?String$/.test(opening.name)) return undefined;
  const value = reader.valueOf(opening);
  // A docstring that cannot be read, such as one that is still being typed, is not a missing one.
  return value.kind === 'text' ? value : { ...literal('', reader.spanOf(opening)), partial: true };
}

/** As they are written: a decorator with arguments has not been called yet. */
export function decoratorsOf({ node, reader }: Pick<Defined, 'node' | 'reader'>): Thing[] {
  return (node.parent?.getChildren('Decorator') ?? []).flatMap((decorator) => {
    const [first, ...rest] = decorator.getChildren('VariableName');
    const value = rest.reduce((owner, name) => attributeOf(owner, reader.written(name)), reader.valueOf(first));
    const list = decorator.getChild('ArgList');
    return list ? writtenCall(value, list, reader) : (thingOf(value) ?? []);
  });
}

export function isDecorated(node: SyntaxNode, reader: Reader, name: RegExp): boolean {
  return node.parent?.getChildren('Decorator').some((decorator) => name.test(reader.written(decorator))) ?? false;
}

function parameterOf(nodes: readonly SyntaxNode[], reader: Reader): Parameter[] {
  if (nodes[0]?.name !== 'VariableName') return [];
  const type = nodes.find((node) => node.name === 'TypeDef');
  const initial = nodes.some((node) => node.name === 'AssignOp') ? reader.valueOf(nodes.at(-1)) : undefined;
  return [{ name: reader.written(nodes[0]), type: type && reader.valueOf(type.lastChild), initial }];
}

/** The named parameters of a function, or the attributes that a class declares itself. */
export function parametersOf({ node, reader }: Defined): Parameter[] {
  const entries = node.getChild('ParamList')
    ? entriesOf(node.getChild('ParamList'))
    : (node.getChild('Body')?.getChildren('AssignStatement') ?? []).map(childrenOf);
  return entries.flatMap((entry) => parameterOf(entry, reader)).filter(({ name }) => !/^(?:self|cls)$/.test(name));
}
