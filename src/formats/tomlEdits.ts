import { parseTOML } from 'toml-eslint-parser';
import { isObject, type JsonObject, type KeyPath } from '../base/values';
import { appendBlock, indentAt, insertAt, restOfLine } from './text';
import { startsWithKeys, tomlEntries, type TomlEntry } from './toml';

export function setTomlValue(text: string, keys: KeyPath, value: unknown): string {
  const entries = entriesOf(text);
  const holder = entries.findLast((entry) => entry.keys.length > 0 && startsWithKeys(keys, entry.keys));
  const pair = (from: number): string => `${dotted(keys.slice(from))} = ${literal(value)}`;
  if (holder?.node.type === 'TOMLKeyValue') {
    const current = holder.node.value;
    if (holder.keys.length === keys.length)
      return text.slice(0, current.range[0]) + literal(value) + text.slice(current.range[1]);
    const last = current.type === 'TOMLInlineTable' ? current.body.at(-1) : undefined;
    return last
      ? insertAt(text, last.range[1], `, ${pair(holder.keys.length)}`)
      : insertAt(text, current.range[0] + 1, pair(holder.keys.length));
  }
  if (holder?.node.type === 'TOMLTable') {
    const last = holder.node.body.at(-1) ?? holder.node.key;
    return insertAt(
      text,
      restOfLine(text, last.range[1]).end,
      `\n${indentAt(text, last.range[0])}${pair(holder.keys.length)}`,
    );
  }
  // A table that dotted keys have opened cannot be given a header later.
  const sibling = entries.findLast(
    ({ node, keys: written }) =>
      node.parent.type === 'TOMLTopLevelTable' && node.type === 'TOMLKeyValue' && written[0] === keys[0],
  );
  if (sibling) return insertAt(text, restOfLine(text, sibling.node.range[1]).end, `\n${pair(0)}`);
  if (keys.length === 1) return insertAt(text, 0, `${pair(0)}\n`);
  return appendBlock(text, `[${dotted(keys.slice(0, -1))}]\n${pair(keys.length - 1)}`);
}

export function appendTomlValue(text: string, keys: KeyPath, value: unknown): string {
  const node = entriesOf(text).find(
    (entry) => entry.keys.length === keys.length && startsWithKeys(entry.keys, keys),
  )?.node;
  if (node?.type === 'TOMLKeyValue' && node.value.type === 'TOMLArray') {
    const last = node.value.elements.at(-1);
    return last
      ? insertAt(text, last.range[1], `, ${literal(value)}`)
      : insertAt(text, node.value.range[0] + 1, literal(value));
  }
  return isObject(value)
    ? appendBlock(text, [`[[${dotted(keys)}]]`, ...pairs(value)].join('\n'))
    : setTomlValue(text, keys, [value]);
}

function entriesOf(text: string): TomlEntry[] {
  return tomlEntries(parseTOML(text, { tomlVersion: '1.1' }));
}

function dotted(keys: KeyPath): string {
  return keys.map((key) => (/^[\w-]+$/.test(String(key)) ? key : JSON.stringify(key))).join('.');
}

function pairs(table: JsonObject): string[] {
  return Object.entries(table).map(([key, value]) => `${dotted([key])} = ${literal(value)}`);
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  return isObject(value) ? `{ ${pairs(value).join(', ')} }` : JSON.stringify(value);
}
