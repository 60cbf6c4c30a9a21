import type { SyntaxNode } from '@lezer/common';
import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Frame } from '../frame';
import { childrenOf, enclosing, idOf, nodesOf } from '../syntax';

export const FUNCTION = /^(?:ArrowFunction|Function(?:Declaration|Expression)|MethodDeclaration)$/;
export const CLASS = /^Class(?:Declaration|Expression)$/;
const SCOPE = /^(?:Script|Block|SwitchBody|ForStatement|CatchClause|Property)$/;
const HOLDS_NAMES =
  /^(?:(?:Export|Import|Variable)Declaration|ImportGroup|ParamList|For\w*Spec|\w+Pattern|PatternProperty)$/;

const scopesIn = memoByObject((_: TextFile) => new Map<string, Map<string, SyntaxNode>>());

/** The names that a scope declares itself, each with the node that gives its value. */
export function namesIn(scope: SyntaxNode, frame: Frame): Map<string, SyntaxNode> {
  const scopes = scopesIn(frame.file);
  const known = scopes.get(idOf(scope));
  if (known) return known;
  const names = new Map<string, SyntaxNode>();
  const collect = (node: SyntaxNode): void => {
    if (node.name === 'VariableDefinition') names.set(frame.written(node), node);
    else if (HOLDS_NAMES.test(node.name)) childrenOf(node).forEach(collect);
    else if (/^(?:Function|Class|Enum)Declaration$/.test(node.name)) {
      names.set(frame.written(node.getChild('VariableDefinition') ?? node.getChild('TypeDefinition')), node);
    }
  };
  (FUNCTION.test(scope.name) ? scope.getChildren('ParamList') : childrenOf(scope)).forEach(collect);
  scopes.set(idOf(scope), names);
  return names;
}

export function declarationOf(
  name: string,
  use: SyntaxNode,
  frame: Frame,
): { readonly node: SyntaxNode; readonly scope: SyntaxNode } | undefined {
  for (let scope: SyntaxNode | null = use; scope; scope = scope.parent) {
    const node = SCOPE.test(scope.name) || FUNCTION.test(scope.name) ? namesIn(scope, frame).get(name) : undefined;
    if (node) return { node, scope };
  }
  return undefined;
}

export function originsOf(use: SyntaxNode, frame: Frame): SyntaxNode[] {
  let node = declarationOf(frame.written(use), use, frame)?.node;
  while (node?.parent?.name.includes('Pattern')) node = node.parent;
  if (node?.parent?.name === 'ForOfSpec') return childrenOf(node.parent).slice(-2, -1);
  const origin = node?.parent?.name === 'VariableDeclaration' ? initialOf(node) : node;
  return origin ? [origin] : [];
}

/** Tells a variable from all others in a project. One at the top of a file is known by its name alone. */
export function variableOf(definition: SyntaxNode, frame: Frame): string {
  const place = enclosing(definition, /^Block$/) ? `:${definition.from}` : '';
  return `${frame.file.path}#${frame.written(definition)}${place}`;
}

/** Whether a variable, or something in it, is assigned or added to after it is declared. */
export function isChanged(definition: SyntaxNode, frame: Frame): boolean {
  const name = frame.written(definition);
  return (changesIn(frame.top).get(name) ?? []).some(
    (use) => declarationOf(name, use, frame)?.node.from === definition.from,
  );
}

const changesIn = memoByObject((frame: Frame) => groupBy(changedNames(frame), (node) => frame.written(node)));

function changedNames(frame: Frame): SyntaxNode[] {
  return nodesOf(frame.top.node, /^(?:AssignmentExpression|PropertyName|delete|ArithOp)$/).flatMap((node) => {
    if (node.name === 'ArithOp')
      return /\+\+|--/.test(frame.written(node)) ? (node.parent?.getChild('VariableName') ?? []) : [];
    const word = node.name === 'PropertyName' ? frame.written(node) : undefined;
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

/** The list that a `for … of` statement, or a call such as `forEach`, goes through. */
export function loopedOver(node: SyntaxNode, frame: Frame): SyntaxNode | undefined {
  if (node.name === 'ForStatement') return childrenOf(node.getChild('ForOfSpec')).at(-2);
  const [list, , method] = childrenOf(node.name === 'CallExpression' ? node.firstChild : null);
  return /^(?:forEach|map|flatMap)$/.test(frame.written(method)) ? list : undefined;
}
