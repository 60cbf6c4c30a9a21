import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../../base/memo';
import { spend } from '../../base/timeLimit';
import type { Modules } from '../modules';
import { STEPS_PER_VALUE, childrenOf, contains, enclosing, entriesOf, idOf, type Reader } from '../reader';
import { UNKNOWN, literal, named, unescaped, type Value } from '../values';
import { asText, libraryCall, operated, regExpCall } from './builtins';
import { imported } from './exports';
import { keyFrom, keyNodeOf, loopedOver, memberOf } from './members';
import { CLASS, FUNCTION, declarationOf, initialOf, isChanged, positionOf } from './scopes';
import {
  GIVEN,
  LazyFields,
  UNDEFINED,
  doubted,
  eitherOf,
  isClosure,
  isGiven,
  isOpaque,
  isOpen,
  itemsOf,
  listOf,
  objectOf,
  scalar,
  truthOf,
  type Closure,
  type ScriptObject,
  type Thunk,
} from './values';

const DEEPEST_CALLS = 12;

export const effortOf = memoByObject<Modules, { calls: number; imported: number; opened: Set<string> }>(() => ({
  calls: 0,
  imported: 0,
  opened: new Set(),
}));

export const topFrame = memoByObject((reader: Reader): Frame => new Frame(reader, reader.syntax.topNode));

/** Works out the expressions of a file, or of one run of a function, loop or class with its arguments bound. */
export class Frame {
  private readonly values = new Map<string, Value>();

  constructor(
    readonly reader: Reader,
    readonly node: SyntaxNode,
    private readonly outer?: Frame,
    private readonly args?: readonly Thunk[],
    private readonly self?: Value,
  ) {}

  /** A run of a function or loop. Without arguments, its parameters stay a caller's to give. */
  enter(node: SyntaxNode, args?: readonly Thunk[], self = this.self): Frame {
    return new Frame(this.reader, node, this, args, self);
  }

  valueOf(node: SyntaxNode | null | undefined): Value {
    if (!node) return UNKNOWN;
    const id = idOf(node);
    const known = this.values.get(id);
    if (known) return known;
    spend(STEPS_PER_VALUE);
    // A definition that refers to itself meets this and stops.
    this.values.set(id, UNKNOWN);
    const value = this.evaluate(node);
    this.values.set(id, value);
    return value;
  }

  lookUp(use: SyntaxNode, name = this.reader.written(use)): Value {
    const declared = declarationOf(name, use, this.reader);
    if (declared) return this.ownerOf(declared.scope).valueOf(declared.node);
    return name === 'undefined' ? UNDEFINED : named(name);
  }

  argumentsOf(list: SyntaxNode | null): Thunk[] {
    return entriesOf(list).flatMap(([first, second]) =>
      first?.name === 'Spread'
        ? itemsOf(this.valueOf(second)).map((item) => () => item)
        : [(): Value => this.valueOf(first)],
    );
  }

  /** The key of a property, class member or pattern. */
  keyOf(entry: SyntaxNode): string | undefined {
    const node = keyNodeOf(entry);
    if (node && /Definition$|Name$/.test(node.name)) return this.reader.written(node);
    return keyFrom(this.valueOf(node?.name === '[' ? node.nextSibling : node));
  }

  /** What a function returns, or the members of an instance of a class. */
  static run({ node, frame }: Closure, args?: readonly Thunk[]): Value {
    const effort = effortOf(frame.reader.modules);
    if (effort.calls >= DEEPEST_CALLS) return UNKNOWN;
    effort.calls++;
    try {
      if (CLASS.test(node.name)) return frame.instanceOf(node, args);
      const [inner, body] = [frame.enter(node, args), node.lastChild];
      if (body?.name !== 'Block') return inner.valueOf(body);
      const outcomes: Value[] = [];
      inner.returns(body, outcomes);
      return eitherOf(outcomes);
    } finally {
      effort.calls--;
    }
  }

  private ownerOf(scope: SyntaxNode): Frame {
    return !this.outer || contains(this.node, scope) ? this : this.outer.ownerOf(scope);
  }

