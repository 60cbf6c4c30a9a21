import type { SyntaxNode } from '@lezer/common';
import { stemOf } from '../../files/paths';
import { childrenOf, enclosing, type Reader } from '../reader';
import { literal, type Text } from '../values';
import type { Frame } from './frame';
import { keyNodeOf } from './members';
import { CLASS, FUNCTION, variableOf } from './scopes';

export const TOOL = /tool(?!bar|tip|box|chain)/i;
export const OTHER_KIND = /(?:prompt|resource|template|step|flow|command|form|route|job|agent|procedure)$/i;
const OTHER_LIST = /^(?:prompt|resource|resourceTemplate|step|(?:work)?flow|command|form|route|job)s$|toolbar/i;
const ANY_FUNCTION = new RegExp(`${FUNCTION.source}|^Property$`);
const PASSES_ON = /^(?:Parenthesized|Binary|Await|Conditional)Expression$|^ArrowFunction$|^FunctionExpression$/;

/** The last word of what a call calls. For `super`, it is the base class. */
export function calleeOf(call: SyntaxNode, reader: Reader): string {
  const [first, second] = childrenOf(call);
  let callee = first?.name === 'new' ? second : first;
  if (callee?.name === 'super') callee = enclosing(call, CLASS)?.getChild('extends')?.nextSibling ?? undefined;
  if (callee?.name === 'InstantiationExpression') callee = callee.firstChild ?? undefined;
  if (callee?.name === 'MemberExpression') callee = callee.lastChild ?? undefined;
  return callee?.name.endsWith('Name') ? reader.written(callee) : '';
}

/** Whether the nearest words around an object or class call it a tool, something else, or neither. */
export function isCalledTool(node: SyntaxNode, reader: Reader): boolean | undefined {
  let isNear = true;
  for (let inner = node, outer = node.parent; outer; inner = outer, outer = outer.parent) {
    const before = childrenOf(outer.name.endsWith('Declaration') || outer.name === 'Property' ? outer : null)
      .filter(({ to, name }) => to <= inner.from && /Definition$|Name$|^(?:String|TypeAnnotation)$|Type$/.test(name))
      .map((part) => reader.written(part));
    const isCall = inner.name === 'ArgList';
    const type = outer.name === 'BinaryExpression' && outer.getChild('Type');
    const words = isCall ? [calleeOf(outer, reader)] : type ? [reader.written(type)] : before;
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
  const { reader } = frame;
  const { parent } = node;
  const byVariable = (name: SyntaxNode | null | undefined): Label | undefined => {
    if (!name) return undefined;
    return { name: literal(reader.written(name), reader.spanOf(name)), variable: variableOf(name, reader), isFactory };
  };
  if (node.name === 'FunctionDeclaration' && node.getChild('VariableDefinition')) {
    return byVariable(node.getChild('VariableDefinition'));
  }
  const entry = /^(?:Property|MethodDeclaration)$/.test(node.name) ? node : parent;
  switch (entry?.name) {
    case 'Property':
    case 'PropertyDeclaration':
    case 'MethodDeclaration': {
      const [key, at] = [frame.keyOf(entry), reader.spanOf(keyNodeOf(entry) ?? entry)];
      return key === undefined ? undefined : { name: literal(key, at), isFactory };
    }
    case 'AssignmentExpression': {
      const key = entry.firstChild?.getChild('PropertyName');
      return key ? { name: literal(reader.written(key), reader.spanOf(key)), isFactory } : undefined;
    }
    case 'VariableDeclaration': {
      const name = entry.getChildren('VariableDefinition').findLast(({ to }) => to <= node.from);
      const returned = childrenOf(entry.parent?.getChild('ReturnStatement'))[1];
      const isReturned = returned && reader.written(returned) === reader.written(name);
      return (isReturned ? labelOf(returned, frame) : undefined) ?? byVariable(name);
    }
    case 'ExportDeclaration': {
      const at = reader.spanOf(entry.getChild('default') ?? entry);
      return { name: literal(stemOf(reader.file.path), at), variable: `${reader.file.path}#default`, isFactory };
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
