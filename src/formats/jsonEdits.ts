import { createScanner, parseTree, type Node } from 'jsonc-parser';
import { withValueAt, type KeyPath } from '../base/values';
import { findNode } from './json';
import { appendBlock, indentAt, insertAt, restOfLine, type Replacement } from './text';

// The library's own `modify` reformats neighbouring lines and moves a trailing comment to the new entry.

export function setJsonValue(text: string, keys: KeyPath, value: unknown): string {
  const root = parseTree(text);
  if (!root) return appendBlock(text, JSON.stringify(withValueAt({}, keys, value), null, 2));
  const existing = findNode(root, keys);
  if (existing) return text.slice(0, existing.offset) + inline(value) + text.slice(existing.offset + existing.length);
  const [parentKeys, key] = [keys.slice(0, -1), String(keys.at(-1))];
  const parent = findNode(root, parentKeys);
  if (parent?.type !== 'object') return setJsonValue(text, parentKeys, { [key]: value });
  return addChild(text, parent, `${JSON.stringify(key)}: ${inline(value)}`);
}

export function appendJsonValue(text: string, keys: KeyPath, value: unknown): string | undefined {
  const list = findNode(parseTree(text), keys);
  return list?.type === 'array' ? addChild(text, list, inline(value)) : undefined;
}

/** Removes each comma by itself, so that the edits quote nothing of a file that may hold secrets. */
export function trailingCommaRemovals(text: string): Replacement[] {
  const scanner = createScanner(text, true);
  const commas: number[] = [];
  for (let previous = -1; scanner.getPosition() < text.length; previous = scanner.getTokenOffset()) {
    scanner.scan();
    if (text[previous] === ',' && /[}\]]/.test(text.charAt(scanner.getTokenOffset()))) commas.push(previous);
  }
  return commas.map((start) => ({ start, end: start + 1, text: '' }));
}

function inline(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/\[\n */g, '[')
    .replace(/\n *\]/g, ']')
    .replace(/\n */g, ' ');
}

function addChild(text: string, container: Node, entry: string): string {
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  if (!last) {
    if (container.type === 'array') return insertAt(text, container.offset + 1, entry);
    const indent = indentAt(text, container.offset);
    const closing = text.slice(container.offset, close).includes('\n') ? '' : `\n${indent}`;
    const step = /\n([ \t]+)\S/.exec(text)?.[1] ?? '  ';
    return insertAt(text, container.offset + 1, `\n${indent}${step}${entry}${closing}`);
  }
  const end = last.offset + last.length;
  const lineEnd = restOfLine(text, end).end;
  const [, comma, comment] = /^[ \t]*(,?)[ \t]*(\/\/.*|\/\*.*\*\/[ \t]*)?$/.exec(text.slice(end, lineEnd)) ?? [];
  if (comma === undefined || close < lineEnd || (comment?.includes('*/') && comment.includes(',')))
    return insertAt(text, end, `, ${entry}`);
  const added = insertAt(text, lineEnd, `\n${indentAt(text, last.offset)}${entry}${comma}`);
  return comma ? added : insertAt(added, end, ',');
}
