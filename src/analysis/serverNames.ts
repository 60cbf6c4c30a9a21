import { basename, dirname, join } from 'node:path';
import { unique } from '../base/collections';
import { asString, valueAt } from '../base/values';
import { ancestors, isInside, stemOf } from '../files/paths';
import { readIfPossible, type FileTree, type TextFile } from '../files/tree';
import { parseData } from '../formats/edits';

const DECLARATION =
  /\b(?:McpServer|MCPServer|FastMCP|Server)\(\s*(?:\{[^{}]{0,200}?\bname\s*:\s*|name\s*=\s*)?["'`](?:[\w@.-]+\/)?(\w[\w .-]{0,59})["'`]/g;
const SAYS_NOTHING = /^(?:index|main|__main__|__init__|mod|app|cli|server|mcp|tools?|src|lib)$/i;
const MANIFESTS = [
  ['package.json', ['name']],
  ['pyproject.toml', ['project', 'name']],
] as const;

/** What to call the server of a source file that no configuration names. */
export function serverNameOf(tree: FileTree, root: string, file: TextFile): string {
  const [declared, ...others] = unique(Array.from(file.text.matchAll(DECLARATION), (match) => match[1]));
  if (declared !== undefined && others.length === 0) return declared;
  const stem = stemOf(file.path);
  if (!SAYS_NOTHING.test(stem)) return stem;
  const nearestFirst = ancestors(dirname(file.path))
    .filter((folder) => isInside(root, folder))
    .sort((a, b) => b.length - a.length);
  for (const folder of nearestFirst) {
    for (const [name, keys] of MANIFESTS) {
      const manifest = readIfPossible(tree, join(folder, name));
      const packageName = manifest && asString(valueAt(parseData(manifest).value, keys));
      if (packageName) return basename(packageName);
    }
    // The root's own name differs from one checkout to the next.
    if (folder !== root && !SAYS_NOTHING.test(basename(folder))) return basename(folder);
  }
  return stem;
}