  private evaluate(node: SyntaxNode): Value {
    const { reader } = this;
    const children = childrenOf(node);
    const [first, second, third] = children;
    const at = reader.spanOf(node);
    if (FUNCTION.test(node.name) || CLASS.test(node.name)) return this.closureOf(node);
    switch (node.name) {
      case 'String':
      case 'TemplateString': {
        const holeOf = (hole: SyntaxNode | undefined): Value => asText(this.valueOf(hole), at);
        return reader.quoted(node, node.getChildren('Interpolation'), (text) => unescaped(text, 'drop'), holeOf);
      }
      case 'Number':
        return reader.number(node);
      case 'BooleanLiteral':
        return scalar(reader.written(node) === 'true');
      case 'null':
        return scalar(null);
      case 'RegExp':
        return regExpCall(reader.written(node), at);
      case 'VariableName':
        return this.lookUp(node);
      case 'VariableDefinition':
        return isChanged(node, reader) ? doubted(this.bound(node)) : this.bound(node);
      case 'ObjectPattern':
      case 'ArrayPattern':
        return this.bound(node);
      case 'this':
        return this.self ?? this.valueOf(enclosing(node, /^ClassBody$/));
      case 'ClassBody':
        return node.parent ? this.instanceOf(node.parent) : UNKNOWN;
      case 'ParenthesizedExpression':
        return this.valueOf(second);
      case 'InstantiationExpression':
        return this.valueOf(first);
      case 'PrefixCast':
        return this.valueOf(children.at(-1));
      case 'PostfixExpression':
        return reader.written(second) === '!' ? this.valueOf(first) : UNKNOWN;
      case 'AwaitExpression':
        return isOpaque(this.valueOf(second)) ? UNKNOWN : this.valueOf(second);
      case 'UnaryExpression':
        return this.unary(reader.written(first), this.valueOf(second), node);
      case 'BinaryExpression':
        return this.binary(reader.written(second), this.valueOf(first), () => this.valueOf(third), node);
      case 'ConditionalExpression': {
        const truth = truthOf(this.valueOf(first));
        const branches = [truth !== false && third, truth !== true && children[4]];
        return eitherOf(branches.flatMap((branch) => (branch === false ? [] : this.valueOf(branch))));
      }
      case 'MemberExpression': {
        const isIndexed = children.at(-1)?.name === ']';
        const key = isIndexed ? keyFrom(this.valueOf(children.at(-2))) : reader.written(third);
        if (key !== undefined) return memberOf(this.valueOf(first), key);
        return isGiven(this.valueOf(children.at(-2))) ? GIVEN : UNKNOWN;
      }
      case 'ArrayExpression':
        return listOf(this.argumentsOf(node).map((item) => item()));
      case 'ObjectExpression': {
        const object = objectOf(node.getChildren('Property').map((entry) => this.entryOf(entry)));
        return { ...object, written: { node, span: at } };
      }
      case 'EnumDeclaration':
        return objectOf(
          entriesOf(node.getChild('EnumBody')).map(([key, , value], index) => [
            reader.written(key),
            (): Value => (value ? this.valueOf(value) : scalar(index)),
          ]),
        );
      case 'TaggedTemplateExpression': {
        const tag = this.valueOf(first);
        const name = tag.kind === 'call' ? tag.name : reader.written(first);
        const text = libraryCall(named(name), [this.valueOf(second)], at, () => UNKNOWN);
        return text.kind === 'text' ? text : doubted(this.valueOf(second));
      }
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node, first?.name === 'new' ? second : first);
      default:
        return UNKNOWN;
    }
  }

  private closureOf(node: SyntaxNode): Closure {
    return { kind: 'function', node, frame: this };
  }

  private unary(operator: string, value: Value, node: SyntaxNode): Value {
    if (operator === '-' && value.kind === 'scalar') return scalar(-Number(value.value));
    if (truthOf(value) === undefined) return UNKNOWN;
    if (operator === '!') return scalar(!truthOf(value));
    if (operator !== 'typeof') return UNKNOWN;
    const type = value.kind === 'text' || value.kind === 'scalar' ? typeof value.value : 'object';
    return literal(value === UNDEFINED ? 'undefined' : isClosure(value) ? 'function' : type, this.reader.spanOf(node));
  }

  private binary(operator: string, left: Value, right: Thunk, node: SyntaxNode): Value {
    if (operator === 'as' || operator === 'satisfies') return left;
    const truth = truthOf(left);
    if (operator === '&&') return truth === undefined ? UNKNOWN : truth ? right() : left;
    if (operator !== '||' && operator !== '??') return operated(operator, left, right(), this.reader.spanOf(node));
    if (truth === undefined) {
      // An option or a variable of the environment is taken to be left at its default.
      const isOption = isGiven(left) || this.reader.written(node).startsWith('process.env');
      return isOption ? right() : left.kind === 'call' && left.args.length > 0 ? left : doubted(right());
    }
    return (operator === '||' ? truth : left.kind !== 'scalar' || left.value !== null) ? left : right();
  }

  private call(node: SyntaxNode, target: SyntaxNode | undefined): Value {
    const callee = this.valueOf(target);
    const args = this.argumentsOf(node.getChild('ArgList'));
    const values = (): Value[] => args.map((arg) => arg());
    if (isClosure(callee)) {
      const result = Frame.run(callee, args);
      return result === UNKNOWN ? doubted(named(this.reader.written(target), undefined, values())) : result;
    }
    if (callee.kind !== 'call') return UNKNOWN;
    if (callee.name === 'require' && !callee.receiver) return imported(this, keyFrom(values()[0] ?? UNKNOWN), '*');
    return libraryCall(callee, values(), this.reader.spanOf(node), (callback, given) =>
      isClosure(callback)
        ? Frame.run(
            callback,
            given.map((value) => () => value),
          )
        : UNKNOWN,
    );
  }

  /** Collects what a statement may return, and tells whether it always leaves the function. */
  private returns(statement: SyntaxNode | undefined, outcomes: Value[]): boolean {
    const children = childrenOf(statement);
    switch (statement?.name) {
      case 'ReturnStatement':
        outcomes.push(children[1] && children[1].name !== ';' ? this.valueOf(children[1]) : UNDEFINED);
        return true;
      case 'ThrowStatement':
        return true;
      case 'Block':
      case 'TryStatement':
        return children.some((child) => this.returns(child, outcomes));
      case 'IfStatement': {
        if (!/\breturn\b/.test(this.reader.written(statement))) return false;
        const truth = truthOf(this.valueOf(children[1]));
        const branches = truth === undefined ? [children[2], children[4]] : [children[truth ? 2 : 4]];
        return branches.map((branch) => this.returns(branch, outcomes)).every(Boolean);
      }
      default:
        if (/^(?:Switch|For|While)Statement$/.test(statement?.name ?? '')) {
          if (/\breturn\b/.test(this.reader.written(statement))) outcomes.push(UNKNOWN);
        }
        return false;
    }
  }

  private entryOf(entry: SyntaxNode): [string | undefined, Thunk] {
    const children = childrenOf(entry);
    if (children[0]?.name === 'Spread') return [undefined, (): Value => this.valueOf(children[1])];
    const key = this.keyOf(entry);
    if (key === undefined) return [undefined, (): Value => UNKNOWN];
    if (entry.getChild('get')) return [key, (): Value => Frame.run(this.closureOf(entry), [])];
    if (entry.getChild('ParamList')) return [key, (): Value => this.closureOf(entry)];
    if (entry.name === 'Property' && children.length === 1) return [key, (): Value => this.lookUp(entry)];
    return [
      key,
      (): Value => this.valueOf(children[children.findIndex(({ name }) => name === ':' || name === 'Equals') + 1]),
    ];
  }

  private instanceOf(node: SyntaxNode, args?: readonly Thunk[]): ScriptObject {
    const fields = new LazyFields();
    const instance: ScriptObject = { kind: 'dictionary', fields, isInstance: true };
    this.enter(node, undefined, instance).addMembers(fields, args, DEEPEST_CALLS);
    return instance;
  }

  /** The base class comes first, then declared members, then what the constructor sets. */
  private addMembers(fields: LazyFields, args: readonly Thunk[] | undefined, hops: number): void {
    const members = childrenOf(this.node.getChild('ClassBody')).filter(({ name }) => name.endsWith('Declaration'));
    const constructor = members.find((member) => this.keyOf(member) === 'constructor');
    const inner = constructor ? this.enter(constructor, args) : this;
    const steps = childrenOf(constructor?.getChild('Block')).flatMap(({ firstChild }) => firstChild ?? []);
    const base = this.valueOf(this.node.getChild('extends')?.nextSibling);
    if (isClosure(base) && hops > 0) {
      const passed = steps.find((step) => step.firstChild?.name === 'super')?.getChild('ArgList');
      const frame = base.frame.enter(base.node, undefined, this.self);
      frame.addMembers(fields, passed ? inner.argumentsOf(passed) : args, hops - 1);
    }
    for (const member of members) {
      const [key, value] = this.entryOf(member);
      if (key !== undefined && (member.getChild('Equals') ?? member.getChild('Block'))) fields.define(key, value);
    }
    for (const entry of entriesOf(constructor?.getChild('ParamList'))) {
      const name = entry.find((part) => part.name === 'VariableDefinition');
      if (name && name !== entry[0]) fields.define(this.reader.written(name), () => inner.valueOf(name));
    }
    for (const step of steps.filter(({ name }) => name === 'AssignmentExpression')) {
      const [, key] = /^this\.(#?\w+)$/.exec(this.reader.written(step.firstChild)) ?? [];
      if (key) fields.define(key, () => inner.valueOf(step.lastChild));
    }
  }

  /** What a declared name or a pattern stands for. */
  private bound(node: SyntaxNode): Value {
    const initial = initialOf(node);
    if (node.parent?.name === 'VariableDeclaration') return this.valueOf(initial);
    const value = node.parent ? this.received(node, node.parent) : UNKNOWN;
    if (!initial || (value !== UNDEFINED && !isGiven(value))) return value;
    // An empty object of options says nothing of what callers pass.
    return isGiven(value) && initial.name === 'ObjectExpression' ? value : this.valueOf(initial);
  }

  private received(node: SyntaxNode, parent: SyntaxNode): Value {
    const { reader } = this;
    const isRest = node.prevSibling?.name === 'Spread';
    const args = this.node.from === parent.parent?.from && this.node.to === parent.parent.to ? this.args : undefined;
    switch (parent.name) {
      case 'ParamList': {
        if (args && isRest) return listOf(args.slice(positionOf(node)).map((arg) => arg()));
        if (args) return args[positionOf(node)]?.() ?? UNDEFINED;
        // A method gives its callback something of its receiver's.
        const list =
          parent.parent?.parent?.name === 'ArgList' &&
          parent.parent.parent.parent?.getChild('MemberExpression')?.firstChild;
        return list && !isGiven(this.valueOf(list)) ? UNKNOWN : named(reader.written(node), GIVEN);
      }
      case 'ForOfSpec':
        return args?.[0]?.() ?? (isGiven(this.valueOf(loopedOver(parent.parent, reader))) ? GIVEN : UNKNOWN);
      case 'ArrayPattern':
        return isRest ? UNKNOWN : memberOf(this.valueOf(parent), String(positionOf(node)));
      case 'PatternProperty': {
        const whole = this.valueOf(parent.parent);
        if (!isRest) return memberOf(whole, this.keyOf(parent) ?? '');
        if (whole.kind !== 'dictionary') return doubted(whole);
        const others = childrenOf(parent.parent).filter(({ from }) => from < parent.from);
        const taken = others.map((other) => this.keyOf(other));
        const kept = [...whole.fields.keys()].filter((key) => !taken.includes(key));
        return { ...objectOf(kept.map((key) => [key, (): Value => memberOf(whole, key)])), partial: isOpen(whole) };
      }
      case 'ImportGroup':
      case 'ImportDeclaration': {
        const source = node.prevSibling?.name === 'as' ? node.prevSibling.prevSibling : node;
        const name = source === node && parent.name === 'ImportDeclaration' ? 'default' : reader.written(source);
        const specifier = keyFrom(this.valueOf(enclosing(node, /^ImportDeclaration$/)?.getChild('String')));
        const value = imported(this, specifier, name);
        return value.kind === 'call' && value.name === 'default' ? { ...value, name: reader.written(node) } : value;
      }
      default:
        return UNKNOWN;
    }
  }
}
