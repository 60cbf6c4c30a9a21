import type { SyntaxNode } from '@lezer/common';
import { lazy, memoByObject } from '../../base/memo';
import type { Definition, Frame } from '../frame';
import { UNKNOWN, named, scalar, type Call, type Entry, type Fields, type Value } from '../values';

/** A module, function, class or instance, or something from a library that is only known by its name. */
export interface Thing extends Call {
  /** Where a function or class is defined. */
  readonly node?: SyntaxNode;
  readonly frame?: Frame;
  /** The dotted path by which `frame` imports it. */
  readonly path?: string;
  /** What was called to get it. */
  readonly callee?: Value;
  /** A parameter that no caller has filled. Its receiver is its type. */
  readonly isParameter?: boolean;
}
export type Defined = Thing & Definition;
export type Arguments = Pick<Thing, 'args' | 'fields' | 'partial'>;

export const NONE = scalar(null, 'None');

export const thingOf = (value: Value | undefined): Thing | undefined => (value?.kind === 'call' ? value : undefined);
export const isFunction = (value?: Value): value is Defined => thingOf(value)?.node?.name === 'FunctionDefinition';
export const isClass = (value?: Value): value is Defined => thingOf(value)?.node?.name === 'ClassDefinition';
export const thing = (name: string, traits: Partial<Thing>): Thing => ({ ...named(name), ...traits });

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

export const instanceOf = memoByObject((type: Value): Thing => callOf(type, () => ({ args: [], fields: new Map() })));

export function itemOf(owner: Value, key: Value | undefined): Value | undefined {
  if (owner.kind === 'list' && key?.kind === 'scalar') return owner.items[Number(key.value)];
  return owner.kind === 'dictionary' && key?.kind === 'text' ? owner.fields.get(key.value) : undefined;
}

/** Nothing is known of what a library's value brings when it is spread. */
export function spreadOf(value: Value): Entry {
  return [undefined, value.kind === 'dictionary' ? value : UNKNOWN];
}
