import { basename, dirname, join } from 'node:path';
import { groupBy, unique } from '../base/collections';
import { asString, valueAt } from '../base/values';
import { ancestors, isInside, stemOf } from '../files/paths';
import { fileOfText, readIfPossible, type FileTree, type TextFile } from '../files/tree';
import { parseData } from '../formats/data';

const DECLARATION =
  /\b(?:McpServer|MCPServer|FastMCP|Server)\(\s*(?:\{[^{}]{0,200}?\bname\s*:\s*|name\s*=\s*)?["'`](?:[\w@.-]+\/)?(\w[\w .-]{0,59})["'`]/g;
const SAYS_NOTHING = /^(?:index|main|__main__|__init__|mod|app|cli|server|mcp|tools?|src|lib)$/i;
const MANIFESTS = [
  ['package.json', ['name']],
  ['pyproject.toml', ['project', 'name']],
] as const;

/** A file of this name is called after its package. */
const NAMELESS = 'index';

/** The folder of the nearest manifest, or else the root. */
export function packageOf(tree: FileTree, root: string, path: string): string {
  return (
    ancestors(dirname(path), root).find((folder) => MANIFESTS.some(([name]) => tree.kind(join(folder, name)))) ?? root
  );
}

export function packageNameOf(tree: FileTree, root: string, folder: string): string | undefined {
  const name = serverNameOf(tree, root, fileOfText(join(folder, NAMELESS), ''));
  return name === NAMELESS ? undefined : name;
}

function declaredIn(files: readonly TextFile[]): string[] {
  return unique(files.flatMap(({ text }) => Array.from(text.matchAll(DECLARATION), ([, name = '']) => name)));
}

function theOnly(names: readonly string[]): string | undefined {
  return names.length === 1 ? names[0] : undefined;
}

/**
 * The server of each file with tools, given the configured server of those that have one. Many servers keep a file for
 * each tool, so a file that names no server joins the only one that its package names, or else takes the package's name.
 */
export function serversOfFiles(
  tree: FileTree,
  root: string,
  configured: ReadonlyMap<TextFile, string | undefined>,
  allFiles: readonly TextFile[],
): Map<TextFile, string> {
  const folderOf = ({ path }: TextFile): string => packageOf(tree, root, path);
  // A script is no part of a server in Python.
  const homeOf = (file: TextFile): string => `${/\.py$/i.test(file.path)} ${folderOf(file)}`;
  const servers = new Map<TextFile, string>();
  for (const files of groupBy(configured.keys(), homeOf).values()) {
    const folder = folderOf(files[0]);
    const names = files.map((file) => configured.get(file) ?? theOnly(declaredIn([file])));
    const shared =
      theOnly(unique(names.flatMap((name) => name ?? []))) ??
      packageNameOf(tree, root, folder) ??
      theOnly(declaredIn(allFiles.filter((file) => homeOf(file) === homeOf(files[0]))));
    for (const [index, file] of files.entries())
      servers.set(file, names[index] ?? shared ?? serverNameOf(tree, root, file));
  }
  return servers;
}

/** What to call the server of a source file that no configuration names. */
export function serverNameOf(tree: FileTree, root: string, file: TextFile): string {
  const declared = theOnly(declaredIn([file]));
  if (declared !== undefined) return declared;
  const stem = stemOf(file.path);
  if (!SAYS_NOTHING.test(stem)) return stem;
  for (const folder of ancestors(dirname(file.path)).filter((above) => isInside(root, above))) {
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
