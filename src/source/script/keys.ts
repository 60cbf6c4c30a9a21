import type { SyntaxNode } from '@lezer/common';
import type { TextFile } from '../../files/tree';
import { childrenOf, enclosing, entriesOf, nodesOf, type Reader } from '../reader';
import type { ToolKey } from '../toolKeys';
import { literal } from '../values';
import { calleeOf } from './context';
import { topFrame } from './frame';
import { importedFile } from './imports';
import { keyNodeOf } from './members';
import { FUNCTION, declarationOf, initialOf, variableOf } from './scopes';

const TOOL_SET = /tools|tool_?(?:set|map|registry|factories|loaders)/i;
const AROUND_SET =
  /^(?:(?:Parenthesized|Binary|Conditional|Object)Expression|ArrowFunction|ReturnStatement|Block|Switch(?:Body|Statement))$/;
const MOST_HOPS = 8;

/** The entries of a file's tool sets. Nothing is worked out, since a set may import every tool of a project. */
export function toolKeysIn(reader: Reader): ToolKey[] {
  return nodesOf(reader.syntax, /^(?:Property|AssignmentExpression|CaseLabel)$/).flatMap((node) => {
    const set = setNameOf(node, reader);
    if (!TOOL_SET.test(set) && !(node.name === 'CaseLabel' && /tool/i.test(set))) return [];
    const [key, value] = entryOf(node);
    if (!key) return [];
    const isWord = /^Property(?:Definition|Name)$/.test(key.name);
    const name = isWord ? literal(reader.written(key), reader.spanOf(key)) : topFrame(reader).valueOf(key);
    if (name.kind !== 'text' || name.partial) return [];
    const variables = variablesOf(value, reader, MOST_HOPS);
    return variables.length > 0 ? [{ name, variables, isSure: /^(?:all)?tools$/i.test(set) }] : [];
  });
}

/** What the object, or the function, that holds an entry is called. */
function setNameOf(entry: SyntaxNode, reader: Reader): string {
  const lastWord = (node?: SyntaxNode | null): string => reader.written(node?.getChild('PropertyName') ?? node);
  if (entry.name === 'AssignmentExpression') return lastWord(entry.firstChild?.firstChild);
  let owner = entry.parent;
  while (owner && (AROUND_SET.test(owner.name) || owner.firstChild?.name === 'Spread')) owner = owner.parent;
  if (owner?.name === 'AssignmentExpression') return lastWord(owner.firstChild);
  return reader.written(owner?.getChild('PropertyDefinition') ?? owner?.getChild('VariableDefinition'));
}

function entryOf(node: SyntaxNode): [key?: SyntaxNode | null, value?: SyntaxNode | null] {
  if (node.name === 'Property') {
    const key = keyNodeOf(node);
    return node.firstChild?.name === 'Spread' ? [] : [key?.name === '[' ? key.nextSibling : key, node.lastChild];
  }
  if (node.name === 'CaseLabel') return [childrenOf(node)[1], node.nextSibling];
  const target = childrenOf(node.firstChild);
  return [target.at(target.at(-1)?.name === ']' ? -2 : -1), node.lastChild];
}

function variablesOf(node: SyntaxNode | null | undefined, reader: Reader, hops: number): string[] {
  if (!node || hops === 0) return [];
  const from = (...nodes: (SyntaxNode | null | undefined)[]): string[] =>
    nodes.flatMap((inner) => variablesOf(inner, reader, hops - 1));
  const [first, second, third, , fifth] = childrenOf(node);
  if (FUNCTION.test(node.name)) return from(node.lastChild);
  switch (node.name) {
    case 'VariableName':
    case 'PropertyDefinition':
      return declaredAs(declarationOf(reader.written(node), node, reader)?.node, reader, hops - 1);
    case 'MemberExpression':
      return exportedAs(reader.written(third), moduleOf(first, reader, hops), reader, hops - 1);
    case 'CallExpression': {
      // A tool may be wrapped, as in `logged(weatherTool)`.
      const [argument] = entriesOf(node.getChild('ArgList'))[0] ?? [];
      return calleeOf(node, reader) === 'then' ? from(argument) : from(first, argument);
    }
    case 'Block':
      return from(node.getChild('ReturnStatement'));
    case 'ReturnStatement':
    case 'ParenthesizedExpression':
    case 'AwaitExpression':
      return from(second);
    case 'BinaryExpression':
      return from(first, third);
    case 'ConditionalExpression':
      return from(third, fifth);
    default:
      return [];
  }
}

