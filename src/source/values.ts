import type { SyntaxNode } from '@lezer/common';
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
  /** The literal that it is, if nothing else went into it. */
  readonly written?: { readonly node: SyntaxNode; readonly span: Written };
}

/** A name that the file does not define, with any arguments, subscripts and keywords. */
export interface Call {
  readonly kind: 'call';
  readonly name: string;
  readonly receiver?: Value;
  readonly args: readonly Value[];
  readonly fields: Fields;
}

/** What an expression is known to be, in either language. */
export type Value =
  | Text
  | Dictionary
  | Call
  | { readonly kind: 'list'; readonly items: readonly Value[] }
  | { readonly kind: 'scalar'; readonly value: number | boolean | null }
  | { readonly kind: 'function' | 'unknown' };

export const UNKNOWN: Value = { kind: 'unknown' };
const MOST_PARTS = 2_000;
const LONGEST_TEXT = 1_000_000;

export function named(name: string, receiver?: Value, args: readonly Value[] = []): Call {
  return { kind: 'call', name, receiver, args, fields: new Map() };
}

export function literal(value: string, span: Written, extensible = false): Text {
  return { kind: 'text', value, span, parts: [endOf(span)], extensible };
}

export function endOf({ file, end }: Written): string {
  return `${file.path}:${end}`;
}

/** Pieces in a row. When the last is a constant written elsewhere, that is where the text can grow. */
export function joined(pieces: readonly Value[], within?: Written, separator = ''): Value {
  const texts = pieces.filter((piece) => piece.kind === 'text');
  const last = texts.at(-1);
  if (!last) return UNKNOWN;
  const value = texts.map((text) => text.value).join(separator);
  const parts = texts.flatMap((text) => text.parts);
  if (parts.length > MOST_PARTS || value.length > LONGEST_TEXT) return UNKNOWN;
  const isInside = last.span.file === within?.file && last.span.start >= within.start && last.span.end <= within.end;
  return {
    ...last,
    value,
    parts,
    partial: texts.length < pieces.length || texts.some(({ partial }) => partial),
    extensible: last.extensible && last === pieces.at(-1),
    span: isInside ? { ...within, end: last.span.end } : last.span,
  };
}

export function dedented(text: string): string {
  const [first = '', ...rest] = text.split('\n');
  const margin = rest.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|U(000[\da-f]{5})|([^]))/gi;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\n': '' };

/** Python keeps the backslash of an escape that it does not know. */
export function unescaped(written: string, unknownEscape: 'keep' | 'drop'): string {
  return written.replace(ESCAPE, (whole: string, ...groups: (string | undefined)[]) => {
    const character = groups[4];
    if (character === undefined) return String.fromCodePoint(parseInt(groups.slice(0, 4).join(''), 16));
    return CONTROLS[character] ?? (unknownEscape === 'drop' || `\\'"`.includes(character) ? character : whole);
  });
}

export function firstOf(fields: Fields, keys: readonly string[]): Value | undefined {
  return keys.map((key) => fields.get(key)).find((value) => value !== undefined);
}

/** Whether a value can serve as a tool's name. */
export function isNamed(name: Value): name is Text {
  return name.kind === 'text' && name.value !== '' && !name.partial;
}
