import { isCollection, isMap, isNode, isSeq, parseDocument, stringify, type Node } from 'yaml';
import type { KeyPath } from '../base/values';
import { insertAt, restOfLine, startOfLine } from './text';
import { yamlNodeAt, yamlPairAt } from './yaml';

// Text is spliced in, because printing the whole document again would change the author's layout.

export function setYamlValue(text: string, keys: KeyPath, value: unknown): string {
  const document = parseDocument(text);
  const existing = yamlNodeAt(document, keys);
  const pair = yamlPairAt(document, keys);
  if (existing?.range && pair && isNode(pair.key) && pair.key.range) {
    const colon = text.indexOf(':', pair.key.range[1]) + 1;
    const end = Math.max(colon, contentEnd(text, existing));
    return `${text.slice(0, colon)} ${flow(value)}${text.slice(end)}`;
  }
  const [parentKeys, key] = [keys.slice(0, -1), String(keys.at(-1))];
  const parent = yamlNodeAt(document, parentKeys);
  if (!isMap(parent) && parentKeys.length > 0) return setYamlValue(text, parentKeys, { [key]: value });
  if (!isMap(parent))
    return insertAt(text, text.length, `${text === '' || text.endsWith('\n') ? '' : '\n'}${block(key, value)}\n`);
  return addEntry(text, parent, parent.flow ? `${flow(key)}: ${flow(value)}` : block(key, value));
}

export function appendYamlValue(text: string, keys: KeyPath, value: unknown): string {
  const list = yamlNodeAt(parseDocument(text), keys);
  if (!isSeq(list)) return setYamlValue(text, keys, [value]);
  return addEntry(text, list, list.flow ? flow(value) : `- ${flow(value)}`);
}

export function flow(value: unknown): string {
  const listed = stringify([value], {
    collectionStyle: 'flow',
    lineWidth: 0,
    flowCollectionPadding: false,
    blockQuote: false,
    doubleQuotedAsJSON: true,
  });
  return listed.trim().slice(1, -1).trim();
}

/** Lists and maps of entries get one line for each. */
function block(key: string, value: unknown): string {
  if (Array.isArray(value)) return `${flow(key)}:${value.map((entry) => `\n  - ${flow(entry)}`).join('')}`;
  if (typeof value !== 'object' || value === null) return `${flow(key)}: ${flow(value)}`;
  return `${flow(key)}:${Object.entries(value)
    .map(([name, entry]) => `\n  ${flow(name)}: ${flow(entry)}`)
    .join('')}`;
}

function addEntry(text: string, collection: Node, entry: string): string {
  const start = collection.range?.[0] ?? 0;
  const end = contentEnd(text, collection);
  if (isCollection(collection) && collection.flow) {
    const last = collection.items.at(-1);
    const lastNode = isNode(last) ? last : (last as { value?: Node } | undefined)?.value;
    return lastNode ? insertAt(text, contentEnd(text, lastNode), `, ${entry}`) : insertAt(text, start + 1, entry);
  }
  const indent = ' '.repeat(start - startOfLine(text, start));
  return insertAt(text, restOfLine(text, end).end, `\n${entry}`.replaceAll('\n', `\n${indent}`));
}

function contentEnd(text: string, node: Node): number {
  return text.slice(0, node.range?.[1]).trimEnd().length;
}
