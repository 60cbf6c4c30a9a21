import { join, resolve } from 'node:path';
import { asObject, asString, asStrings, isObject, valueAt, type KeyPath } from '../../base/values';
import { isInside } from '../../files/paths';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import type { Location } from '../../formats/text';
import type { Scan } from './scan';
import { serverEntries, type ServerEntry } from './servers';
import { storedJson } from './settings';

/** A place in a config file. */
export interface Declaration {
  readonly document: DataDocument;
  readonly keys: KeyPath;
}

export function valueIn(declaration: Declaration | undefined, ...keys: KeyPath): unknown {
  return declaration && valueAt(declaration.document.value, [...declaration.keys, ...keys]);
}

/** Marks all that `add` adds as part of a plugin, if one is named. */
export function asPartOf<T>(scan: Scan, plugin: string | undefined, add: () => T): T {
  const before = scan.items.length;
  const result = add();
  if (plugin) scan.items.push(...scan.items.splice(before).map((item) => ({ ...item, plugin })));
  return result;
}

const ALL_PARTS = 'Everything that comes with it, such as its skills, servers and hooks.';

export function addPluginSwitch(scan: Scan, name: string, edits: readonly Edit[], givesUp = ALL_PARTS): void {
  scan.offer({ id: `plugin:${name}`, title: `Turn off the plugin ${name}`, givesUp, edits, optional: true });
}

export function addIdlePlugin(scan: Scan, name: string, source: Location, reason: string): void {
  scan.add({ kind: 'plugin', name, plugin: name, load: 'never', tokens: 0, source, reason });
}

/** Whether the folder follows the Agent Plugins standard, in which every part has a fixed place. */
export function isPortable(scan: Scan, folder: string): boolean {
  const { $schema } = storedJson(scan.context.tree, join(folder, 'plugin.json'));
  return asString($schema)?.startsWith('https://agent-plugins.org/schemas/') === true;
}

/** The paths in a manifest's field that stay inside the plugin. */
export function pathsWithin(folder: string, value: unknown): string[] {
  return asStrings(value)
    .map((written) => resolve(folder, written))
    .filter((path) => isInside(folder, path));
}

/** What a manifest's field holds itself or names by path, alone or in a list. */
export function declarationsAt(scan: Scan, folder: string, { document, keys }: Declaration): Declaration[] {
  const value = valueAt(document.value, keys);
  if (Array.isArray(value))
    return value.flatMap((_, index) => declarationsAt(scan, folder, { document, keys: [...keys, index] }));
  return isObject(value) ? [{ document, keys }] : declarationsIn(scan, pathsWithin(folder, value));
}

export function declarationsIn(scan: Scan, paths: readonly string[]): Declaration[] {
  return paths
    .flatMap((path) => scan.readJson(path, 'json', 'so nothing in it loads') ?? [])
    .map((document) => ({ document, keys: [] }));
}

/** A plugin may leave out the key around its servers or hooks. */
export function unwrapped({ document, keys }: Declaration, key: string): Declaration {
  return { document, keys: key in asObject(valueAt(document.value, keys)) ? [...keys, key] : keys };
}

export function serversOf(declarations: readonly Declaration[]): ServerEntry[] {
  return declarations
    .map((declaration) => unwrapped(declaration, 'mcpServers'))
    .flatMap(({ document, keys }) => serverEntries(document, keys));
}

/** The folders in a folder, without the hidden ones. */
export function foldersIn({ context: { tree } }: Scan, parent: string): string[] {
  const names = tree.list(parent).filter((name) => !name.startsWith('.'));
  return names.map((name) => join(parent, name)).filter((path) => tree.kind(path) === 'folder');
}
