import type { SyntaxNode, Tree } from '@lezer/common';
import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { childrenOf, enclosing, idOf, nodesOf, type Reader } from '../reader';

export const FUNCTION = /^(?:ArrowFunction|Function(?:Declaration|Expression)|MethodDeclaration)$/;
export const CLASS = /^Class(?:Declaration|Expression)$/;
const SCOPE = /^(?:Script|Block|SwitchBody|ForStatement|CatchClause|Property)$/;
const HOLDS_NAMES =
  /^(?:(?:Export|Import|Variable)Declaration|ImportGroup|ParamList|For\w*Spec|\w+Pattern|PatternProperty)$/;

const scopesIn = memoByObject<Tree, Map<string, Map<string, SyntaxNode>>>(() => new Map());
const changesIn = new WeakMap<Tree, Map<string, SyntaxNode[]>>();

/** The names that a scope declares itself, each with the node that gives its value. */
export function namesIn(scope: SyntaxNode, reader: Reader): Map<string, SyntaxNode> {
  const scopes = scopesIn(reader.syntax);
  const known = scopes.get(idOf(scope));
  if (known) return known;
  const names = new Map<string, SyntaxNode>();
  const collect = (node: SyntaxNode): void => {
    if (node.name === 'VariableDefinition') names.set(reader.written(node), node);
    else if (HOLDS_NAMES.test(node.name)) childrenOf(node).forEach(collect);
    else if (/^(?:Function|Class|Enum)Declaration$/.test(node.name)) {
      names.set(reader.written(node.getChild('VariableDefinition') ?? node.getChild('TypeDefinition')), node);
    }
  };
  (FUNCTION.test(scope.name) ? scope.getChildren('ParamList') : childrenOf(scope)).forEach(collect);
  scopes.set(idOf(scope), names);
  return names;
}

export function declarationOf(
  name: string,
  use: SyntaxNode,
  reader: Reader,
): { readonly node: SyntaxNode; readonly scope: SyntaxNode } | undefined {
  for (let scope: SyntaxNode | null = use; scope; scope = scope.parent) {
    const node = SCOPE.test(scope.name) || FUNCTION.test(scope.name) ? namesIn(scope, reader).get(name) : undefined;
    if (node) return { node, scope };
  }
  return undefined;
}

export function originsOf(use: SyntaxNode, reader: Reader): SyntaxNode[] {
  let node = declarationOf(reader.written(use), use, reader)?.node;
  while (node?.parent?.name.includes('Pattern')) node = node.parent;
  if (node?.parent?.name === 'ForOfSpec') return childrenOf(node.parent).slice(-2, -1);
  const origin = node?.parent?.name === 'VariableDeclaration' ? initialOf(node) : node;
  return origin ? [origin] : [];
}

/** Tells a variable from all others in a project. One at the top of a file is known by its name alone. */
export function variableOf(definition: SyntaxNode, reader: Reader): string {
  const place = enclosing(definition, /^Block$/) ? `:${definition.from}` : '';
  return `${reader.file.path}#${reader.written(definition)}${place}`;
}

/** Whether a variable, or something in it, is assigned or added to after it is declared. */
export function isChanged(definition: SyntaxNode, reader: Reader): boolean {
  const changes = changesIn.get(reader.syntax) ?? groupBy(changedNames(reader), (node) => reader.written(node));
  changesIn.set(reader.syntax, changes);
  const name = reader.written(definition);
  return (changes.get(name) ?? []).some((use) => declarationOf(name, use, reader)?.node.from === definition.from);
}

function changedNames(reader: Reader): SyntaxNode[] {
  return nodesOf(reader.syntax, /^(?:AssignmentExpression|PropertyName|delete|ArithOp)$/).flatMap((node) => {
    if (node.name === 'ArithOp')
      return /\+\+|--/.test(reader.written(node)) ? (node.parent?.getChild('VariableName') ?? []) : [];
    const word = node.name === 'PropertyName' ? reader.written(node) : undefined;
    if (word !== undefined && !/^(?:push|unshift|splice|assign)$/.test(word)) return [];
    let target = word ? node.parent : (node.firstChild ?? node.nextSibling);
    if (word === 'assign') target = childrenOf(target?.nextSibling)[1] ?? null;
    while (target?.name === 'MemberExpression') target = target.firstChild;
    return target?.name === 'VariableName' ? [target] : [];
  });
}

/** What follows the `=` of a variable, parameter or class member. */
export function initialOf(node: SyntaxNode): SyntaxNode | null {
  let next = node.nextSibling;
  while (next && /^(?:Optional|TypeAnnotation|LogicOp)$|Comment$/.test(next.name)) next = next.nextSibling;
  if (next?.name !== 'Equals') return null;
  do next = next.nextSibling;
  while (next?.name.endsWith('Comment'));
  return next;
}

/** The place of a node between the commas of its parent. */
export function positionOf(node: SyntaxNode): number {
  return childrenOf(node.parent).filter(({ name, from }) => name === ',' && from < node.from).length;
}
