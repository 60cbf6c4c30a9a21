import type { SyntaxNode } from '@lezer/common';
import { type Reader, childrenOf, dictionaryOf, entriesOf, nodesOf } from './reader';
import { UNKNOWN, called, joined, memberOf, unescaped, type Value } from './values';

const SCOPES = /^(?:Block|ForStatement|ArrowFunction|Function\w+|MethodDeclaration|Property|CatchClause)$/;

export function bind(reader: Reader): void {
  for (const node of nodesOf(reader.syntax, /^(?:VariableDefinition|EnumDeclaration|AssignmentExpression)$/)) {
    if (node.name === 'EnumDeclaration') {
      reader.bind(node.getChild('TypeDefinition') ?? node, SCOPES, node.lastChild ?? undefined);
    } else if (node.name === 'VariableDefinition') {
      const next = node.nextSibling?.name === 'TypeAnnotation' ? node.nextSibling.nextSibling : node.nextSibling;
      const isSet = node.parent?.name === 'VariableDeclaration' && next?.name === 'Equals';
      reader.bind(node, SCOPES, (isSet && nodeAfter(next)) || undefined);
    } else if (node.firstChild?.name === 'VariableName') reader.bind(node.firstChild, SCOPES);
  }
}

function nodeAfter(node: SyntaxNode): SyntaxNode | null {
  return node.nextSibling?.name.endsWith('Comment') ? nodeAfter(node.nextSibling) : node.nextSibling;
}

export function keyOf(node: SyntaxNode | null | undefined, reader: Reader): string | undefined {
  if (node?.name.startsWith('Property')) return reader.written(node);
  const key = reader.valueOf(node?.name === '[' ? node.nextSibling : node);
  return key.kind === 'text' ? key.value : undefined;
}

function property(node: SyntaxNode, reader: Reader): [string | undefined, Value] {
  const children = childrenOf(node);
  const [first] = children;
  if (first?.name === 'Spread') return [undefined, reader.valueOf(children[1])];
  if (node.getChild('ParamList')) return [reader.written(node.getChild('PropertyDefinition')), { kind: 'function' }];
  const key = keyOf(first, reader);
  if (key === undefined || !first) return [undefined, UNKNOWN];
  const written = children[children.findIndex((child) => child.name === ':' || child.name === 'Equals') + 1];
  return [key, children.length === 1 ? reader.lookUp(first) : reader.valueOf(written)];
}

export function evaluate(node: SyntaxNode, reader: Reader): Value {
  const children = childrenOf(node);
  const [first, second, third] = children;
  const items = (list: SyntaxNode | null): Value[] => entriesOf(list).map(([item]) => reader.valueOf(item));
  switch (node.name) {
    case 'String':
    case 'TemplateString':
      return reader.quoted(node, node.getChildren('Interpolation'), (written) => unescaped(written, 'drop'));
    case 'Number':
    case 'UnaryExpression':
      return reader.number(node);
    case 'BooleanLiteral':
      return { kind: 'scalar', value: reader.written(node) === 'true' };
    case 'null':
      return { kind: 'scalar', value: null };
    case 'VariableName':
      return reader.lookUp(node);
    case 'ArrowFunction':
    case 'FunctionExpression':
      return { kind: 'function' };
    case 'ParenthesizedExpression':
      return reader.valueOf(second);
    case 'InstantiationExpression':
      return reader.valueOf(first);
    case 'BinaryExpression':
      if (reader.written(second) === '+')
        return joined([reader.valueOf(first), reader.valueOf(third)], reader.spanOf(node));
      return second?.name === 'as' || second?.name === 'satisfies' ? reader.valueOf(first) : UNKNOWN;
    case 'MemberExpression':
      return third?.name === 'PropertyName' ? memberOf(reader.valueOf(first), reader.written(third)) : UNKNOWN;
    case 'ArrayExpression':
      return { kind: 'list', items: items(node) };
    case 'ObjectExpression':
      return dictionaryOf(node.getChildren('Property').map((child) => property(child, reader)));
    case 'ClassBody':
      return dictionaryOf(
        node.getChildren('PropertyDeclaration').map((field) => {
          const equals = field.getChild('Equals');
          return [reader.written(field.getChild('PropertyDefinition')), reader.valueOf(equals?.nextSibling)];
        }),
      );
    case 'EnumBody':
      return dictionaryOf(entriesOf(node).map(([key, , value]) => [reader.written(key), reader.valueOf(value)]));
    case 'TaggedTemplateExpression':
      return called(reader.valueOf(first), [reader.valueOf(second)], new Map());
    case 'CallExpression':
    case 'NewExpression':
      return called(reader.valueOf(first?.name === 'new' ? second : first), items(node.getChild('ArgList')), new Map());
    default:
      return UNKNOWN;
  }
}
