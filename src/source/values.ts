import type { SyntaxNode } from '@lezer/common';
import { LIMITS } from '../base/limits';
import { lazy } from '../base/memo';
import type { TextFile } from '../files/tree';
import type { Span } from '../formats/text';

/** A value may come from another file than the tool that uses it. */
export interface Written extends Span {
  readonly file: TextFile;
}

export interface Text {
  readonly kind: 'text';
  readonly value: string;
  readonly span: Written;
  /** The literals that it is made of, by the file and the offset at which they end. */
  readonly parts: readonly string[];
  /** Some of it is only known at run time, and `value` has the rest. */
  readonly partial?: boolean;
  /** Whether `span` ends with the quote that ends the value. */
  readonly extensible: boolean;
}

export type Fields = ReadonlyMap<string, Value>;

export interface Dictionary {
  readonly kind: 'dictionary';
  readonly fields: Fields;
  /** Something unknown is spread into it. */
  readonly partial?: boolean;
  /** Results of library calls that are spread into it, such as the shape of a schema. */
  readonly spreads?: readonly Value[];
  /** The literal that it is, if nothing else went into it. */
  readonly written?: { readonly node: SyntaxNode; readonly span: Written };
  /** Its keys as they are written, where they are expressions. */
  readonly keys?: readonly Value[];
  /** A subclass may supply the members that it lacks. */
  readonly isInstance?: boolean;
}

/** A name that the file does not define, with any arguments, subscripts and keywords. */
export interface Call {
  readonly kind: 'call';
  readonly name: string;
  readonly receiver?: Value;
  readonly args: readonly Value[];
  readonly fields: Fields;
  /** It may have more keywords, or be something else, at run time. */
  readonly partial?: boolean;
}

/** What an expression is known to be, in either language. The `word` of a scalar is how its language spells it. */
export type Value =
  | Text
  | Dictionary
  | Call
  | { readonly kind: 'list'; readonly items: readonly Value[] }
  | { readonly kind: 'scalar'; readonly value: number | boolean | null; readonly word?: string }
  | { readonly kind: 'function' | 'unknown' };

/** Values are worked out when asked for, so that only the imports that a tool needs are opened. */
export type Lazy = Value | (() => Value);
/** One without a key is spread. */
export type Entry = readonly [string | undefined, Lazy];

export const UNKNOWN: Value = { kind: 'unknown' };

export const forced = (value: Lazy): Value => (typeof value === 'function' ? value() : value);
export const scalar = (value: number | boolean | null, word?: string): Value => ({ kind: 'scalar', value, word });
export const isNone = (value: Value | undefined): boolean => value?.kind === 'scalar' && value.value === null;
export const isOpaque = (value: Value): boolean => value.kind === 'call' || value.kind === 'unknown';

export function named(name: string, receiver?: Value, args: readonly Value[] = []): Call {
  return { kind: 'call', name, receiver, args, fields: new Map() };
}

export function listOf(items: readonly Value[]): Value {
  return items.length > LIMITS.tools ? UNKNOWN : { kind: 'list', items };
}

export class LazyFields extends Map<string, Value> {
  private readonly pending = new Map<string, () => Value>();

  define(key: string, value: Lazy): void {
    const read = (): Value => forced(value);
    this.set(key, UNKNOWN).pending.set(key, lazy(read));
  }

  override get(key: string): Value | undefined {
    return this.pending.get(key)?.();
  }

  override *values(): MapIterator<Value> {
    for (const read of this.pending.values()) yield read();
  }

  override *[Symbol.iterator](): MapIterator<[string, Value]> {
    for (const [key, read] of this.pending) yield [key, read()];
  }
}

export function dictionaryOf(entries: readonly Entry[]): Dictionary {
  const fields = new LazyFields();
  const spreads: Value[] = [];
  let partial = false;
  for (const [key, entry] of entries) {
    if (key !== undefined) {
      fields.define(key, entry);
      continue;
    }
    const value = forced(entry);
    if (value.kind === 'dictionary') {
      for (const name of value.fields.keys()) fields.define(name, () => value.fields.get(name) ?? UNKNOWN);
      spreads.push(...(value.spreads ?? []));
      partial ||= value.partial === true;
    } else if (value.kind === 'call') spreads.push(value);
    else partial ||= value.kind !== 'scalar';
  }
  if (spreads.length > LIMITS.tools) throw new RangeError('Too much is spread into one object.');
  return { kind: 'dictionary', fields, partial, spreads };
}

/** Whether it may have more fields than it shows. */
export function isOpen({ partial, spreads = [] }: Dictionary): boolean {
  return partial === true || spreads.length > 0;
}

export function firstOf(fields: Fields, keys: readonly string[]): Value | undefined {
  return keys.map((key) => fields.get(key)).find((value) => value !== undefined);
}

/** Whether a value can serve as a tool's name. */
export function isNamed(name: Value): name is Text {
  return name.kind === 'text' && name.value !== '' && !name.partial;
}

/** The value of a scalar, or of a text that is known in full. */
export function constantOf(value: Value | undefined): string | number | boolean | null | undefined {
  return value?.kind === 'scalar' || (value?.kind === 'text' && !value.partial) ? value.value : undefined;
}

/** The same value, marked as one that may be more at run time. */
export function doubted(value: Value): Value {
  if (value.kind === 'text') return { ...value, partial: true, extensible: false };
  if (value.kind === 'dictionary' || value.kind === 'call') return { ...value, partial: true };
  if (value.kind === 'list') return listOf([...value.items, UNKNOWN]);
  return value.kind === 'scalar' ? UNKNOWN : value;
}
