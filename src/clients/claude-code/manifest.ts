import { asStrings } from '../../base/values';
import { valueIn, type Declaration } from '../shared/bundles';

const COMPONENTS = ['commands', 'agents', 'skills', 'hooks', 'outputStyles', 'themes'];
const PATH_FIELDS = [...COMPONENTS, 'workflows', 'lspServers'];

/** The values of a field that takes one value or a list. */
export function declared(declaration: Declaration | undefined, key: string): (Declaration & { value: unknown })[] {
  const value = valueIn(declaration, key);
  if (!declaration || value === undefined) return [];
  const { document, keys } = declaration;
  return Array.isArray(value)
    ? value.map((one: unknown, index) => ({ document, keys: [...keys, key, index], value: one }))
    : [{ document, keys: [...keys, key], value }];
}

/** Why the client loads nothing of the plugin. */
export function faultOf(manifest: Declaration | undefined, entry: Declaration | undefined): string | undefined {
  if (manifest && valueIn(entry, 'strict') === false && COMPONENTS.some((key) => valueIn(entry, key) !== undefined))
    return 'it has a manifest, and its marketplace entry also lists parts with "strict": false';
  const paths = (key: string): string[] => [manifest, entry].flatMap((it) => asStrings(valueIn(it, key)));
  const bare = PATH_FIELDS.flatMap(paths).find((path) => path !== '.' && !path.startsWith('./'));
  if (bare !== undefined) return `the path "${bare}" does not start with "./"`;
  const folder = paths('agents').find((path) => !path.endsWith('.md'));
  return folder && `"agents" takes Markdown files, and "${folder}" is not one`;
}
