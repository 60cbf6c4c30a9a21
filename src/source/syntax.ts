import type { SyntaxNode } from '@lezer/common';
import { spend } from '../base/timeLimit';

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

export function nodesOf(root: SyntaxNode, names: RegExp): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  root.cursor().iterate((part) => {
    spend(1);
    if (names.test(part.name)) nodes.push(part.node);
  });
  return nodes;
}

/** The place of a node between the commas of its parent. */
export function positionOf(node: SyntaxNode): number {
  return childrenOf(node.parent).filter(({ name, from }) => name === ',' && from < node.from).length;
}
