import type { SyntaxNode } from '@lezer/common';
import { Reader, childrenOf, dictionaryOf, entriesOf } from '../reader';
import { UNKNOWN, joined, named, unescaped, type Value } from '../values';
import { itemsOfEntry, resultOf, writtenCall } from './calls';
import { attributeOf } from './classes';
import { decoratorsOf, isDecorated } from './definitions';
import { turnsOf } from './frames';
import { lookUp } from './names';
import { NONE, isClass, isNone, itemOf, listOf, sumOf, thing, thingOf, uncertain, type Keyed } from './things';

function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'scalar' || (value.kind === 'text' && !value.partial)) return Boolean(value.value);
  return value.kind === 'dictionary' && value.fields.size > 0 ? true : undefined;
}

function binaryOf(node: SyntaxNode, reader: Reader): Value {
  const children = childrenOf(node);
  const operator = children.slice(1, -1).map((child) => reader.written(child));
  const [left, right] = [reader.valueOf(children[0]), reader.valueOf(children.at(-1))];
  switch (operator[0]) {
    case '+':
      return sumOf(left, right, reader.spanOf(node));
    case '|':
      return [left.kind, right.kind].includes('dictionary')
        ? sumOf(left, right)
        : named('Union', undefined, [left, right]);
    case '%':
      return uncertain(left);
    case 'or':
      if (truthOf(left) !== undefined) return truthOf(left) ? left : right;
      return thingOf(left)?.isParameter && right.kind !== 'call'
        ? left
        : uncertain(left.kind === 'text' ? left : right);
    case 'is':
      if (!isNone(right) || left.kind === 'call' || left.kind === 'unknown') return UNKNOWN;
      return { kind: 'scalar', value: isNone(left) !== operator.includes('not') };
    default:
      return UNKNOWN;
  }
}

function stringOf(node: SyntaxNode, reader: Reader): Value {
  const isRaw = /^f?r/i.test(reader.written(node));
  return reader.quoted(node, node.getChildren('FormatReplacement'), (written) => {
    const text = node.name === 'FormatString' ? written.replace(/([{}])\1/g, '$1') : written;
    return isRaw ? text : unescaped(text, 'keep');
  });
}

function subscriptOf(owner: Value, items: readonly Value[]): Value {
  if (owner.kind !== 'call') return itemOf(owner, items[0]) ?? UNKNOWN;
  return isClass(owner) ? owner : thing(owner.name, { receiver: owner, args: items });
}

export function evaluate(node: SyntaxNode, reader: Reader): Value {
  const children = childrenOf(node);
  const [first, second, third] = children;
  const items = (list: SyntaxNode): Value[] => entriesOf(list).flatMap(([a, b]) => itemsOfEntry(a, b, reader));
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
      return NONE;
    case 'Ellipsis':
      return named('...');
    case 'VariableName':
      return lookUp(node, reader);
    case 'ParenthesizedExpression':
    case 'AwaitExpression':
      return reader.valueOf(second);
    case 'BinaryExpression':
      return binaryOf(node, reader);
    case 'ConditionalExpression': {
      const truth = truthOf(reader.valueOf(third));
      if (truth !== undefined) return reader.valueOf(truth ? first : children[4]);
      const [yes, no] = [reader.valueOf(first), reader.valueOf(children[4])];
      return uncertain(yes.kind === 'text' && no.kind === 'text' && no.value.length < yes.value.length ? no : yes);
    }
    case 'MemberExpression':
      if (second?.name === 'Subscript') return subscriptOf(reader.valueOf(first), items(second));
      return attributeOf(reader.valueOf(first), reader.written(third));
    case 'ArrayExpression':
    case 'TupleExpression':
    case 'SetExpression':
      return listOf(items(node));
    case 'ArrayComprehensionExpression': {
      const list = listOf(turnsOf(node, reader).map((turn) => turn.valueOf(second)));
      return node.getChild('if') ? uncertain(list) : list;
    }
    case 'DictionaryExpression': {
      const entries = entriesOf(node).map((entry) => [reader.valueOf(entry[0]), reader.valueOf(entry.at(-1))] as const);
      const dictionary: Keyed = {
        ...dictionaryOf(entries.map(([key, value]) => [key.kind === 'text' ? key.value : undefined, value])),
        keys: entries.map(([key]) => key),
        written: { node, span: reader.spanOf(node) },
      };
      return dictionary;
    }
    case 'CallExpression':
      return resultOf(writtenCall(reader.valueOf(first), node.getChild('ArgList'), reader));
    case 'FunctionDefinition':
    case 'ClassDefinition': {
      const isWrapper = isDecorated(node, reader, /^@(?:functools\.)?wraps\(/);
      const wrapped = isWrapper ? decoratorsOf({ node, reader }).find(({ name }) => name === 'wraps') : undefined;
      return wrapped?.args[0] ?? thing(reader.written(node.getChild('VariableName')), { node, reader });
    }
    default:
      return UNKNOWN;
  }
}
