import type { SyntaxNode } from '@lezer/common';
import { stemOf } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { Frame } from '../frame';
import { childrenOf, enclosing } from '../syntax';
import { literal } from '../texts';
import type { Text } from '../values';
import { keyNodeOf, keyOf } from './members';
import { CLASS, FUNCTION, variableOf } from './scopes';

export const TOOL = /tool(?!bar|tip|box|chain)/i;
export const OTHER_KIND = /(?:prompt|resource|template|step|flow|command|form|route|job|agent|procedure)$/i;
const OTHER_LIST = /^(?:prompt|resource|resourceTemplate|step|(?:work)?flow|command|form|route|job)s$|toolbar/i;
const ANY_FUNCTION = new RegExp(`${FUNCTION.source}|^Property$`);
const PASSES_ON = /^(?:Parenthesized|Binary|Await|Conditional)Expression$|^ArrowFunction$|^FunctionExpression$/;

export function isAmongTools({ path }: TextFile): boolean {
  return /tool|mcp/i.test(path.split(/[\\/]/).slice(-3).join());
}

/** The last word of what a call calls. For `super`, it is the base class. */
export function calleeOf(call: SyntaxNode, frame: Frame): string {
  const [first, second] = childrenOf(call);
  let callee = first?.name === 'new' ? second : first;
  if (callee?.name === 'super') callee = enclosing(call, CLASS)?.getChild('extends')?.nextSibling ?? undefined;
  if (callee?.name === 'InstantiationExpression') callee = callee.firstChild ?? undefined;
  if (callee?.name === 'MemberExpression') callee = callee.lastChild ?? undefined;
  return callee?.name.endsWith('Name') ? frame.written(callee) : '';
}

/** Whether the nearest words around an object or class call it a tool, something else, or neither. */
export function isCalledTool(node: SyntaxNode, frame: Frame): boolean | undefined {
  let isNear = true;
  for (let inner = node, outer = node.parent; outer; inner = outer, outer = outer.parent) {
    const before = childrenOf(outer.name.endsWith('Declaration') || outer.name === 'Property' ? outer : null)
      .filter(({ to, name }) => to <= inner.from && /Definition$|Name$|^(?:String|TypeAnnotation)$|Type$/.test(name))
      .map((part) => frame.written(part));
    const isCall = inner.name === 'ArgList';
    const type = outer.name === 'BinaryExpression' && outer.getChild('Type');
    const words = isCall ? [calleeOf(outer, frame)] : type ? [frame.written(type)] : before;
    // A key such as `list_tools` is the object's own name, and says nothing of its kind.
    if (inner === node && outer.name === 'Property' && /[a-z][_-]/.test(words.join())) continue;
    if (words.some((word) => TOOL.test(word))) return true;
    const isOther = (word: string): boolean =>
      OTHER_LIST.test(word) || ((isCall || word.startsWith(':')) && OTHER_KIND.test(word.replace(/\[\]$/, '')));
    if (isNear && words.some(isOther)) return false;
    isNear &&= outer.name !== 'Block' || inner.name === 'ReturnStatement';
  }
  return undefined;
}

export interface Label {
  readonly name: Text;
  /** Absent for a key. A variable's name only stands in until a tool set gives the tool a key. */
  readonly variable?: string;
  /** It names a function that returns the tool. */
  readonly isFactory: boolean;
}

/** The key, constant or factory that a nameless tool stands under. */
export function labelOf(node: SyntaxNode, frame: Frame, isFactory = false): Label | undefined {
  const byVariable = (name: SyntaxNode | null | undefined): Label | undefined => {
    if (!name) return undefined;
    return { name: literal(frame.written(name), frame.spanOf(name)), variable: variableOf(name, frame), isFactory };
  };
  const declared = node.name === 'FunctionDeclaration' && node.getChild('VariableDefinition');
  if (declared) return byVariable(declared);
  const entry = /^(?:Property|MethodDeclaration)$/.test(node.name) ? node : node.parent;
  switch (entry?.name) {
    case 'Property':
    case 'PropertyDeclaration':
    case 'MethodDeclaration': {
      const [key, at] = [keyOf(entry, frame), frame.spanOf(keyNodeOf(entry) ?? entry)];
      return key === undefined ? undefined : { name: literal(key, at), isFactory };
    }
    case 'AssignmentExpression': {
      const key = entry.firstChild?.getChild('PropertyName');
      return key ? { name: literal(frame.written(key), frame.spanOf(key)), isFactory } : undefined;
    }
    case 'VariableDeclaration': {
      const name = entry.getChildren('VariableDefinition').findLast(({ to }) => to <= node.from);
      const returned = childrenOf(entry.parent?.getChild('ReturnStatement'))[1];
      const isReturned = returned && frame.written(returned) === frame.written(name);
      return (isReturned ? labelOf(returned, frame) : undefined) ?? byVariable(name);
    }
    case 'ExportDeclaration': {
      const at = frame.spanOf(entry.getChild('default') ?? entry);
      return { name: literal(stemOf(frame.file.path), at), variable: `${frame.file.path}#default`, isFactory };
    }
    case 'ReturnStatement': {
      const owner = enclosing(entry, ANY_FUNCTION);
      return owner ? labelOf(owner, frame, true) : undefined;
    }
    default:
      return entry && PASSES_ON.test(entry.name)
        ? labelOf(entry, frame, isFactory || entry.name === 'ArrowFunction')
        : undefined;
  }
}
