import { parseTOML, type AST } from 'toml-eslint-parser';
import { isObject, valueAt, withValueAt, type JsonObject, type KeyPath } from '../base/values';
import { appendBlock, indentAt, insertAt, replaceSpans, restOfLine, type Replacement } from './text';
import { startsWithKeys, tomlEntries, tomlValue, type TomlEntry } from './toml';

export function setTomlValue(text: string, keys: KeyPath, value: unknown): string {
  const entries = tomlEntries(parse(text));
  const holder = entries.findLast((entry) => entry.keys.length > 0 && startsWithKeys(keys, entry.keys));
  const pair = (from: number): string => `${dotted(keys.slice(from))} = ${literal(value)}`;
  const displaced = entries.filter((entry) => isDisplaced(entry.keys, keys));
  if (holder?.node.type === 'TOMLKeyValue') {
    const current = holder.node.value;
    if (current.type !== 'TOMLInlineTable' || displaced.length > 0) {
      const changed = withValueAt(tomlValue(current), keys.slice(holder.keys.length), value);
      return text.slice(0, current.range[0]) + literal(changed) + text.slice(current.range[1]);
    }
    return addInline(text, current, pair(holder.keys.length));
  }
  if (displaced.length > 0) {
    const removals = displaced.flatMap((entry) => removalOf(text, entry));
    return setTomlValue(replaceSpans(text, removals), keys, value);
  }
  if (holder?.node.type === 'TOMLTable') {
    const last = holder.node.body.at(-1) ?? holder.node.key;
    return addLineAfter(text, last, pair(holder.keys.length));
  }
  // A table that dotted keys have opened cannot be given a header later.
  const sibling = entries.findLast(
    ({ node, keys: written }) =>
      node.parent.type === 'TOMLTopLevelTable' && node.type === 'TOMLKeyValue' && written[0] === keys[0],
  );
  if (sibling) return addLineAfter(text, sibling.node, pair(0));
  if (keys.length === 1) return insertAt(text, 0, `${pair(0)}\n`);
  return appendBlock(text, `[${dotted(keys.slice(0, -1))}]\n${pair(keys.length - 1)}`);
}

export function appendTomlValue(text: string, keys: KeyPath, value: unknown): string | undefined {
  const program = parse(text);
  const entries = tomlEntries(program);
  const holder = entries.findLast((entry) => entry.node.type === 'TOMLKeyValue' && startsWithKeys(keys, entry.keys));
  const written =
    holder?.node.type === 'TOMLKeyValue' && holder.keys.length === keys.length ? holder.node.value : undefined;
  if (written?.type === 'TOMLArray') return addInline(text, written, literal(value));
  const list = valueAt(tomlValue(program.body[0]), keys);
  const isFree = !holder && (Array.isArray(list) || !entries.some((entry) => isDisplaced(entry.keys, keys)));
  return isObject(value) && isFree ? appendBlock(text, [`[[${dotted(keys)}]]`, ...pairs(value)].join('\n')) : undefined;
}

function addInline(text: string, node: AST.TOMLArray | AST.TOMLInlineTable, entry: string): string {
  const last = (node.type === 'TOMLArray' ? node.elements : node.body).at(-1);
  return last ? insertAt(text, last.range[1], `, ${entry}`) : insertAt(text, node.range[0] + 1, entry);
}

function addLineAfter(text: string, { range: [start, end] }: AST.TOMLNode, line: string): string {
  return insertAt(text, restOfLine(text, end).end, `\n${indentAt(text, start)}${line}`);
}

function parse(text: string): AST.TOMLProgram {
  return parseTOML(text, { tomlVersion: '1.1' });
}

/** True for what is written at or below the keys, and for a list of tables where the keys need a table. */
function isDisplaced(written: KeyPath, keys: KeyPath): boolean {
  const fork = keys.findIndex((key, index) => written[index] !== key);
  return fork < 0 || (typeof written[fork] === 'number' && typeof keys[fork] === 'string');
}

/** A table's header or a pair, without the comments around it. An inline table goes with its own pair. */
function removalOf(text: string, { node }: TomlEntry): Replacement[] {
  if (node.parent.type === 'TOMLInlineTable') return [];
  const end =
    node.type === 'TOMLTable' ? text.indexOf(']', node.key.range[1]) + (node.kind === 'array' ? 2 : 1) : node.range[1];
  return [{ start: node.range[0], end, text: '' }];
}

function dotted(keys: KeyPath): string {
  return keys.map((key) => (/^[\w-]+$/.test(String(key)) ? key : literal(key))).join('.');
}

function pairs(table: JsonObject): string[] {
  return Object.entries(table).map(([key, value]) => `${dotted([key])} = ${literal(value)}`);
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (isObject(value)) return `{ ${pairs(value).join(', ')} }`;
  // The one character that JSON leaves bare and TOML does not.
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
}
