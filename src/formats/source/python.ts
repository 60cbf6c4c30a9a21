import type { SyntaxNode } from '@lezer/common';
import { lazy, memoByObject } from '../../base/memo';
import type { Modules } from './modules';
import { bindingsIn, loopOf, moduleAt, statementsOf, type Binding } from './pythonScopes';
import { Reader, childrenOf, dictionaryOf, entriesOf } from './reader';
import { UNKNOWN, dedented, joined, literal, named, unescaped } from './values';
import type { Call, Dictionary, Fields, Text, Value } from './values';

/** A module, function, class or instance, or something from a library that is only known by its name. */
export interface Thing extends Call {
  /** Where a function or class is defined. */
  readonly node?: SyntaxNode;
  readonly reader?: Reader;
  /** The dotted path by which `reader` imports it. */
  readonly path?: string;
  /** What was called to get it. */
  readonly callee?: Value;
  /** Some of its keywords are only known at run time. */
  readonly partial?: boolean;
  /** A parameter that no caller has filled. Its receiver is its type. */
  readonly isParameter?: boolean;
}
export type Defined = Thing & { readonly node: SyntaxNode; readonly reader: Reader };
type Arguments = Pick<Thing, 'args' | 'fields' | 'partial'>;
type Keyed = Dictionary & { readonly keys?: readonly Value[] };

export interface Parameter {
  readonly name: string;
  readonly type?: Value;
  readonly initial?: Value;
}

const NONE: Value = { kind: 'scalar', value: null };
const NO_ARGUMENTS: Arguments = { args: [], fields: new Map() };
const MOST_FRAMES = 20_000;
const MOST_ITEMS = 2_000;
const DEEPEST_CALLS = 16;

/** The values of parameters and loop variables, by where the function or loop starts. */
const frames = new WeakMap<Reader, ReadonlyMap<number, Fields>>();
const runOf = memoByObject((_: Modules) => ({ frames: 0, active: new Set<string>() }));

export const thingOf = (value: Value | undefined): Thing | undefined => (value?.kind === 'call' ? value : undefined);
export const isNone = (value: Value | undefined): boolean => value?.kind === 'scalar' && value.value === null;
export const isFunction = (value?: Value): value is Defined => thingOf(value)?.node?.name === 'FunctionDefinition';
export const isClass = (value?: Value): value is Defined => thingOf(value)?.node?.name === 'ClassDefinition';
const thing = (name: string, traits: Partial<Thing>): Thing => ({ ...named(name), ...traits });
const listOf = (items: readonly Value[]): Value => (items.length > MOST_ITEMS ? UNKNOWN : { kind: 'list', items });

/** A reader of the same file, for one call of a function or one turn of a loop. */
function frameOf(outer: Reader, scope: SyntaxNode, given: Fields): Reader {
  if (++runOf(outer.modules).frames > MOST_FRAMES) throw new RangeError('The code makes too many calls to follow.');
  const frame = new Reader(outer.file, outer.syntax, outer.modules);
  frames.set(frame, new Map(frames.get(outer)).set(scope.from, given));
  return frame;
}

/** Stops recursion and circular imports. */
export function once<T>(step: string, { file, modules }: Reader, task: () => T): T | undefined {
  const { active } = runOf(modules);
  const key = `${file.path}:${step}`;
  if (active.has(key) || active.size > DEEPEST_CALLS) return undefined;
  active.add(key);
  const result = task();
  active.delete(key);
  return result;
}

/** The same value, where the running program may have more. */
export function uncertain(value: Value): Value {
  if (value.kind === 'text') return { ...value, partial: true, extensible: false };
  if (value.kind === 'dictionary') return { ...value, partial: true };
  return value.kind === 'list' ? listOf([...value.items, UNKNOWN]) : value.kind === 'scalar' ? UNKNOWN : value;
}

