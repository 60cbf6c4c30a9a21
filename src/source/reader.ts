import type { SyntaxNode, SyntaxNodeRef, Tree } from '@lezer/common';
import { spend } from '../base/timeLimit';
import type { TextFile } from '../files/tree';
import type { Modules } from './modules';
import { UNKNOWN, joined, literal, type Dictionary, type Value, type Written } from './values';

/** Working out a value takes about as long as passing this many nodes. */
export const STEPS_PER_VALUE = 10;

export function idOf({ name, from, to }: SyntaxNode): string {
  return `${name}:${from}:${to}`;
}

export function contains(outer: SyntaxNode, inner: SyntaxNode): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

export function enclosing(node: SyntaxNode | null, names: RegExp): SyntaxNode | null {
  return !node || names.test(node.name) ? node : enclosing(node.parent, names);
}

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (!child.name.endsWith('Comment')) children.push(child);
  }
  spend(children.length + 1);
  return children;
}

/** What stands between the commas of a bracketed list. */
export function entriesOf(node: SyntaxNode | null | undefined): SyntaxNode[][] {
  const entries: SyntaxNode[][] = [[]];
  for (const child of childrenOf(node).slice(1, -1)) {
    if (child.name === ',') entries.push([]);
    else entries.at(-1)?.push(child);
  }
  return entries.filter((entry) => entry.length > 0);
}

export function nodesOf(root: Tree | SyntaxNode, names: RegExp): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  root.cursor().iterate((part) => {
    spend(1);
    if (names.test(part.name)) nodes.push(part.node);
  });
  return nodes;
}

/** Entries without a key are spread. */
export function dictionaryOf(entries: readonly (readonly [string | undefined, Value])[]): Dictionary {
  const fields = new Map<string, Value>();
  let partial = false;
  for (const [key, value] of entries) {
    if (key !== undefined) fields.set(key, value);
    else if (value.kind === 'dictionary') for (const field of value.fields) fields.set(...field);
    partial ||= key === undefined && (value.kind !== 'dictionary' || value.partial === true);
  }
  return { kind: 'dictionary', fields, partial };
}

/** Where a dictionary is written, if every part of it is plain data. */
export function plainSpanOf({ written }: Dictionary, isPlain: (part: SyntaxNodeRef) => boolean): Written | undefined {
  let isWhole = true;
  written?.node.cursor().iterate((part) => {
    isWhole &&= isPlain(part);
  });
  return isWhole ? written?.span : undefined;
}

/** A parsed file, which works out each expression once. */
export class Reader {
  private readonly values = new Map<string, Value>();

  constructor(
    readonly file: TextFile,
    readonly syntax: Tree,
    readonly modules: Modules,
  ) {}

  spanOf({ from, to }: SyntaxNode): Written {
    return { file: this.file, start: from, end: to };
  }

  written(node: SyntaxNode | null | undefined): string {
    return node ? this.file.text.slice(node.from, node.to) : '';
  }

  valueOf(node: SyntaxNode | null | undefined): Value {
    if (!node) return UNKNOWN;
    const key = idOf(node);
    const known = this.values.get(key);
    if (known) return known;
    spend(STEPS_PER_VALUE);
    // A definition that refers to itself meets this and stops.
    this.values.set(key, UNKNOWN);
    const value = this.modules.language.evaluate(node, this);
    this.values.set(key, value);
    return value;
  }

  number(node: SyntaxNode): Value {
    const value = Number(this.written(node).replaceAll('_', ''));
    return Number.isFinite(value) ? { kind: 'scalar', value } : UNKNOWN;
  }

  /** A quoted literal. Each hole holds one expression between brackets. */
  quoted(
    node: SyntaxNode,
    holes: readonly SyntaxNode[],
    decode: (written: string) => string,
    valueOf = (hole?: SyntaxNode): Value => this.valueOf(hole),
  ): Value {
    const written = this.written(node);
    const [opening = '', quote = ''] = /^[a-z]*("""|'''|["'`])/i.exec(written) ?? [];
    const isClosed = written.length >= opening.length + quote.length && written.endsWith(quote);
    if (!isClosed || childrenOf(node).some((child) => child.type.isError)) return UNKNOWN;
    const piece = (from: number, to: number): Value =>
      literal(decode(this.file.text.slice(from, to).replaceAll('\r\n', '\n')), this.spanOf(node), true);
    const pieces: Value[] = [];
    let from = node.from + opening.length;
    for (const hole of holes) {
      const inside = childrenOf(hole);
      const value = inside.length === 3 ? valueOf(inside[1]) : UNKNOWN;
      const isNumber = value.kind === 'scalar' && typeof value.value === 'number';
      pieces.push(piece(from, hole.from), isNumber ? literal(String(value.value), this.spanOf(hole)) : value);
      from = hole.to;
    }
    return joined([...pieces, piece(from, node.to - quote.length)], this.spanOf(node));
  }
}
