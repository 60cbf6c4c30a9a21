import type { SyntaxNode } from '@lezer/common';
import { type Reader, childrenOf, dictionaryOf, entriesOf, nodesOf } from './reader';
import { UNKNOWN, called, joined, literal, memberOf, named, unescaped, type Parameter, type Value } from './values';

const SCOPES = /^(?:Function|Class)Definition$/;

export function bind(reader: Reader): void {
  for (const node of nodesOf(reader.syntax, /^(?:(?:Assign|Update|For)Statement|ParamList)$/)) {
    const names = node.name === 'ParamList' ? entriesOf(node).map(([name]) => name) : [node.getChild('VariableName')];
    const isSet = node.name === 'AssignStatement' && node.firstChild?.name === 'VariableName';
    if (node.name === 'AssignStatement' && !isSet) continue;
    const value = isSet && node.getChild('AssignOp') ? childrenOf(node).at(-1) : undefined;
    for (const name of names) if (name) reader.bind(name, SCOPES, value);
  }
  for (const node of nodesOf(reader.syntax, SCOPES)) {
    const name = node.getChild('VariableName');
    if (name) reader.bind(name, SCOPES, node, node.parent ?? node);
  }
}

/** Applies a callee to the arguments in a list. Unpacked keywords may hold anything, a description included. */
export function callOf(callee: Value, list: SyntaxNode | null, reader: Reader): Value {
  const args: Value[] = [];
  const fields = new Map<string, Value>();
  for (const [first, second, third] of entriesOf(list)) {
    if (second?.name === 'AssignOp') fields.set(reader.written(first), reader.valueOf(third));
    else if (first?.name !== '**') args.push(second ? UNKNOWN : reader.valueOf(first));
    else if (!fields.has('description')) fields.set('description', UNKNOWN);
  }
  return called(callee, args, fields);
}

function parameterOf(nodes: readonly SyntaxNode[], reader: Reader): Parameter[] {
  if (nodes[0]?.name !== 'VariableName') return [];
  const type = nodes.find((node) => node.name === 'TypeDef');
  const initial = nodes.some((node) => node.name === 'AssignOp') ? reader.valueOf(nodes.at(-1)) : undefined;
  return [{ name: reader.written(nodes[0]), type: type && reader.valueOf(type.lastChild), initial }];
}

function definitionOf(node: SyntaxNode, reader: Reader): Value {
  const name = node.getChild('VariableName');
  const body = node.getChild('Body');
  if (!name || !body) return UNKNOWN;
  const statement = childrenOf(body)[1];
  const opening = statement?.name === 'ExpressionStatement' ? statement.firstChild : undefined;
  const isClass = node.name === 'ClassDefinition';
  const entries = isClass ? body.getChildren('AssignStatement').map(childrenOf) : entriesOf(node.getChild('ParamList'));
  const parameters = entries.flatMap((entry) => parameterOf(entry, reader));
  return {
    kind: 'definition',
    name: literal(reader.written(name), reader.spanOf(name)),
    docstring: opening && /^(?:Continued)?String$/.test(opening.name) ? reader.valueOf(opening) : undefined,
    parameters,
    fields: new Map(isClass ? parameters.map((field) => [field.name, field.initial ?? UNKNOWN]) : []),
  };
}

function stringOf(node: SyntaxNode, reader: Reader): Value {
  const isRaw = /^f?r/i.test(reader.written(node));
  return reader.quoted(node, node.getChildren('FormatReplacement'), (written) => {
    const text = node.name === 'FormatString' ? written.replace(/([{}])\1/g, '$1') : written;
    return isRaw ? text : unescaped(text, 'keep');
  });
}

export function evaluate(node: SyntaxNode, reader: Reader): Value {
  const children = childrenOf(node);
  const [first, second, third] = children;
  const items = (list: SyntaxNode): Value[] =>
    entriesOf(list).map(([item, more]) => (more ? UNKNOWN : reader.valueOf(item)));
  switch (node.name) {
    case 'String':
    case 'FormatString':
      return stringOf(node, reader);
    case 'ContinuedString':
      return joined(
        children.map((child) => reader.valueOf(child)),
        reader.spanOf(node),
      );
    case 'Number':
    case 'UnaryExpression':
      return reader.number(node);
    case 'Boolean':
      return { kind: 'scalar', value: reader.written(node) === 'True' };
    case 'None':
      return { kind: 'scalar', value: null };
    case 'VariableName':
      return reader.lookUp(node);
    case 'ParenthesizedExpression':
      return reader.valueOf(second);
    case 'BinaryExpression': {
      const sides = [reader.valueOf(first), reader.valueOf(third)];
      if (reader.written(second) === '|') return named('Union', undefined, sides);
      return reader.written(second) === '+' ? joined(sides, reader.spanOf(node)) : UNKNOWN;
    }
    case 'MemberExpression':
      if (second?.name === 'Subscript') return called(reader.valueOf(first), items(second), new Map());
      return memberOf(reader.valueOf(first), reader.written(third));
    case 'ArrayExpression':
    case 'TupleExpression':
      return { kind: 'list', items: items(node) };
    case 'DictionaryExpression':
      return dictionaryOf(
        entriesOf(node).map(([key, spread, value]) => {
          const name = reader.valueOf(key);
          return name.kind === 'text' ? [name.value, reader.valueOf(value)] : [undefined, reader.valueOf(spread)];
        }),
      );
    case 'CallExpression':
      return callOf(reader.valueOf(first), node.getChild('ArgList'), reader);
    default:
      return SCOPES.test(node.name) ? definitionOf(node, reader) : UNKNOWN;
  }
}
