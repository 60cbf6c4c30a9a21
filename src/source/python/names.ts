import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../../base/memo';
import { Reader, contains, enclosing, entriesOf } from '../reader';
import { UNKNOWN, named, type Value } from '../values';
import { attributeOf, instanceOf } from './classes';
import { frames, once } from './frames';
import { bindingsIn, loopOf, moduleAt, type Binding } from './scopes';
import { isNone, sumOf, thing, uncertain } from './things';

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
export function outcomeOf(bindings: readonly Binding[], scope: SyntaxNode, reader: Reader, use?: SyntaxNode): Value {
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

const globalsIn = memoByObject(
  ({ text }: Reader['file']) =>
    new Set(
      text
        .match(/(?<=^[ \t]{1,80}(?:global|nonlocal) )[\w, ]+/gm)
        ?.join()
        .split(/\W+/),
    ),
);

export function originsOf(use: SyntaxNode, reader: Reader): SyntaxNode[] {
  const name = reader.written(use);
  const isIt = (node: SyntaxNode): boolean => reader.written(node) === name;
  for (let scope = use.parent; scope; scope = scope.parent) {
    const loop = /^ForStatement|Comprehension/.test(scope.name) ? loopOf(scope) : undefined;
    if (loop?.over && loop.targets.some(isIt)) return [loop.over];
    if (scope.parent && (scope.name !== 'Body' || !scope.parent.name.endsWith('Definition'))) continue;
    const bindings =
      bindingsIn(scope, reader)
        .get(name)
        ?.filter(({ isChange }) => !isChange) ?? [];
    if (bindings.length > 0)
      return bindings.flatMap(({ by, value }) => value ?? by.getChildren('VariableName').filter(isIt));
  }
  return [];
}

export function lookUp(use: SyntaxNode, reader: Reader): Value {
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
    if (bindings.some(({ isChange }) => !isChange)) {
      // What a loop does after this use, it does before the next. Any function may set a global.
      const loop = enclosing(use, /^(?:While|For)Statement$/);
      const isInLoop = ({ by }: Binding): boolean => !!loop && contains(loop, by);
      const varies = (all.some(isInLoop) && !bindings.some(isInLoop)) || globalsIn(reader.file).has(name);
      const value = outcomeOf(bindings, scope, home, use);
      return varies ? uncertain(value) : value;
    }
    isDeferred ||= owner === 'FunctionDefinition';
  }
  const module = reader.modules.open(reader.file);
  return (bindingsIn(module.syntax.topNode, module).has(name) ? undefined : globalOf(name, module)) ?? named(name);
}
