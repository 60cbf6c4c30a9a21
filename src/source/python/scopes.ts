import path from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { groupBy, sum } from '../../base/collections';
import { memoByKey, memoByObject } from '../../base/memo';
import { ancestors } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { childrenOf, entriesOf, type Reader } from '../reader';

export interface Binding {
  /** A variable, an attribute such as `self.name`, or `*` for the names of a whole module. */
  readonly name: string;
  /** A statement, or the list that declares a parameter. */
  readonly by: SyntaxNode;
  readonly value?: SyntaxNode | null;
  /** The module, and the name in it. */
  readonly imported?: readonly [string, string?];
  /** It alters the value that the name already has. */
  readonly isChange?: boolean;
}

const BLOCK = /^(?:(?:If|While|For|Try|With|Match)Statement|Body|MatchBody|MatchClause|StatementGroup)$/;
const CHANGE = /^([\w.]+?)(?:\[.*\])?\.(?:append|extend|insert|update|setdefault|pop|remove)\(/;
const NEVER_LOCAL = /^(?:typing|typing_extensions|pydantic|enum|dataclasses|functools|textwrap|os|abc)(?:\.|$)/;
/** Past this, imports are left unread, so that the file itself still fits in the limit on steps. */
const MOST_IMPORTED_CHARACTERS = 600_000;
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

function importsOf(by: SyntaxNode, reader: Reader): Binding[] {
  const text = reader.written(by).replace(/#.*|[()\\]/g, ' ');
  const [, from, list = ''] = /^(?:from\s*(\S+)\s+)?import\b([^]*)/.exec(text) ?? [];
  return list.split(',').map((entry) => {
    const [name = '', , alias] = entry.trim().split(/\s+/);
    const [top = ''] = name.split('.');
    return { name: alias ?? top, by, imported: from ? [from, name] : [alias ? name : top] };
  });
}

function bindingsBy(by: SyntaxNode, reader: Reader): Binding[] {
  const first = reader.written(by.firstChild);
  switch (by.name) {
    case 'ImportStatement':
      return importsOf(by, reader);
    case 'FunctionDefinition':
    case 'ClassDefinition':
      return [{ name: reader.written(by.getChild('VariableName')), by, value: by }];
    case 'TypeDefinition':
      return [{ name: reader.written(by.getChild('VariableName')), by, value: by.lastChild }];
    case 'ForStatement':
      return loopOf(by).targets.map((target) => ({ name: reader.written(target), by: target }));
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
      return targets.map((target) => ({ name: reader.written(target), by }));
    }
    default:
      return [];
  }
}

const tables = memoByObject((_: TextFile) => new Map<number, Map<string, Binding[]>>());

/** What a module, or the body of a function or class, does with each name, in order. */
export function bindingsIn(scope: SyntaxNode, reader: Reader): ReadonlyMap<string, readonly Binding[]> {
  const known = tables(reader.file).get(scope.from);
  if (known) return known;
  const by = scope.parent?.getChild('ParamList');
  const names = entriesOf(by).map((entry) => reader.written(entry.find(({ name }) => name === 'VariableName')));
  const parameters = by ? names.map((name): Binding => ({ name, by })) : [];
  const bindings = [...parameters, ...statementsOf(scope).flatMap((node) => bindingsBy(node, reader))];
  const table = groupBy(bindings, ({ name }) => name);
  tables(reader.file).set(scope.from, table);
  return table;
}

/** The folders from a file's own up to its project's. */
function foldersOf({ file, modules }: Reader): string[] {
  const folders = ancestors(path.dirname(file.path));
  const top = folders.findIndex((folder) => PROJECT_FILES.some((name) => modules.read(path.join(folder, name))));
  return top < 0 ? folders : folders.slice(0, top + 1);
}

/** The text of the nearest file of this name in the project. */
export function projectFile(name: string, reader: Reader): string {
  for (const folder of foldersOf(reader)) {
    const file = reader.modules.read(path.join(folder, name));
    if (file) return file.text;
  }
  return '';
}

const importedFiles = memoByObject((_: Reader['modules']) => new Set<TextFile>());
const resolvers = memoByObject((importer: Reader) =>
  memoByKey((dotted): Reader | undefined => {
    if (NEVER_LOCAL.test(dotted)) return undefined;
    const dots = dotted.search(/[^.]|$/);
    const roots = dots
      ? [path.join(importer.file.path, '../'.repeat(dots))]
      : foldersOf(importer).flatMap((folder) => [folder, path.join(folder, 'src')]);
    for (const root of roots) {
      const base = path.join(root, ...dotted.slice(dots).split('.'));
      const file = importer.modules.read(path.join(base, '__init__.py')) ?? importer.modules.read(`${base}.py`);
      if (!file || file.path === importer.file.path) continue;
      const opened = importedFiles(importer.modules);
      if (!opened.has(file) && sum([...opened].map(({ text }) => text.length)) > MOST_IMPORTED_CHARACTERS) break;
      opened.add(file);
      return importer.modules.open(file);
    }
    return undefined;
  }),
);

/** A module of the same project. Any folder above the importer may be on the import path. */
export function moduleAt(dotted: string, importer: Reader): Reader | undefined {
  return resolvers(importer.modules.open(importer.file))(dotted);
}
