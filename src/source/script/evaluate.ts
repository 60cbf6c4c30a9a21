import type { SyntaxNode } from '@lezer/common';
import { isDefinition, type Frame } from '../frame';
import { commonValue, quoted } from '../literals';
import { childrenOf, enclosing, entriesOf, positionOf } from '../syntax';
import { literal, unescaped } from '../texts';
import { UNKNOWN, dictionaryOf, doubted, forced, isOpaque, isOpen, listOf, named, scalar, type Value } from '../values';
import { binary, libraryCall, unary } from './builtins';
import { argumentsOf, branchesOf, closureOf, eitherOf, entryOf, instanceOf, run } from './calls';
import { importOf, imported } from './exports';
import { GIVEN, UNDEFINED, isGiven, keyFrom, keyOf, memberOf } from './members';
import { CLASS, FUNCTION, declarationOf, initialOf, isChanged, loopedOver } from './scopes';

export function evaluate(node: SyntaxNode, frame: Frame): Value {
  const children = childrenOf(node);
  const [first, second, third] = children;
  const at = frame.spanOf(node);
  if (FUNCTION.test(node.name) || CLASS.test(node.name)) return closureOf(node, frame);
  switch (node.name) {
    case 'String':
    case 'TemplateString':
      return quoted(node, frame, (text) => unescaped(text, 'drop'));
    case 'RegExp': {
      const [, ...parts] = /^\/([^]*)\/(\w*)$/.exec(frame.written(node)) ?? [];
      const args = parts.map((part) => literal(part, at));
      return named('RegExp', undefined, args);
    }
    case 'VariableName':
    case 'PropertyDefinition':
      return lookUp(frame.written(node), frame, node);
    case 'VariableDefinition':
      return isChanged(node, frame) ? doubted(bound(node, frame)) : bound(node, frame);
    case 'ObjectPattern':
    case 'ArrayPattern':
      return bound(node, frame);
    case 'this':
      return frame.self ?? frame.valueOf(enclosing(node, /^ClassBody$/));
    case 'ClassBody':
      return node.parent ? instanceOf(node.parent, frame) : UNKNOWN;
    case 'InstantiationExpression':
    case 'PostfixExpression':
      return second?.name === 'ArithOp' ? UNKNOWN : frame.valueOf(first);
    case 'PrefixCast':
      return frame.valueOf(children.at(-1));
    case 'AwaitExpression':
      return isOpaque(frame.valueOf(second)) ? UNKNOWN : frame.valueOf(second);
    case 'UnaryExpression':
      return unary(frame.written(first), frame.valueOf(second), at);
    case 'BinaryExpression':
      return binary(frame.written(second), frame.valueOf(first), () => frame.valueOf(third), at);
    case 'ConditionalExpression':
      return eitherOf(branchesOf(frame.valueOf(first), third, children[4]).map((branch) => frame.valueOf(branch)));
    case 'MemberExpression': {
      const isIndexed = children.at(-1)?.name === ']';
      const key = isIndexed ? keyFrom(frame.valueOf(children.at(-2))) : frame.written(third);
      if (key !== undefined) return memberOf(frame.valueOf(first), key);
      return isGiven(frame.valueOf(children.at(-2))) ? GIVEN : UNKNOWN;
    }
    case 'ArrayExpression':
      return listOf(argumentsOf(node, frame).map(forced));
    case 'ObjectExpression': {
      const entries = node.getChildren('Property').map((entry) => entryOf(entry, frame));
      return { ...dictionaryOf(entries), written: { node, span: at } };
    }
    case 'EnumDeclaration':
      return dictionaryOf(
        entriesOf(node.getChild('EnumBody')).map(([key, , value], index) => [
          frame.written(key),
          (): Value => (value ? frame.valueOf(value) : scalar(index)),
        ]),
      );
    case 'TaggedTemplateExpression': {
      const tag = frame.valueOf(first);
      const text = libraryCall(
        named(tag.kind === 'call' ? tag.name : frame.written(first)),
        [frame.valueOf(second)],
        at,
      );
      return text.kind === 'text' ? text : doubted(frame.valueOf(second));
    }
    case 'CallExpression':
    case 'NewExpression':
      return called(first?.name === 'new' ? second : first, node, frame);
    default:
      return commonValue(node, frame);
  }
}

export function lookUp(name: string, frame: Frame, use = frame.node): Value {
  const declared = declarationOf(name, use, frame);
  if (declared) return frame.ownerOf(declared.scope).valueOf(declared.node);
  return name === 'undefined' ? UNDEFINED : named(name);
}

function called(target: SyntaxNode | undefined, call: SyntaxNode, frame: Frame): Value {
  const callee = frame.valueOf(target);
  const args = argumentsOf(call.getChild('ArgList'), frame);
  if (callee.kind === 'call') {
    const values = args.map(forced);
    const isImport = callee.name === 'require' && !callee.receiver;
    return isImport ? imported('*', keyFrom(values[0]) ?? '', frame) : libraryCall(callee, values, frame.spanOf(call));
  }
  const result = run(callee, args);
  if (result !== UNKNOWN || !isDefinition(callee)) return result;
  return doubted(named(frame.written(target), undefined, args.map(forced)));
}

/** What a declared name or a pattern stands for. */
function bound(node: SyntaxNode, frame: Frame): Value {
  const initial = initialOf(node);
  if (node.parent?.name === 'VariableDeclaration') return frame.valueOf(initial);
  const value = node.parent ? received(node, node.parent, frame) : UNKNOWN;
  if (!initial || (value !== UNDEFINED && !isGiven(value))) return value;
  // An empty object of options says nothing of what callers pass.
  return isGiven(value) && initial.name === 'ObjectExpression' ? value : frame.valueOf(initial);
}

function received(node: SyntaxNode, parent: SyntaxNode, frame: Frame): Value {
  const isRest = node.prevSibling?.name === 'Spread';
  const owner = parent.parent ?? parent;
  const args = frame.givenTo(owner)?.slice(positionOf(node));
  switch (parent.name) {
    case 'ParamList': {
      if (args) return isRest ? listOf(args.map((arg) => forced(arg ?? UNDEFINED))) : forced(args[0] ?? UNDEFINED);
      // A method gives its callback something of its receiver's.
      const list = owner.parent?.name === 'ArgList' && owner.parent.parent?.getChild('MemberExpression')?.firstChild;
      return list && !isGiven(frame.valueOf(list)) ? UNKNOWN : named(frame.written(node), GIVEN);
    }
    case 'ForOfSpec':
      return forced(args?.[0] ?? (isGiven(frame.valueOf(loopedOver(owner, frame))) ? GIVEN : UNKNOWN));
    case 'ArrayPattern':
      return isRest ? UNKNOWN : memberOf(frame.valueOf(parent), String(positionOf(node)));
    case 'PatternProperty': {
      const whole = frame.valueOf(owner);
      if (!isRest) return memberOf(whole, keyOf(parent, frame) ?? '');
      if (whole.kind !== 'dictionary') return doubted(whole);
      const taken = childrenOf(owner).flatMap((other) => (other.from < parent.from ? keyOf(other, frame) : []));
      const kept = [...whole.fields.keys()].filter((key) => !taken.includes(key));
      return { ...dictionaryOf(kept.map((key) => [key, (): Value => memberOf(whole, key)])), partial: isOpen(whole) };
    }
    default: {
      const source = importOf(node, frame);
      const value = source ? imported(source.name, source.specifier, frame) : UNKNOWN;
      return value.kind === 'call' && value.name === 'default' ? { ...value, name: frame.written(node) } : value;
    }
  }
}
