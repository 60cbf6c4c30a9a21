import { dirname, join } from 'node:path';
import ignore from 'ignore';
import { groupBy } from '../base/collections';
import type { Place } from '../clients/client';
import { limitedMatcher } from '../files/matcher';
import { ancestors, isInside, relativeSlashed } from '../files/paths';
import { readIfPossible, type FileTree } from '../files/tree';
import { walk, type Walk } from '../files/walk';
import { isSourceFile } from '../source/languages';
import type { ProjectFile } from '../project/projectFile';
import { packageOf } from './serverNames';

const NOT_OWN_CODE = /^(\..*|dist|build|out|coverage|vendor|venv|site-packages|__pycache__)$/;
const TEST_FOLDER = /^(__)?(tests?|e2e|fixtures?|mocks?|testdata|test[-_]?(helpers|utils))(__)?$|[-_]tests$/i;
const TEST_OR_BUNDLE = /[._-](test|spec|fixtures?)\.\w+$|\.(min|bundle)\.\w+$|^(test_.*|conftest|tests)\.py$/i;
const SPEAKS_OF_TOOLS = /\bmcp\b|fastmcp|modelcontextprotocol|tools?\(|@[\w.]*tool\b|input_?schema/i;
/** A larger package is an application, of which only the folders with tools are read. */
const MOST_PACKAGE_FILES = 1_000;

/** Where the project names no code, the files from which its servers can be found. */
export function likelySources({ tree, cwd, root }: Place, { settings }: ProjectFile): string[] {
  if (settings.sources !== undefined || settings.agents !== undefined) return [];
  return searchSources(tree, cwd, root).files.filter((path) =>
    SPEAKS_OF_TOOLS.test(readIfPossible(tree, path)?.text ?? ''),
  );
}

/** The code that is shipped with these files. A test or an ignored file brings nothing with it. */
export function filesBeside(
  { tree, cwd, root }: Pick<Place, 'tree' | 'cwd' | 'root'>,
  paths: readonly string[],
): string[] {
  return [...groupBy(paths, (path) => packageOf(tree, root, path))].flatMap(([folder, own]) => {
    const isNarrowed = isInside(folder, cwd) && own.every((path) => isInside(cwd, path));
    const files = searchSources(tree, isNarrowed ? cwd : folder, root).files.filter(
      (path) => packageOf(tree, root, path) === folder,
    );
    const folders = own.filter((path) => files.includes(path)).map((path) => dirname(path));
    if (folders.length === 0) return [];
    return files.length > MOST_PACKAGE_FILES ? files.filter((path) => folders.includes(dirname(path))) : files;
  });
}

/** The code that the author of a folder ships: no tests, build output, environments or files that git ignores. */
export function searchSources(tree: FileTree, folder: string, root: string): Walk {
  const matchers = new Map<string, (path: string) => boolean>();
  const isIgnoredIn = (parent: string, path: string, ending: string): boolean => {
    const matches = matchers.get(parent) ?? gitIgnoreOf(tree, parent);
    matchers.set(parent, matches);
    return matches(relativeSlashed(parent, path) + ending);
  };
  const isWanted = (parent: string, name: string): boolean => {
    const path = join(parent, name);
    const isFolder = tree.kind(path) === 'folder';
    const fits = isFolder
      ? !NOT_OWN_CODE.test(name) && !TEST_FOLDER.test(name) && !tree.kind(join(path, 'pyvenv.cfg'))
      : isSourceFile(name) && !TEST_OR_BUNDLE.test(name);
    return fits && !ancestors(parent, root).some((above) => isIgnoredIn(above, path, isFolder ? '/' : ''));
  };
  const pruned: FileTree = {
    kind: (path) => tree.kind(path),
    read: (path) => tree.read(path),
    realPath: (path) => tree.realPath(path),
    list: (parent) => tree.list(parent).filter((name) => isWanted(parent, name)),
  };
  return walk(pruned, folder, () => true);
}

/** Patterns that are too complex to match hide nothing, so that no tool is lost to them. */
function gitIgnoreOf(tree: FileTree, folder: string): (path: string) => boolean {
  const patterns = readIfPossible(tree, join(folder, '.gitignore'))?.text.split(/\r?\n/) ?? [];
  const rules = ignore({ allowRelativePaths: true }).add(patterns);
  return limitedMatcher(
    patterns,
    () =>
      (path): boolean =>
        rules.ignores(path),
    () => undefined,
  );
}
