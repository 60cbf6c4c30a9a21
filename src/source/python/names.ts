import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Frame } from '../frame';
import { contains, enclosing, positionOf } from '../syntax';
import { UNKNOWN, doubted, forced, isNone, named, type Value } from '../values';
import { sumOf } from './definitions';
import { LOOP, bindingsIn, loopOf, moduleAt, scopesAround, type Binding } from './scopes';
import { instanceOf, thing } from './things';

export function importedFrom(from: string, name: string, frame: Frame): Value {
  const module = moduleAt(from, frame);
  const path = from.replace(/[^.]$/, '$&.') + name;
  return (
    (module && globalOf(name, module)) ?? thing(name, { path, frame, receiver: thing(from, { path: from, frame }) })
  );
}

function boundValue({ name, by, value, imported }: Binding, frame: Frame): Value {
  const [path, member] = imported ?? [];
  if (path !== undefined) return member ? importedFrom(path, member, frame) : thing(path, { path, frame });
  if (by.parent?.name !== 'ParamList' || !by.parent.parent) return frame.valueOf(value);
  const given = frame.givenTo(by.parent.parent)?.[positionOf(by)];
  if (given) return forced(given);
  const owner = /^(?:self|cls)$/.test(name) && enclosing(by, /^ClassDefinition$/);
  if (owner) return instanceOf(frame.valueOf(owner));
  const type = by.nextSibling?.name === 'TypeDef' ? by.nextSibling.lastChild : undefined;
  return thing(name, { isParameter: true, receiver: frame.valueOf(type) });
}

/** The last assignment that is sure to have run, with what may have happened to it since. */
export function outcomeOf(bindings: readonly Binding[], scope: SyntaxNode, frame: Frame, use?: SyntaxNode): Value {
  const isSure = ({ by }: Binding): boolean => {
    const block = by.parent?.name === 'DecoratedStatement' ? by.parent.parent : by.parent;
    return !block || block.from <= scope.from || (!!use && block.from <= use.from && use.to <= block.to);
  };
  const start = bindings.findLastIndex((binding) => !binding.isChange && isSure(binding));
  const [first, ...later] = bindings.slice(Math.max(start, 0));
  return later.reduce(
    (value, binding) => {
      if (!binding.isChange) return isNone(value) ? boundValue(binding, frame) : doubted(value);
      const isAdded = binding.value && isSure(binding) && binding.by.firstChild?.name === 'VariableName';
      return isAdded ? sumOf(value, frame.valueOf(binding.value)) : doubted(value);
    },
    first && !first.isChange ? boundValue(first, frame) : UNKNOWN,
  );
}

export function globalOf(name: string, frame: Frame): Value | undefined {
  const top = frame.top.node;
  const table = bindingsIn(top, frame);
  return frame.nested(name, () => {
    const own = table.get(name);
    if (own) return outcomeOf(own, top, frame);
    for (const { imported } of table.get('*') ?? []) {
      const module = imported && moduleAt(imported[0], frame);
      const value = module && globalOf(name, module);
      if (value) return value;
    }
    return undefined;
  });
}

const DECLARED_GLOBAL = /(?<=^[ \t]{1,80}(?:global|nonlocal) )[\w, ]+/gm;
const globalsIn = memoByObject(({ text }: TextFile) => new Set(text.match(DECLARED_GLOBAL)?.join().split(/\W+/)));

/** The loop or scope that declares a variable, with the bindings that may have run before it is used. */
function declarationOf(
  use: SyntaxNode,
  frame: Frame,
): { scope: SyntaxNode; bindings?: readonly Binding[] } | undefined {
  const name = frame.written(use);
  let isDeferred = false;
  for (const scope of scopesAround(use)) {
    if (LOOP.test(scope.name)) {
      if (loopOf(scope).over?.from !== use.from && placeIn(scope, name, frame) >= 0) return { scope };
    } else if (!isDeferred || scope.parent?.name !== 'ClassDefinition') {
      const all = bindingsIn(scope, frame).get(name) ?? [];
      const earlier = isDeferred ? all : all.filter(({ by }) => by.to <= use.from);
      // An annotation may name a class before it is defined.
      const bindings = earlier.length > 0 ? earlier : all.filter(({ by }) => by.name === 'ClassDefinition');
      if (bindings.some(({ isChange }) => !isChange)) return { scope, bindings };
      isDeferred ||= scope.parent?.name === 'FunctionDefinition';
    }
  }
  return undefined;
}

function placeIn(loop: SyntaxNode, name: string, frame: Frame): number {
  return loopOf(loop).targets.findIndex((target) => frame.written(target) === name);
}

export function originsOf(use: SyntaxNode, frame: Frame): SyntaxNode[] {
  const { scope, bindings } = declarationOf(use, frame) ?? {};
  if (!bindings) return [(scope && loopOf(scope).over) ?? []].flat();
  return bindings.flatMap(({ by, value, isChange }) => (isChange ? [] : (value ?? by.getChild('VariableName') ?? by)));
}

export function lookUp(use: SyntaxNode, frame: Frame): Value {
  const name = frame.written(use);
  const { scope, bindings } = declarationOf(use, frame) ?? {};
  if (!scope)
    return (bindingsIn(frame.top.node, frame).has(name) ? undefined : globalOf(name, frame.top)) ?? named(name);
  if (!bindings) return forced(frame.givenTo(scope)?.[placeIn(scope, name, frame)] ?? UNKNOWN);
  // What a loop does after this use, it does before the next. Any function may set a global.
  const loop = enclosing(use, /^(?:While|For)Statement$/);
  const isInLoop = ({ by }: Binding): boolean => !!loop && contains(loop, by);
  const varies = bindingsIn(scope, frame).get(name)?.some(isInLoop) && !bindings.some(isInLoop);
  const value = outcomeOf(bindings, scope, scope.parent ? frame : frame.top, use);
  return varies || globalsIn(frame.file).has(name) ? doubted(value) : value;
}
