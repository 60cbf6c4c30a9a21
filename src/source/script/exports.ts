import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Frame } from '../frame';
import { childrenOf, enclosing, entriesOf } from '../syntax';
import { named, type Value } from '../values';
import { importedFile } from './imports';
import { GIVEN, type Namespace } from './members';
import { namesIn } from './scopes';

/** A name in another module. `*` is the module as a whole. */
interface Import {
  readonly name: string;
  readonly specifier: string;
}

export function specifierIn(node: SyntaxNode | null, frame: Frame): string {
  return frame.written(node?.getChild('String')).slice(1, -1);
}

/** What a name that an import statement declares stands for. */
export function importOf(node: SyntaxNode, frame: Frame): Import | undefined {
  if (!node.parent?.name.startsWith('Import')) return undefined;
  const source = node.prevSibling?.name === 'as' ? node.prevSibling.prevSibling : node;
  const name = source === node && node.parent.name === 'ImportDeclaration' ? 'default' : frame.written(source);
  return { name, specifier: specifierIn(enclosing(node, /^ImportDeclaration$/), frame) };
}

/** Tells without parsing. */
export function mayExport({ text }: TextFile, name: string): boolean {
  return text.includes(name) || /export\s*\*/.test(text);
}

const statementsOf = memoByObject(({ node }: Frame) => node.getChildren('ExportDeclaration'));

/** The node or the import that a file exports under a name. Else, the modules that it passes on whole. */
export function exportOf(name: string, frame: Frame): SyntaxNode | Import | Import[] {
  const everything: Import[] = [];
  for (const statement of statementsOf(frame)) {
    const [, second, third, fourth] = childrenOf(statement);
    const specifier = specifierIn(statement, frame);
    if (third && second?.name === 'default' && name === 'default') return third;
    if (second?.name === 'Star' && third?.name !== 'as') everything.push({ name, specifier });
    else if (second?.name === 'Star' && frame.written(fourth) === name) return { name: '*', specifier };
    const entries = entriesOf(statement.getChild('ExportGroup'));
    const [local] = entries.find((entry) => frame.written(entry.at(-1)) === name) ?? [];
    if (local) return specifier ? { name: frame.written(local), specifier } : local;
  }
  // This also finds what a CommonJS file exports under its own name.
  return namesIn(frame.node, frame).get(name) ?? everything;
}

export function imported(name: string, specifier: string, frame: Frame, seen = new Set<string>()): Value {
  if (name !== '*') return importedIfAny({ name, specifier }, frame, seen) ?? named(name, named(specifier));
  const namespace: Namespace = { ...named('*', GIVEN), open: (member) => imported(member, specifier, frame) };
  return importedFile(specifier, frame) ? namespace : named(specifier);
}

function importedIfAny({ name, specifier }: Import, importer: Frame, seen: Set<string>): Value | undefined {
  const file = importedFile(specifier, importer);
  if (!file || seen.has(`${file.path}#${name}`) || !mayExport(file, name)) return undefined;
  seen.add(`${file.path}#${name}`);
  const frame = importer.modules.imported(file);
  if (!frame) return named(name, GIVEN);
  const source = exportOf(name, frame);
  if (Array.isArray(source))
    return source.reduce<Value | undefined>((found, other) => found ?? importedIfAny(other, frame, seen), undefined);
  return 'specifier' in source ? imported(source.name, source.specifier, frame, seen) : frame.valueOf(source);
}