function boundValue({ name, by, value, imported }: Binding, reader: Reader): Value {
  if (imported) {
    const module = thing(imported[0], { path: imported[0], reader });
    return imported[1] ? attributeOf(module, imported[1]) : module;
  }
  if (by.name !== 'ParamList' || !by.parent) return reader.valueOf(value);
  const given = frames.get(reader)?.get(by.parent.from)?.get(name);
  if (given) return given;
  let owner = by.parent.parent;
  while (owner && owner.name !== 'ClassDefinition') owner = owner.parent;
  if (owner && /^(?:self|cls)$/.test(name)) return instanceOf(reader.valueOf(owner));
  const entry = entriesOf(by).find(([first]) => reader.written(first) === name);
  const type = entry?.find((node) => node.name === 'TypeDef')?.lastChild;
  return thing(name, { isParameter: true, receiver: reader.valueOf(type) });
}

/** The last assignment that is sure to have run, with what may have happened to it since. */
function outcomeOf(bindings: readonly Binding[], scope: SyntaxNode, reader: Reader, use?: SyntaxNode): Value {
  const isSure = ({ by }: Binding): boolean => {
    const block = by.parent?.name === 'DecoratedStatement' ? by.parent.parent : by.parent;
    return !block || block.from <= scope.from || (!!use && block.from <= use.from && use.to <= block.to);
  };
  const start = bindings.findLastIndex((binding) => !binding.isChange && isSure(binding));
  const [first, ...later] = bindings.slice(Math.max(start, 0));
  return later.reduce(
    (value, binding) => {
      if (!binding.isChange) return isNone(value) ? boundValue(binding, reader) : uncertain(value);
      const isAdded = binding.value && isSure(binding) && binding.by.firstChild?.name === 'VariableName';
      return isAdded ? sumOf(value, reader.valueOf(binding.value)) : uncertain(value);
    },
    first && !first.isChange ? boundValue(first, reader) : UNKNOWN,
  );
}

export function globalOf(name: string, reader: Reader): Value | undefined {
  const top = reader.syntax.topNode;
  const table = bindingsIn(top, reader);
  return once(name, reader, () => {
    const own = table.get(name);
    if (own) return outcomeOf(own, top, reader);
    for (const { imported } of table.get('*') ?? []) {
      const module = imported && moduleAt(imported[0], reader);
      const value = module && globalOf(name, module);
      if (value) return value;
    }
    return undefined;
  });
}

function lookUp(use: SyntaxNode, reader: Reader): Value {
  const name = reader.written(use);
  let isDeferred = false;
  for (let scope = use.parent; scope; scope = scope.parent) {
    if (/^ForStatement|Comprehension/.test(scope.name)) {
      const { targets, over } = loopOf(scope);
      const isTarget = targets.some((target) => reader.written(target) === name) && over?.from !== use.from;
      if (isTarget) return frames.get(reader)?.get(scope.from)?.get(name) ?? UNKNOWN;
    }
    const owner = scope.name === 'Body' ? scope.parent?.name : scope.name;
    const isScope = scope.name === 'Script' || (scope.name === 'Body' && owner?.endsWith('Definition'));
    if (!isScope || (isDeferred && owner === 'ClassDefinition')) continue;
    const all = bindingsIn(scope, reader).get(name) ?? [];
    const earlier = isDeferred ? all : all.filter(({ by }) => by.to <= use.from);
    // An annotation may name a class before it is defined.
    const bindings = earlier.length > 0 ? earlier : all.filter(({ by }) => by.name === 'ClassDefinition');
    const home = scope.parent ? reader : reader.modules.open(reader.file);
    if (bindings.some(({ isChange }) => !isChange)) return outcomeOf(bindings, scope, home, use);
    isDeferred ||= owner === 'FunctionDefinition';
  }
  const module = reader.modules.open(reader.file);
  return (bindingsIn(module.syntax.topNode, module).has(name) ? undefined : globalOf(name, module)) ?? named(name);
}

export function nameOf({ node, reader, name }: Defined): Text {
  return literal(name, reader.spanOf(node.getChild('VariableName') ?? node));
}

