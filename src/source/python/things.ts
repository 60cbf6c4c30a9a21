import type { SyntaxNode } from '@lezer/common';
import { Reader, dictionaryOf } from '../reader';
import { UNKNOWN, joined, literal, named, type Call, type Dictionary, type Text, type Value } from '../values';
import { nameOf, parametersOf } from './definitions';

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
export type Arguments = Pick<Thing, 'args' | 'fields' | 'partial'>;
export type Keyed = Dictionary & { readonly keys?: readonly Value[] };

export const NONE: Value = { kind: 'scalar', value: null };
export const MOST_ITEMS = 2_000;

export const thingOf = (value: Value | undefined): Thing | undefined => (value?.kind === 'call' ? value : undefined);
export const isNone = (value: Value | undefined): boolean => value?.kind === 'scalar' && value.value === null;
export const isFunction = (value?: Value): value is Defined => thingOf(value)?.node?.name === 'FunctionDefinition';
export const isClass = (value?: Value): value is Defined => thingOf(value)?.node?.name === 'ClassDefinition';
export const thing = (name: string, traits: Partial<Thing>): Thing => ({ ...named(name), ...traits });
export const listOf = (items: readonly Value[]): Value =>
  items.length > MOST_ITEMS ? UNKNOWN : { kind: 'list', items };

/** The same value, where the running program may have more. */
export function uncertain(value: Value): Value {
  if (value.kind === 'text') return { ...value, partial: true, extensible: false };
  if (value.kind === 'dictionary') return { ...value, partial: true };
  return value.kind === 'list' ? listOf([...value.items, UNKNOWN]) : value.kind === 'scalar' ? UNKNOWN : value;
}

export function itemOf(owner: Value, key: Value | undefined): Value | undefined {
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

export function sumOf(left: Value, right: Value, within?: Text['span']): Value {
  const sides = [left, right];
  if (sides.some(({ kind }) => kind === 'list')) return listOf(sides.flatMap((side) => itemsOf(side) ?? UNKNOWN));
  if (sides.some(({ kind }) => kind === 'dictionary')) return dictionaryOf(sides.map((side) => [undefined, side]));
  return joined(sides, within);
}
