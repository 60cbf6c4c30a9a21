import { asStrings, valueAt, type KeyPath } from '../../base/values';
import type { DataDocument } from '../../formats/document';

/** A place in a JSON file: a plugin's manifest, its entry in a marketplace, or a part of either. */
export interface Declaration {
  readonly document: DataDocument;
  readonly keys: KeyPath;
}

const COMPONENTS = ['commands', 'agents', 'skills', 'hooks', 'outputStyles', 'themes'];
const PATH_FIELDS = [...COMPONENTS, 'workflows', 'lspServers'];

export function fieldOf(declaration: Declaration | undefined, ...keys: KeyPath): unknown {
  return declaration && valueAt(declaration.document.value, [...declaration.keys, ...keys]);
}

/** The values of a field that takes one value or a list. */
export function declared(declaration: Declaration | undefined, key: string): (Declaration & { value: unknown })[] {
  const value = fieldOf(declaration, key);
  if (!declaration || value === undefined) return [];
  const { document, keys } = declaration;
  return Array.isArray(value)
    ? value.map((one: unknown, index) => ({ document, keys: [...keys, key, index], value: one }))
    : [{ document, keys: [...keys, key], value }];
}

/** Why the client loads nothing of the plugin. */
export function faultOf(manifest: Declaration | undefined, entry: Declaration | undefined): string | undefined {
  if (manifest && fieldOf(entry, 'strict') === false && COMPONENTS.some((key) => fieldOf(entry, key) !== undefined))
    return 'it has a manifest, and its marketplace entry also lists parts with "strict": false';
  const paths = (key: string): string[] => [manifest, entry].flatMap((it) => asStrings(fieldOf(it, key)));
  const bare = PATH_FIELDS.flatMap(paths).find((path) => path !== '.' && !path.startsWith('./'));
  if (bare !== undefined) return `the path "${bare}" does not start with "./"`;
  const folder = paths('agents').find((path) => !path.endsWith('.md'));
  return folder && `"agents" takes Markdown files, and "${folder}" is not one`;
}