export function docstringOf({ node, reader }: Defined): Text | undefined {
  const statement = childrenOf(node.getChild('Body'))[1];
  const opening = statement?.name === 'ExpressionStatement' ? statement.firstChild : undefined;
  const value = opening && /^(?:Continued)?String$/.test(opening.name) ? reader.valueOf(opening) : undefined;
  return value?.kind === 'text' ? value : undefined;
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

function isDecorated(node: SyntaxNode, reader: Reader, name: RegExp): boolean {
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

/** A class and all its bases, nearest first. */
export function lineageOf(value: Value | undefined, seen = new Set<Value>()): Thing[] {
  if (value?.kind !== 'call' || seen.has(value)) return [];
  seen.add(value);
  const { callee } = value as Thing;
  if (isClass(callee)) return lineageOf(callee, seen);
  if (!isClass(value)) return [value];
  const { args } = argumentsOf(value.node.getChild('ArgList'), value.reader);
  return [value, ...args.flatMap((base) => lineageOf(base, seen))];
}

export const instanceOf = memoByObject((type: Value): Thing => callOf(type, () => NO_ARGUMENTS));

/** The frames of an instance's `__init__` methods, and the keywords that reach a constructor which cannot be read. */
const constructionOf = memoByObject((instance: Thing) => {
  const steps: { body: SyntaxNode; frame: Reader }[] = [];
  let passed: Arguments | undefined = instance;
  const classes = lineageOf(instance).filter(isClass);
  for (const type of classes) {
    const method = ownAttribute(type, '__init__');
    const body = isFunction(method) && method.node.getChild('Body');
    if (!passed || !body) continue;
    const frame = entered({ ...method, receiver: instance }, passed);
    steps.push({ body, frame });
    const onward = statementsOf(body).find((node) => /^[\w(), ]+\.__init__\(/.test(frame.written(node)));
    passed = onward && argumentsOf(onward.firstChild?.getChild('ArgList'), frame);
  }
  const declared = passed?.args.length ? classes.toReversed().flatMap(parametersOf) : [];
  const positional = declared.slice(0, passed?.args.length).map(({ name }, at) => [name, passed?.args[at]] as const);
  return { steps, fields: new Map([...positional, ...(passed?.fields ?? [])]) };
});

function ownAttribute({ node, reader }: Defined, name: string): Value | undefined {
  const body = node.getChild('Body');
  const bindings = body && bindingsIn(body, reader).get(name);
  return bindings ? outcomeOf(bindings, body, reader) : undefined;
}

/** An attribute of a class or instance, if the project's code gives it one. */
export function declaredAttribute(owner: Thing, name: string): Value | undefined {
  const classes = lineageOf(owner).filter(isClass);
  if (!classes[0]) return owner.callee && owner.fields.get(name);
  return once(`${classes[0].name}.${name}`, classes[0].reader, () => {
    const { steps = [], fields = undefined } = owner.callee ? constructionOf(owner) : {};
    const value = classes.reduce<Value | undefined>(
      (near, type) => near ?? ownAttribute(type, name),
      fields?.get(name),
    );
    for (const { body, frame } of steps) {
      const bindings = bindingsIn(body, frame).get(`self.${name}`);
      if (!bindings) continue;
      const isAlwaysSet = bindings.some(({ by, isChange }) => !isChange && by.parent?.from === body.from);
      if (isAlwaysSet || value?.kind !== 'text') return outcomeOf(bindings, body, frame);
      // A name is rarely changed, and a tool with an uncertain name would be lost.
      return name === 'name' ? value : uncertain(value);
    }
    if (value?.kind === 'call' && /^[Ff]ield$/.test(value.name)) return value.fields.get('default') ?? value.args[0];
    if (!isFunction(value) || fields?.has(name) || isDecorated(value.node, value.reader, /^@staticmethod/))
      return value;
    const method = { ...value, receiver: owner };
    return isDecorated(value.node, value.reader, /property\s*$/) ? resultOf(instanceOf(method)) : method;
  });
}

function attributeOf(value: Value, name: string): Value {
  if (value.kind !== 'call') return name === 'value' ? value : named(name, value);
  const owner: Thing = value;
  if (owner.path && owner.reader) {
    const module = moduleAt(owner.path, owner.reader);
    const path = owner.path.replace(/[^.]$/, '$&.') + name;
    return (module && globalOf(name, module)) ?? thing(name, { path, reader: owner.reader, receiver: owner });
  }
  if (isFunction(value) || isClass(value)) {
    if (name === '__name__') return nameOf(value);
    if (name === '__doc__') return docstringOf(value) ?? NONE;
  }
  const holder = owner.isParameter && isClass(owner.receiver) ? owner.receiver : owner;
  const found = declaredAttribute(holder, name);
  // A parameter's class gives its methods, but the caller gives its data.
  return found && (holder === owner || isFunction(found)) ? found : named(name, owner);
}

function argumentsOf(list: SyntaxNode | null | undefined, reader: Reader): Arguments {
  const args: Value[] = [];
  const keywords: [string | undefined, Value][] = [];
  for (const [first, second, third] of entriesOf(list)) {
    if (second?.name === 'AssignOp') keywords.push([reader.written(first), reader.valueOf(third)]);
    else if (reader.written(first) === '**') keywords.push([undefined, reader.valueOf(second)]);
    else args.push(...itemsOfEntry(first, second, reader));
  }
  const { fields, partial } = dictionaryOf(keywords);
  return { args, fields, partial };
}

function itemsOfEntry(first: SyntaxNode | undefined, second: SyntaxNode | undefined, reader: Reader): readonly Value[] {
  if (!second) return [reader.valueOf(first)];
  return (reader.written(first) === '*' ? itemsOf(reader.valueOf(second)) : undefined) ?? [UNKNOWN];
}

/** Arguments are read only when they are asked for, since each may lead to another file. */
export function callOf(callee: Value, read: () => Arguments): Thing {
  const given = lazy(read);
  return {
    kind: 'call',
    name: thingOf(callee)?.name ?? '',
    receiver: thingOf(callee)?.receiver,
    callee,
    get args(): readonly Value[] {
      return given().args;
    },
    get fields(): Fields {
      return given().fields;
    },
    get partial(): boolean | undefined {
      return given().partial;
    },
  };
}

export function writtenCall(callee: Value, list: SyntaxNode | null, reader: Reader): Thing {
  return callOf(callee, () => argumentsOf(list, reader));
}

/** The frame in which a function's body runs with these arguments. */
export function entered({ node, reader, receiver }: Defined, { args, fields, partial }: Arguments): Reader {
  const positional = receiver ? [receiver, ...args] : [...args];
  const keywords = new Map(fields);
  const given = new Map<string, Value>();
  for (const entry of entriesOf(node.getChild('ParamList'))) {
    const [first = '', second = ''] = entry.map((part) => reader.written(part));
    if (first === '*') given.set(second, listOf(positional.splice(0)));
    else if (first === '**') given.set(second, { kind: 'dictionary', fields: keywords, partial });
    else if (first !== '/') {
      const hasDefault = entry.some(({ name }) => name === 'AssignOp');
      const value = keywords.get(first) ?? positional.shift() ?? (hasDefault && reader.valueOf(entry.at(-1)));
      if (value) given.set(first, value);
      keywords.delete(first);
    }
  }
  return frameOf(reader, node, given);
}

/** What a call gives, where a function has one way out or a built-in is well known. Otherwise the call itself. */
export function resultOf(call: Thing): Value {
  const { callee } = call;
  if (!isFunction(callee)) return (isClass(callee) ? undefined : builtInResult(call)) ?? call;
  const exits = statementsOf(callee.node.getChild('Body')).filter(({ name }) => name === 'ReturnStatement');
  const [, returned, more] = childrenOf(exits.at(-1));
  if (!returned || more) return call;
  const value = once(String(callee.node.from), callee.reader, () => entered(callee, call).valueOf(returned));
  return !value || value.kind === 'unknown' ? call : exits.length > 1 ? uncertain(value) : value;
}

function builtInResult(call: Thing): Value | undefined {
  const { name, receiver } = call;
  if (receiver?.kind === 'text') {
    if (name === 'format') return formatted(receiver, call);
    if (name === 'join') return joined(itemsOf(call.args[0]) ?? [], undefined, receiver.value);
    if (/^[lr]?strip$/.test(name)) return { ...receiver, value: receiver.value.trim() };
    return uncertain(receiver);
  }
  const isSetting = name === 'getenv' || (name === 'get' && thingOf(receiver)?.name === 'environ');
  if (isSetting) return call.args[1] && uncertain(call.args[1]);
  if (receiver?.kind === 'dictionary') {
    const { keys = [], fields, partial }: Keyed = receiver;
    if (name === 'get') return itemOf(receiver, call.args[0]) ?? (partial ? UNKNOWN : (call.args[1] ?? NONE));
    if (name === 'values') return listOf([...fields.values(), ...(partial ? [UNKNOWN] : [])]);
    if (name === 'items') return listOf(keys.map((key) => listOf([key, itemOf(receiver, key) ?? UNKNOWN])));
    return /^(?:copy|keys)$/.test(name) ? receiver : UNKNOWN;
  }
  if (!/^(?:dedent|cleandoc|getdoc|dict|list|tuple|sorted|get_args|getattr|cast|deepcopy|str|_)$/.test(name))
    return undefined;
  const [first, second] = call.args;
  if (name === 'getattr')
    return first && second?.kind === 'text' && !second.partial ? attributeOf(first, second.value) : undefined;
  if (name === 'cast') return second;
  if (name === 'get_args') return listOf(thingOf(first)?.args ?? [UNKNOWN]);
  if (/^(?:list|tuple|sorted)$/.test(name)) return listOf(itemsOf(first) ?? [UNKNOWN]);
  const text = isFunction(first) ? docstringOf(first) : first;
  if (text?.kind === 'text') return /^(?:str|_)$/.test(name) ? text : { ...text, value: dedented(text.value) };
  return first?.kind === 'dictionary'
    ? sumOf(first, { kind: 'dictionary', fields: call.fields })
    : first
      ? undefined
      : name === 'dict' && call.fields.size > 0 ? { kind: 'dictionary', fields: call.fields } : undefined;
}

function formatted(template: Text, { args, fields }: Arguments): Text {
  const positional = [...args];
  let { partial } = template;
  const value = template.value.replace(/([{}])\1|\{([^{}]*)\}/g, (_, brace?: string, key?: string) => {
    if (brace) return brace;
    const filling = key ? (fields.get(key) ?? args[Number(key)]) : positional.shift();
    partial ||= filling?.kind === 'text' ? filling.partial : filling?.kind !== 'scalar';
    return filling?.kind === 'text' || filling?.kind === 'scalar' ? String(filling.value) : '';
  });
  if (value.length > 100 * MOST_ITEMS) return { ...template, partial: true, extensible: false };
  return { ...template, value, partial, extensible: false };
}

function itemOf(owner: Value, key: Value | undefined): Value | undefined {
  if (owner.kind === 'list' && key?.kind === 'scalar') return owner.items[Number(key.value)];
  return owner.kind === 'dictionary' && key?.kind === 'text' ? owner.fields.get(key.value) : undefined;
}

/** What a loop over the value meets. */
export function itemsOf(value: Value | undefined): readonly Value[] | undefined {
  if (value?.kind === 'dictionary')
    return [...((value as Keyed).keys ?? [UNKNOWN]), ...(value.partial ? [UNKNOWN] : [])];
  if (!isClass(value)) return value?.kind === 'list' ? value.items : undefined;
  return parametersOf(value).flatMap(({ name, initial }) => {
    if (!initial || name.startsWith('_')) return [];
    return thingOf(initial)?.name === 'auto' ? literal(name.toLowerCase(), nameOf(value).span) : initial;
  });
}

/** One frame for each turn of a loop, or the same frame where its items are not known. */
export function turnsOf(loop: SyntaxNode, reader: Reader): Reader[] {
  const { targets, over } = loopOf(loop);
  return (itemsOf(reader.valueOf(over)) ?? [UNKNOWN]).map((item) => {
    const values = targets.length > 1 ? itemsOf(item) : [item];
    return frameOf(reader, loop, new Map(targets.map((name, at) => [reader.written(name), values?.[at] ?? UNKNOWN])));
  });
}

function sumOf(left: Value, right: Value, within?: Text['span']): Value {
  const sides = [left, right];
  if (sides.some(({ kind }) => kind === 'list')) return listOf(sides.flatMap((side) => itemsOf(side) ?? UNKNOWN));
  if (sides.some(({ kind }) => kind === 'dictionary')) return dictionaryOf(sides.map((side) => [undefined, side]));
  return joined(sides, within);
}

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
