import type { SyntaxNode } from '@lezer/common';
import { LIMITS } from '../../base/limits';
import { lazy } from '../../base/memo';
import { UNKNOWN, named, type Dictionary, type Value } from '../values';
import type { Frame } from './frame';

export type Thunk = () => Value;

/** A function or class, with the frame that it was made in. */
export interface Closure {
  readonly kind: 'function';
  readonly node: SyntaxNode;
  readonly frame: Frame;
}

export const UNDEFINED: Value = { kind: 'scalar', value: null };
/** The root of whatever a caller supplies. That caller's file is the one to tell what it is. */
export const GIVEN: Value = { kind: 'unknown' };
/** The name of a call that stands for its receiver, which may differ at run time. */
export const DOUBT = '?';

/** Fields are worked out when asked for, so that only the imports that a tool needs are opened. */
export class LazyFields extends Map<string, Value> {
  private readonly thunks = new Map<string, Thunk>();

  define(key: string, thunk: Thunk): void {
    this.thunks.set(key, lazy(thunk));
    this.set(key, UNKNOWN);
  }

  override get(key: string): Value | undefined {
    return this.thunks.get(key)?.();
  }

  override *[Symbol.iterator](): MapIterator<[string, Value]> {
    for (const [key, thunk] of this.thunks) yield [key, thunk()];
  }
}

export interface ScriptObject extends Dictionary {
  /** Results of library calls that are spread into it, such as the shape of a schema. */
  readonly spreads?: readonly Value[];
  /** A subclass may supply the members that it lacks. */
  readonly isInstance?: boolean;
}

/** Entries without a key are spread. */
export function objectOf(entries: readonly (readonly [string | undefined, Thunk])[]): ScriptObject {
  const fields = new LazyFields();
  const spreads: Value[] = [];
  let partial = false;
  for (const [key, thunk] of entries) {
    if (key !== undefined) {
      fields.define(key, thunk);
      continue;
    }
    const value = thunk();
    if (value.kind === 'dictionary') {
      for (const name of value.fields.keys()) fields.define(name, () => value.fields.get(name) ?? UNKNOWN);
      spreads.push(...((value as ScriptObject).spreads ?? []));
      partial ||= value.partial === true;
    } else if (value.kind === 'call') spreads.push(value);
    else partial ||= value.kind !== 'scalar';
  }
  return { kind: 'dictionary', fields, partial, spreads: bounded(spreads) };
}

export function listOf(items: readonly Value[]): Value {
  return { kind: 'list', items: bounded(items) };
}

function bounded<T>(items: readonly T[]): readonly T[] {
  if (items.length > LIMITS.tools) throw new RangeError('The list is too long.');
  return items;
}

export function itemsOf(value: Value): readonly Value[] {
  return value.kind === 'list' ? value.items : [isGiven(value) ? GIVEN : UNKNOWN];
}

export function scalar(value: number | boolean | null): Value {
  return { kind: 'scalar', value };
}

export function isClosure(value: Value | undefined): value is Closure {
  return value?.kind === 'function' && 'node' in value;
}

export function isOpaque(value: Value): boolean {
  return value.kind === 'call' || value.kind === 'unknown';
}

/** Whether it may have more fields than it shows. */
export function isOpen({ partial, spreads = [] }: ScriptObject): boolean {
  return partial === true || spreads.length > 0;
}

export function isGiven(value: Value | undefined): boolean {
  return value === GIVEN || (value?.kind === 'call' && isGiven(value.receiver));
}

export function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'text') return value.value !== '' || (value.partial ? undefined : false);
  if (value.kind === 'scalar') return Boolean(value.value);
  return isOpaque(value) ? undefined : true;
}

/** The same value, marked as one that may be more at run time. */
export function doubted(value: Value): Value {
  if (value.kind === 'text' || value.kind === 'dictionary') return { ...value, partial: true };
  if (value.kind === 'list') return listOf([...value.items, UNKNOWN]);
  return value.kind === 'call' ? named(DOUBT, value) : value.kind === 'scalar' ? UNKNOWN : value;
}

/** One of several outcomes. The smallest that can be read keeps a cost a lower bound. */
export function eitherOf(outcomes: readonly Value[]): Value {
  const sizeOf = (value: Value): number => {
    if (value.kind === 'text') return value.value.length;
    if (value.kind === 'dictionary') return value.fields.size;
    return value.kind === 'list' ? value.items.length : value.kind === 'call' ? 1e8 : 1e9;
  };
  const [least = UNDEFINED] = [...outcomes].sort((a, b) => sizeOf(a) - sizeOf(b));
  return outcomes.every((outcome) => outcome === least) ? least : doubted(least);
}
