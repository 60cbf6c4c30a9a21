import path from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { groupBy } from '../../base/collections';
import { memoByKey, memoByObject } from '../../base/memo';
import { ancestors } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { Frame } from '../frame';
import { childrenOf, entriesOf } from '../syntax';

export interface Binding {
  /** A variable, an attribute such as `self.name`, or `*` for the names of a whole module. */
  readonly name: string;
  /** A statement, or the name of a parameter. */
  readonly by: SyntaxNode;
  readonly value?: SyntaxNode | null;
  /** The module, and the name in it. */
  readonly imported?: readonly [string, string?];
  /** It alters the value that the name already has. */
  readonly isChange?: boolean;
}

const BLOCK = /^(?:(?:If|While|For|Try|With|Match)Statement|Body|MatchBody|MatchClause|StatementGroup)$/;
export const LOOP = /^ForStatement|Comprehension/;
const CHANGE = /^([\w.]+?)(?:\[.*\])?\.(?:append|extend|insert|update|setdefault|pop|remove)\(/;
const NEVER_LOCAL = /^(?:typing|typing_extensions|pydantic|enum|dataclasses|functools|textwrap|os|abc)(?:\.|$)/;
const PROJECT_FILES = ['pyproject.toml', 'setup.py', 'context-rent.yaml'];

/** The statements that run in a scope, those of its branches and loops included. */
export function statementsOf(block: SyntaxNode | null): SyntaxNode[] {
  return childrenOf(block).flatMap((node) => {
    if (node.name === 'DecoratedStatement') return node.lastChild ?? [];
    return BLOCK.test(node.name) ? [node, ...statementsOf(node)] : node;
  });
}

/** The variables of a loop or comprehension, and what it runs over. */
export function loopOf(node: SyntaxNode): { targets: SyntaxNode[]; over?: SyntaxNode } {
  const children = childrenOf(node);
  const [start, end] = ['for', 'in'].map((word) => children.findIndex(({ name }) => name === word));
  const targets = children.slice(start, end).flatMap((child) => [child, ...childrenOf(child)]);
  return { targets: targets.filter(({ name }) => name === 'VariableName'), over: children[(end ?? 0) + 1] };
}

/** The loops, functions, classes and the module whose names a node may use, nearest first. */
export function scopesAround({ parent }: SyntaxNode): SyntaxNode[] {
  if (!parent) return [];
  const isBody = parent.name === 'Body' && parent.parent?.name.endsWith('Definition');
  return isBody || !parent.parent || LOOP.test(parent.name) ? [parent, ...scopesAround(parent)] : scopesAround(parent);
}

function importsOf(by: SyntaxNode, frame: Frame): Binding[] {
  const text = frame.written(by).replace(/#.*|[()\\]/g, ' ');
  const [, from, list = ''] = /^(?:from\s*(\S+)\s+)?import\b([^]*)/.exec(text) ?? [];
  return list.split(',').map((entry) => {
    const [name = '', , alias] = entry.trim().split(/\s+/);
    const [top = ''] = name.split('.');
    return { name: alias ?? top, by, imported: from ? [from, name] : [alias ? name : top] };
  });
}

function bindingsBy(by: SyntaxNode, frame: Frame): Binding[] {
  const first = frame.written(by.firstChild);
  switch (by.name) {
    case 'ImportStatement':
      return importsOf(by, frame);
    case 'FunctionDefinition':
    case 'ClassDefinition':
      return [{ name: frame.written(by.getChild('VariableName')), by, value: by }];
    case 'TypeDefinition':
      return [{ name: frame.written(by.getChild('VariableName')), by, value: by.lastChild }];
    case 'ForStatement':
      return loopOf(by).targets.map((target) => ({ name: frame.written(target), by: target }));
    case 'UpdateStatement':
      return [{ name: first.replace(/\[[^]*/, ''), by, value: by.lastChild, isChange: true }];
    case 'ExpressionStatement': {
      const name = CHANGE.exec(first.slice(0, 200))?.[1];
      return name ? [{ name, by, isChange: true }] : [];
    }
    case 'AssignStatement': {
      const sign = by.getChild('AssignOp');
      if (!sign) return [];
      if (first.includes('[')) return [{ name: first.replace(/\[[^]*/, ''), by, isChange: true }];
      if (!by.getChild(',')) return [{ name: first, by, value: childrenOf(by).at(-1) }];
      const targets = by.getChildren('VariableName').filter(({ to }) => to <= sign.from);
      return targets.map((target) => ({ name: frame.written(target), by }));
    }
    default:
      return [];
  }
}

const tables = memoByObject((_: TextFile) => new Map<number, Map<string, Binding[]>>());

/** What a module, or the body of a function or class, does with each name, in order. */
export function bindingsIn(scope: SyntaxNode, frame: Frame): ReadonlyMap<string, readonly Binding[]> {
  const known = tables(frame.file).get(scope.from);
  if (known) return known;
  const parameters = entriesOf(scope.parent?.getChild('ParamList'))
    .flatMap((entry) => entry.find(({ name }) => name === 'VariableName') ?? [])
    .map((by): Binding => ({ name: frame.written(by), by }));
  const bindings = [...parameters, ...statementsOf(scope).flatMap((node) => bindingsBy(node, frame))];
  const table = groupBy(bindings, ({ name }) => name);
  tables(frame.file).set(scope.from, table);
  return table;
}

/** The folders from a file's own up to its project's. */
function foldersOf({ file, modules }: Frame): string[] {
  const folders = ancestors(path.dirname(file.path));
  const top = folders.findIndex((folder) => PROJECT_FILES.some((name) => modules.read(path.join(folder, name))));
  return top < 0 ? folders : folders.slice(0, top + 1);
}

/** The text of the nearest file of this name in the project. */
export function projectFile(name: string, frame: Frame): string {
  for (const folder of foldersOf(frame)) {
    const file = frame.modules.read(path.join(folder, name));
    if (file) return file.text;
  }
  return '';
}

const resolvers = memoByObject((importer: Frame) =>
  memoByKey((dotted): Frame | undefined => {
    if (NEVER_LOCAL.test(dotted)) return undefined;
    const dots = dotted.search(/[^.]|$/);
    const roots = dots
      ? [path.join(importer.file.path, '../'.repeat(dots))]
      : foldersOf(importer).flatMap((folder) => [folder, path.join(folder, 'src')]);
    for (const root of roots) {
      const base = path.join(root, ...dotted.slice(dots).split('.'));
      const file = importer.modules.read(path.join(base, '__init__.py')) ?? importer.modules.read(`${base}.py`);
      if (file && file.path !== importer.file.path) return importer.modules.imported(file);
    }
    return undefined;
  }),
);

/** A module of the same project. Any folder above the importer may be on the import path. */
export function moduleAt(dotted: string, importer: Frame): Frame | undefined {
  return resolvers(importer.top)(dotted);
}
