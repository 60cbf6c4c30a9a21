import { dirname, join } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { serverNameOf } from '../../analysis/serverNames';
import type { DefinedTool } from '../../analysis/sources';
import { groupBy, unique } from '../../base/collections';
import { ancestors } from '../../files/paths';
import { fileOfText } from '../../files/tree';

const MANIFESTS = ['package.json', 'pyproject.toml'];
/** A file of this name is called after its package. */
const NAMELESS = 'index';

/**
 * The server of each tool in source. Many servers keep a file for each tool, so a file that names no server
 * joins the only one that its package names, or else takes the package's name.
 */
export function serversOfSources(
  { place: { tree, root }, items }: Analysis,
  tools: readonly DefinedTool[],
): Map<DefinedTool, string> {
  const known = new Set(items.map(({ server }) => server));
  // Without a path to fall back on, only a declaration gives a name.
  const isNamed = ({ group, file }: DefinedTool): boolean =>
    known.has(group) || serverNameOf(tree, root, { ...file, path: '' }) !== '';
  const packageOf = ({ file }: DefinedTool): string | undefined =>
    ancestors(dirname(file.path), root).find((folder) => MANIFESTS.some((name) => tree.kind(join(folder, name))));
  const servers = new Map<DefinedTool, string>();
  for (const [folder, members] of groupBy(tools, packageOf)) {
    const named = new Set(members.filter(isNamed));
    const [only, ...others] = unique([...named].map(({ group }) => group));
    const packageName = folder && serverNameOf(tree, root, fileOfText(join(folder, NAMELESS), ''));
    const fallback = packageName === NAMELESS ? undefined : packageName;
    const shared = folder && only !== undefined && others.length === 0 ? only : fallback;
    for (const tool of members) servers.set(tool, named.has(tool) ? tool.group : (shared ?? tool.group));
  }
  return servers;
}
