import type { SyntaxNode } from '@lezer/common';
import type { TextFile } from '../../files/tree';
import type { Frame } from '../frame';
import { childrenOf, entriesOf, nodesOf } from '../syntax';
import { literal } from '../texts';
import type { ToolKey } from '../tools';
import { calleeOf } from './context';
import { exportOf, importOf, mayExport, specifierIn } from './exports';
import { importedFile } from './imports';
import { keyNodeOf } from './members';
import { FUNCTION, declarationOf, initialOf, variableOf } from './scopes';

const TOOL_SET = /tools|tool_?(?:set|map|registry|factories|loaders)/i;
const AROUND_SET =
  /^(?:(?:Parenthesized|Binary|Conditional|Object)Expression|ArrowFunction|ReturnStatement|Block|Switch(?:Body|Statement))$/;
const MOST_HOPS = 14;

/** The entries of a file's tool sets. Nothing is worked out, since a set may import every tool of a project. */
export function toolKeysIn(frame: Frame): ToolKey[] {
  return nodesOf(frame.top.node, /^(?:Property|AssignmentExpression|CaseLabel)$/).flatMap((node) => {
    const set = setNameOf(node, frame);
    if (!TOOL_SET.test(set) && !(node.name === 'CaseLabel' && /tool/i.test(set))) return [];
    const [key, value] = keyAndValueOf(node);
    if (!key) return [];
    const isWord = /^Property(?:Definition|Name)$/.test(key.name);
    const name = isWord ? literal(frame.written(key), frame.spanOf(key)) : frame.top.valueOf(key);
    if (name.kind !== 'text' || name.partial) return [];
    const variables = holdersOf(value, frame, MOST_HOPS).filter((holder) => typeof holder === 'string');
    return variables.length > 0 ? [{ name, variables, isSure: /^(?:all)?tools$/i.test(set) }] : [];
  });
}

/** What the object, or the function, that holds an entry is called. */
function setNameOf(entry: SyntaxNode, frame: Frame): string {
  const lastWord = (node?: SyntaxNode | null): string => frame.written(node?.getChild('PropertyName') ?? node);
  if (entry.name === 'AssignmentExpression') return lastWord(entry.firstChild?.firstChild);
  let owner = entry.parent;
  while (owner && (AROUND_SET.test(owner.name) || owner.firstChild?.name === 'Spread')) owner = owner.parent;
  if (owner?.name === 'AssignmentExpression') return lastWord(owner.firstChild);
  return frame.written(owner?.getChild('PropertyDefinition') ?? owner?.getChild('VariableDefinition'));
}

function keyAndValueOf(node: SyntaxNode): [key?: SyntaxNode | null, value?: SyntaxNode | null] {
  if (node.name === 'Property') {
    const key = keyNodeOf(node);
    return node.firstChild?.name === 'Spread' ? [] : [key?.name === '[' ? key.nextSibling : key, node.lastChild];
  }
  if (node.name === 'CaseLabel') return [childrenOf(node)[1], node.nextSibling];
  const target = childrenOf(node.firstChild);
  return [target.at(target.at(-1)?.name === ']' ? -2 : -1), node.lastChild];
}

/** A variable, or a file that is imported as a whole. */
type Holder = string | TextFile;

function holdersOf(node: SyntaxNode | null | undefined, frame: Frame, hops: number): Holder[] {
  if (!node || hops <= 0) return [];
  const from = (...nodes: (SyntaxNode | null | undefined)[]): Holder[] =>
    nodes.flatMap((inner) => holdersOf(inner, frame, hops - 1));
  const members = (owner: SyntaxNode | null | undefined, key?: SyntaxNode | null): Holder[] =>
    from(owner).flatMap((file) => (typeof file === 'string' ? [] : exportedAs(frame.written(key), file, frame, hops)));
  const wholeFile = (list: SyntaxNode | null): Holder[] =>
    exportedAs('*', importedFile(specifierIn(list, frame), frame), frame, hops);
  const [first, second, third, , fifth] = childrenOf(node);
  const label = node.name === 'FunctionDeclaration' && node.getChild('VariableDefinition');
  if (FUNCTION.test(node.name)) return from(label || node.lastChild);
  switch (node.name) {
    case 'VariableName':
    case 'PropertyDefinition':
      return holdersOf(declarationOf(frame.written(node), node, frame)?.node, frame, hops - 1);
    case 'VariableDefinition':
    case 'ObjectPattern': {
      const { parent } = node;
      const source = importOf(node, frame);
      if (source) return exportedAs(source.name, importedFile(source.specifier, frame), frame, hops);
      if (parent?.name === 'PatternProperty') return members(parent.parent, parent.firstChild);
      const call = parent?.name === 'ParamList' && parent.parent?.parent?.parent;
      if (call && calleeOf(call, frame) === 'then') return from(call.firstChild?.firstChild);
      return [variableOf(node, frame), ...from(initialOf(node))];
    }
    case 'MemberExpression':
      return members(first, third);
    case 'DynamicImport':
      return wholeFile(node);
    case 'CallExpression': {
      if (calleeOf(node, frame) === 'require') return wholeFile(node.getChild('ArgList'));
      // A tool may be wrapped, as in `logged(weatherTool)`.
      const [argument] = entriesOf(node.getChild('ArgList'))[0] ?? [];
      return calleeOf(node, frame) === 'then' ? from(argument) : from(first, argument);
    }
    case 'Block':
      return from(node.getChild('ReturnStatement'));
    case 'BinaryExpression':
      return from(first, third);
    case 'ConditionalExpression':
      return from(third, fifth);
    default:
      return /^(?:ReturnStatement|(?:Parenthesized|Await)Expression)$/.test(node.name) ? from(second) : [];
  }
}

/** A file is only parsed where it may pass the name on. */
function exportedAs(name: string, file: TextFile | undefined, { modules }: Frame, hops: number): Holder[] {
  if (file && name === '*') return [file];
  if (!file || hops <= 0 || !mayExport(file, name)) return [];
  const own = `${file.path}#${name}`;
  if (name !== 'default' && !/export\s*[*{]/.test(file.text)) return [own];
  const frame = modules.open(file);
  const passedOn = [exportOf(name, frame)]
    .flat()
    .flatMap((source) =>
      'specifier' in source
        ? exportedAs(source.name, importedFile(source.specifier, frame), frame, hops - 1)
        : holdersOf(source, frame, hops - 1),
    );
  return [own, ...passedOn];
}
