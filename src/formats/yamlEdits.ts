import { isCollection, isMap, isNode, isPair, isSeq, parseDocument, stringify, visit } from 'yaml';
import type { Document, Pair, YAMLMap, YAMLSeq } from 'yaml';
import { isObject, valueAt, withValueAt, type KeyPath } from '../base/values';
import type { DataDocument } from './document';
import { cutEntry } from './listEdits';
import { insertAt, replaceSpans, restOfLine, startOfLine, type Replacement } from './text';
import { yamlNodeAt, yamlPairAt } from './yaml';

// Text is spliced in, because printing the whole document again would change the author's layout.

export function appendYamlValue(text: string, keys: KeyPath, value: unknown): string | undefined {
  const list = yamlNodeAt(parse(text), keys);
  return isSeq(list) ? addEntry(text, list, list.flow ? flow(value) : `- ${flow(value)}`) : undefined;
}

export function removeYamlEntry(document: DataDocument, keys: KeyPath, index: number): string | undefined {
  const list = yamlNodeAt(parse(document.file.text), keys);
  if (!isSeq(list)) return undefined;
  const rest = cutEntry(document, keys, index);
  // A block list without entries would read as null.
  return list.flow || list.items.length > 1 ? rest : setYamlValue(rest, keys, []);
}

function parse(text: string): Document {
  return parseDocument(text, { merge: true, logLevel: 'error', uniqueKeys: false });
}

/** Writes out each alias whose anchor is at, around or inside the value at `keys`. */
export function withoutSharing(text: string, keys: KeyPath): string {
  const document = parse(text);
  const around = keys.flatMap((_, length) => yamlNodeAt(document, keys.slice(0, length)) ?? []);
  const affected = new Set<unknown>(around);
  // A map gains the missing key, and anything else that stands in its way is replaced.
  const replaced = yamlNodeAt(document, keys) ?? (isMap(around.at(-1)) ? undefined : around.at(-1));
  if (replaced) visit(replaced, { Node: (_, node) => void affected.add(node) });
  const copies: Replacement[] = [];
  visit(document, {
    Alias(_, alias): void {
      const anchored = alias.resolve(document);
      if (anchored && alias.range && affected.has(anchored))
        copies.push({ start: alias.range[0], end: alias.range[1], text: flow(anchored.toJS(document)) });
    },
  });
  return replaceSpans(text, copies);
}

export function setYamlValue(text: string, keys: KeyPath, value: unknown): string {
  const document = parse(text);
  const existing = yamlNodeAt(document, keys);
  const pair = yamlPairAt(document, keys);
  if (pair) {
    const start = afterColon(text, pair) ?? contentEnd(text, pair.key);
    const written = `${text[start - 1] === ':' ? '' : ':'} ${existing?.anchor ? `&${existing.anchor} ` : ''}${flow(value)}`;
    return text.slice(0, start) + written + text.slice(contentEnd(text, pair));
  }
  if (existing?.range) return text.slice(0, existing.range[0]) + flow(value) + text.slice(contentEnd(text, existing));
  const [parentKeys, key] = [keys.slice(0, -1), String(keys.at(-1))];
  const parent = yamlNodeAt(document, parentKeys);
  if (isMap(parent)) return addEntry(text, parent, parent.flow ? `${flow(key)}: ${flow(value)}` : block(key, value));
  if (parentKeys.length === 0)
    return insertAt(text, text.length, `${text === '' || text.endsWith('\n') ? '' : '\n'}${block(key, value)}\n`);
  // The parent is missing, or comes from an alias whose other users must not change.
  return setYamlValue(text, parentKeys, withValueAt(valueAt(document.toJS(), parentKeys), keys.slice(-1), value));
}

/** A value on one line, so that it fits at any indentation. */
function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (isObject(value)) return `{${pairs(value).join(', ')}}`;
  if (typeof value === 'string' && /\p{Cc}/u.test(value)) return JSON.stringify(value);
  return stringify([value], { collectionStyle: 'flow', lineWidth: 0 }).trim().slice(1, -1).trim();
}

function pairs(map: object): string[] {
  return Object.entries(map)
    .filter(([, entry]) => entry !== undefined)
    .map(([name, entry]) => `${flow(name)}: ${flow(entry)}`);
}

/** Lists and maps of entries get one line for each. */
function block(key: string, value: unknown): string {
  const lines = Array.isArray(value) ? value.map((entry) => `- ${flow(entry)}`) : isObject(value) ? pairs(value) : [];
  return lines.length > 0 ? [`${flow(key)}:`, ...lines].join('\n  ') : `${flow(key)}: ${flow(value)}`;
}

function addEntry(text: string, collection: YAMLMap | YAMLSeq, entry: string): string {
  const start = collection.range?.[0] ?? 0;
  const last = collection.items.at(-1);
  if (!last) return insertAt(text, start + 1, entry);
  const end = contentEnd(text, last);
  if (collection.flow) return insertAt(text, end, `${text[end - 1] === ':' ? ' ' : ''}, ${entry}`);
  const indent = ' '.repeat(start - startOfLine(text, start));
  return insertAt(text, restOfLine(text, end).end, `\n${entry}`.replaceAll('\n', `\n${indent}`));
}

/** Absent for a bare key, as in `{a, b}`. */
function afterColon(text: string, pair: Pair): number | undefined {
  const keyEnd = contentEnd(text, pair.key);
  const colon = /^\s*:/.exec(text.slice(keyEnd));
  return colon ? keyEnd + colon[0].length : undefined;
}

/** Where a node's own text ends: its range may take in the comments and blank lines that follow. */
function contentEnd(text: string, node: unknown): number {
  if (isPair(node)) {
    const { value } = node;
    const isWritten = isNode(value) && (value.range?.[0] !== value.range?.[1] || (value.anchor ?? value.tag));
    return isWritten ? contentEnd(text, value) : (afterColon(text, node) ?? contentEnd(text, node.key));
  }
  if (isCollection(node) && !node.flow) return contentEnd(text, node.items.at(-1));
  return isNode(node) ? text.slice(0, node.range?.[1]).trimEnd().length : 0;
}
