import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../../base/memo';
import type { Frame } from '../frame';
import { doubted, named, type Value } from '../values';
import { argumentsOf, entered, returnOf, writtenCall } from './calls';
import { docstringOf, isDecorated, nameOf, parametersOf } from './definitions';
import { importedFrom, outcomeOf } from './names';
import { bindingsIn, statementsOf } from './scopes';
import { NONE, instanceOf, isClass, isFunction, thingOf, type Arguments, type Defined, type Thing } from './things';

/** A class and all its bases, nearest first. */
export function lineageOf(value: Value | undefined, seen = new Set<Value>()): Thing[] {
  if (value?.kind !== 'call' || seen.has(value)) return [];
  seen.add(value);
  const { callee } = value as Thing;
  if (isClass(callee)) return lineageOf(callee, seen);
  if (!isClass(value)) return [value];
  const { args } = argumentsOf(value.node.getChild('ArgList'), value.frame);
  return [value, ...args.flatMap((base) => lineageOf(base, seen))];
}

/** The frames of an instance's `__init__` methods, and the keywords that reach a constructor which cannot be read. */
const constructionOf = memoByObject((instance: Thing) => {
  const steps: { body: SyntaxNode; frame: Frame }[] = [];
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

function ownAttribute({ node, frame }: Defined, name: string): Value | undefined {
  const body = node.getChild('Body');
  const bindings = body && bindingsIn(body, frame).get(name);
  return bindings ? outcomeOf(bindings, body, frame) : undefined;
}

/** An attribute of a class or instance, if the project's code gives it one. */
export function declaredAttribute(owner: Thing, name: string): Value | undefined {
  const classes = lineageOf(owner).filter(isClass);
  if (!classes[0]) return owner.callee && owner.fields.get(name);
  return classes[0].frame.nested(`${classes[0].name}.${name}`, () => {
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
      return name === 'name' ? value : doubted(value);
    }
    if (value?.kind === 'call' && /^[Ff]ield$/.test(value.name)) return value.fields.get('default') ?? value.args[0];
    if (!isFunction(value) || fields?.has(name) || isDecorated(value.node, value.frame, /^@staticmethod/)) return value;
    const method = { ...value, receiver: owner };
    return isDecorated(value.node, value.frame, /property\s*$/) ? returnOf(instanceOf(method)) : method;
  });
}

export function attributeOf(value: Value, name: string): Value {
  if (value.kind !== 'call') return name === 'value' ? value : named(name, value);
  const owner: Thing = value;
  if (owner.path && owner.frame) return importedFrom(owner.path, name, owner.frame);
  if (isFunction(value) || isClass(value)) {
    if (name === '__name__') return nameOf(value);
    if (name === '__doc__') return docstringOf(value) ?? NONE;
  }
  const holder = owner.isParameter && isClass(owner.receiver) ? owner.receiver : owner;
  const found = declaredAttribute(holder, name);
  // A parameter's class gives its methods, but the caller gives its data.
  return found && (holder === owner || isFunction(found)) ? found : named(name, owner);
}

/** As they are written: a decorator with arguments has not been called yet. */
export function decoratorsOf({ node, frame }: Pick<Defined, 'node' | 'frame'>): Thing[] {
  return (node.parent?.getChildren('Decorator') ?? []).flatMap((decorator) => {
    const [first, ...rest] = decorator.getChildren('VariableName');
    const value = rest.reduce((owner, name) => attributeOf(owner, frame.written(name)), frame.valueOf(first));
    const list = decorator.getChild('ArgList');
    return list ? writtenCall(value, list, frame) : (thingOf(value) ?? []);
  });
}
