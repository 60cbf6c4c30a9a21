import { join } from 'node:path';
import ignore from 'ignore';
import { limitedMatcher } from '../../files/matcher';
import { ancestors, relativeSlashed } from '../../files/paths';
import { readIfPossible, type FileTree } from '../../files/tree';
import { walk, type Walk } from '../../files/walk';
import { isSourceFile } from '../../formats/source/languages';

const NOT_OWN_CODE = /^(\..*|dist|build|out|coverage|vendor|venv|site-packages|__pycache__)$/;
const TEST_FOLDER = /^(__)?(tests?|e2e|fixtures?|mocks?|testdata)(__)?$/i;
const TEST_OR_BUNDLE = /[._-](test|spec|fixtures?)\.\w+$|\.(min|bundle)\.\w+$|^(test_.*|conftest|tests)\.py$/i;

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
