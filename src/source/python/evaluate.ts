import type { SyntaxNode } from '@lezer/common';
import type { Frame } from '../frame';
import { commonValue, quoted } from '../literals';
import { childrenOf, entriesOf } from '../syntax';
import { joined, unescaped } from '../texts';
import {
  UNKNOWN,
  constantOf,
  dictionaryOf,
  doubted,
  isNone,
  isOpaque,
  listOf,
  named,
  scalar,
  type Value,
} from '../values';
import { resultOf } from './builtins';
import { argumentsOf, turnsOf, writtenCall } from './calls';
import { attributeOf, decoratorsOf } from './classes';
import { isDecorated, sumOf } from './definitions';
import { lookUp } from './names';
import { isClass, itemOf, spreadOf, thing, thingOf } from './things';

function truthOf(value: Value): boolean | undefined {
  if (constantOf(value) !== undefined) return Boolean(constantOf(value));
  return value.kind === 'dictionary' && value.fields.size > 0 ? true : undefined;
}

function binaryOf(node: SyntaxNode, frame: Frame): Value {
  const children = childrenOf(node);
  const operator = children.slice(1, -1).map((child) => frame.written(child));
  const [left, right] = [frame.valueOf(children[0]), frame.valueOf(children.at(-1))];
  switch (operator[0]) {
    case '+':
      return sumOf(left, right, frame.spanOf(node));
    case '|':
      return [left.kind, right.kind].includes('dictionary')
        ? sumOf(left, right)
        : named('Union', undefined, [left, right]);
    case '%':
      return doubted(left);
    case 'or':
      if (truthOf(left) !== undefined) return truthOf(left) ? left : right;
      return thingOf(left)?.isParameter && right.kind !== 'call' ? left : doubted(left.kind === 'text' ? left : right);
    case 'is':
      if (!isNone(right) || isOpaque(left)) return UNKNOWN;
      return scalar(isNone(left) !== operator.includes('not'));
    default:
      return UNKNOWN;
  }
}

function stringOf(node: SyntaxNode, frame: Frame): Value {
  const isRaw = /^f?r/i.test(frame.written(node));
  return quoted(node, frame, (written) => {
    const text = node.name === 'FormatString' ? written.replace(/([{}])\1/g, '$1') : written;
    return isRaw ? text : unescaped(text, 'keep');
  });
}

function subscriptOf(owner: Value, items: readonly Value[]): Value {
  if (owner.kind !== 'call') return itemOf(owner, items[0]) ?? UNKNOWN;
  return isClass(owner) ? owner : thing(owner.name, { receiver: owner, args: items });
}

export function evaluate(node: SyntaxNode, frame: Frame): Value {
  const children = childrenOf(node);
  const [first, second, third] = children;
  switch (node.name) {
    case 'String':
    case 'FormatString':
      return stringOf(node, frame);
    case 'ContinuedString':
      return joined(
        children.map((child) => frame.valueOf(child)),
        frame.spanOf(node),
      );
    case 'Ellipsis':
      return named('...');
    case 'VariableName':
      return lookUp(node, frame);
    case 'BinaryExpression':
      return binaryOf(node, frame);
    case 'ConditionalExpression': {
      const truth = truthOf(frame.valueOf(third));
      if (truth !== undefined) return frame.valueOf(truth ? first : children[4]);
      const [yes, no] = [frame.valueOf(first), frame.valueOf(children[4])];
      return doubted(yes.kind === 'text' && no.kind === 'text' && no.value.length < yes.value.length ? no : yes);
    }
    case 'MemberExpression':
      if (second?.name === 'Subscript') return subscriptOf(frame.valueOf(first), argumentsOf(second, frame).args);
      return attributeOf(frame.valueOf(first), frame.written(third));
    case 'ArrayExpression':
    case 'TupleExpression':
    case 'SetExpression':
      return listOf(argumentsOf(node, frame).args);
    case 'ArrayComprehensionExpression': {
      const list = listOf(turnsOf(node, frame).map((turn) => turn.valueOf(second)));
      return node.getChild('if') ? doubted(list) : list;
    }
    case 'DictionaryExpression': {
      const entries = entriesOf(node).map((entry) => [frame.valueOf(entry[0]), frame.valueOf(entry.at(-1))] as const);
      const dictionary = dictionaryOf(
        entries.map(([key, value]) => (key.kind === 'text' ? [key.value, value] : spreadOf(value))),
      );
      return { ...dictionary, keys: entries.map(([key]) => key), written: { node, span: frame.spanOf(node) } };
    }
    case 'CallExpression':
      return resultOf(writtenCall(frame.valueOf(first), node.getChild('ArgList'), frame));
    case 'FunctionDefinition':
    case 'ClassDefinition': {
      const isWrapper = isDecorated(node, frame, /^@(?:functools\.)?wraps\(/);
      const wrapped = isWrapper ? decoratorsOf({ node, frame }).find(({ name }) => name === 'wraps') : undefined;
      return wrapped?.args[0] ?? thing(frame.written(node.getChild('VariableName')), { node, frame });
    }
    default:
      return commonValue(node, frame);
  }
}