function declaredAs(node: SyntaxNode | undefined, reader: Reader, hops: number): string[] {
  if (node?.name === 'FunctionDeclaration')
    return declaredAs(node.getChild('VariableDefinition') ?? undefined, reader, hops);
  const parent = node?.parent;
  if (!node || !parent) return [];
  if (parent.name.startsWith('Import')) {
    const source = node.prevSibling?.name === 'as' ? node.prevSibling.prevSibling : node;
    const name = source === node && parent.name === 'ImportDeclaration' ? 'default' : reader.written(source);
    return exportedAs(name, fileNamedIn(enclosing(node, /^ImportDeclaration$/), reader), reader, hops);
  }
  if (parent.name === 'PatternProperty')
    return exportedAs(reader.written(parent.firstChild), moduleOf(parent.parent, reader, hops), reader, hops);
  return [variableOf(node, reader), ...variablesOf(initialOf(node), reader, hops)];
}

function fileNamedIn(node: SyntaxNode | null, reader: Reader): TextFile | undefined {
  const specifier = node?.getChild('String');
  return specifier ? importedFile(reader.written(specifier).slice(1, -1), reader) : undefined;
}

/** The file that an expression or a pattern stands for as a whole. */
function moduleOf(node: SyntaxNode | null | undefined, reader: Reader, hops: number): TextFile | undefined {
  if (!node || hops <= 0) return undefined;
  const from = (inner: SyntaxNode | null | undefined): TextFile | undefined => moduleOf(inner, reader, hops - 1);
  switch (node.name) {
    case 'DynamicImport':
      return fileNamedIn(node, reader);
    case 'CallExpression':
      return calleeOf(node, reader) === 'require' ? fileNamedIn(node.getChild('ArgList'), reader) : undefined;
    case 'ParenthesizedExpression':
    case 'AwaitExpression':
      return from(childrenOf(node)[1]);
    case 'VariableName':
      return from(declarationOf(reader.written(node), node, reader)?.node);
    case 'VariableDefinition':
    case 'ObjectPattern': {
      if (node.parent?.name === 'ImportDeclaration') return fileNamedIn(node.parent, reader);
      if (node.parent?.name !== 'ParamList') return from(initialOf(node));
      const call = node.parent.parent?.parent?.parent;
      return call && calleeOf(call, reader) === 'then' ? from(call.firstChild?.firstChild) : undefined;
    }
    default:
      return undefined;
  }
}

/** A file is only parsed where it may pass the name on. */
function exportedAs(name: string, file: TextFile | undefined, { modules }: Reader, hops: number): string[] {
  if (!file || hops <= 0 || (!file.text.includes(name) && !/export\s*\*/.test(file.text))) return [];
  const own = `${file.path}#${name}`;
  if (name !== 'default' && !/export\s*[*{]/.test(file.text)) return [own];
  const reader = modules.open(file);
  const passedOn = reader.syntax.topNode.getChildren('ExportDeclaration').flatMap((statement) => {
    const [, second, third] = childrenOf(statement);
    const onward = (as: string): string[] => exportedAs(as, fileNamedIn(statement, reader), reader, hops - 1);
    if (second?.name === 'Star') return third?.name === 'as' ? [] : onward(name);
    if (second?.name === 'default' && name === 'default')
      return (third?.name === 'FunctionDeclaration' ? declaredAs : variablesOf)(third, reader, hops - 1);
    const entries = entriesOf(statement.getChild('ExportGroup'));
    const [local] = entries.find((entry) => reader.written(entry.at(-1)) === name) ?? [];
    if (!local) return [];
    return statement.getChild('String') ? onward(reader.written(local)) : variablesOf(local, reader, hops - 1);
  });
  return [own, ...passedOn];
}
