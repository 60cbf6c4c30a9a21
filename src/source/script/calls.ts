import type { SyntaxNode } from '@lezer/common';
import { isDefinition, type Definition, type Frame } from '../frame';
import { childrenOf, entriesOf } from '../syntax';
import { LazyFields, UNKNOWN, doubted, type Dictionary, type Entry, type Lazy, type Value } from '../values';
import { UNDEFINED, itemsOf, keyOf, truthOf } from './members';
import { CLASS } from './scopes';

/** A helper may be used inside its own arguments. More often than this is taken for recursion. */
const MOST_REPEATS = 3;

export function closureOf(node: SyntaxNode, frame: Frame): Value & Definition {
  return { kind: 'function', node, frame };
}

export function argumentsOf(list: SyntaxNode | null, frame: Frame): Lazy[] {
  return entriesOf(list).flatMap(([first, second]): readonly Lazy[] =>
    first?.name === 'Spread' ? itemsOf(frame.valueOf(second)) : [(): Value => frame.valueOf(first)],
  );
}

/** What a function returns, or the members of an instance of a class. */
export function run(callee: Value, args?: readonly Lazy[]): Value {
  if (!isDefinition(callee)) return UNKNOWN;
  const { node, frame } = callee;
  const follow = (): Value => {
    if (CLASS.test(node.name)) return instanceOf(node, frame, args);
    const [inner, body] = [frame.enter(node, args), node.lastChild];
    if (body?.name !== 'Block') return inner.valueOf(body);
    const outcomes: Value[] = [];
    returns(body, inner, outcomes);
    return eitherOf(outcomes);
  };
  return frame.nested(node.from, follow, MOST_REPEATS) ?? UNKNOWN;
}

/** One of several outcomes. The smallest that can be read keeps a cost a lower bound. */
export function eitherOf(outcomes: readonly Value[]): Value {
  const sizeOf = (value: Value): number => {
    if (value.kind === 'text') return value.value.length;
    if (value.kind === 'dictionary') return value.fields.size;
    return value.kind === 'list' ? value.items.length : value.kind === 'call' ? 1e8 : 1e9;
  };
  const [least = UNDEFINED] = outcomes.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  return outcomes.every((outcome) => outcome === least) ? least : doubted(least);
}

/** The branches that a condition may take. */
export function branchesOf<T>(condition: Value, yes: T, no: T): T[] {
  const truth = truthOf(condition);
  return truth === undefined ? [yes, no] : [truth ? yes : no];
}

/** Collects what a statement may return, and tells whether it always leaves the function. */
function returns(statement: SyntaxNode | undefined, frame: Frame, outcomes: Value[]): boolean {
  const name = statement?.name ?? '';
  const children = childrenOf(statement);
  const [, second, third, , fifth] = children;
  const leaves = (inner?: SyntaxNode): boolean => returns(inner, frame, outcomes);
  if (name === 'ReturnStatement') outcomes.push(second && second.name !== ';' ? frame.valueOf(second) : UNDEFINED);
  if (name === 'ReturnStatement' || name === 'ThrowStatement') return true;
  if (name === 'Block' || name === 'TryStatement') return children.some(leaves);
  if (!/^(?:If|Switch|For|While)Statement$/.test(name) || !/\breturn\b/.test(frame.written(statement))) return false;
  if (name === 'IfStatement') return branchesOf(frame.valueOf(second), third, fifth).map(leaves).every(Boolean);
  outcomes.push(UNKNOWN);
  return false;
}

/** A property of an object, or a member of a class. */
export function entryOf(entry: SyntaxNode, frame: Frame): Entry {
  const children = childrenOf(entry);
  if (children[0]?.name === 'Spread') return [undefined, frame.valueOf(children[1])];
  const key = keyOf(entry, frame);
  if (key === undefined) return [undefined, UNKNOWN];
  if (entry.getChild('get')) return [key, (): Value => run(closureOf(entry, frame), [])];
  if (entry.getChild('ParamList')) return [key, closureOf(entry, frame)];
  // A shorthand property is its own value.
  const value = children[children.findIndex(({ name }) => name === ':' || name === 'Equals') + 1];
  return [key, (): Value => frame.valueOf(value)];
}

export function instanceOf(type: SyntaxNode, frame: Frame, args?: readonly Lazy[]): Dictionary {
  const fields = new LazyFields();
  const instance: Dictionary = { kind: 'dictionary', fields, isInstance: true };
  addMembers(frame.enter(type, undefined, instance), fields, args);
  return instance;
}

/** The base class comes first, then declared members, then what the constructor sets. */
function addMembers(frame: Frame, fields: LazyFields, args: readonly Lazy[] | undefined): void {
  const members = childrenOf(frame.node.getChild('ClassBody')).filter(({ name }) => name.endsWith('Declaration'));
  const constructor = members.find((member) => keyOf(member, frame) === 'constructor');
  const inner = constructor ? frame.enter(constructor, args) : frame;
  const steps = childrenOf(constructor?.getChild('Block')).flatMap(({ firstChild }) => firstChild ?? []);
  const base = frame.valueOf(frame.node.getChild('extends')?.nextSibling);
  if (isDefinition(base)) {
    const passed = steps.find((step) => step.firstChild?.name === 'super')?.getChild('ArgList');
    const above = base.frame.enter(base.node, undefined, frame.self);
    above.nested(`base:${base.node.from}`, () => addMembers(above, fields, passed ? argumentsOf(passed, inner) : args));
  }
  for (const member of members) {
    const [key, value] = entryOf(member, frame);
    if (key !== undefined && (member.getChild('Equals') ?? member.getChild('Block'))) fields.define(key, value);
  }
  for (const entry of entriesOf(constructor?.getChild('ParamList'))) {
    const name = entry.find((part) => part.name === 'VariableDefinition');
    if (name && name !== entry[0]) fields.define(frame.written(name), () => inner.valueOf(name));
  }
  for (const step of steps.filter(({ name }) => name === 'AssignmentExpression')) {
    const [, key] = /^this\.(#?\w+)$/.exec(frame.written(step.firstChild)) ?? [];
    if (key) fields.define(key, () => inner.valueOf(step.lastChild));
  }
}
