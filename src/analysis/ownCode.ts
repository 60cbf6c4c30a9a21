import { basename, join } from 'node:path';
import ignore from 'ignore';
import { memoByKey } from '../base/memo';
import { limitedMatcher } from '../files/matcher';
import { ancestors, relativeSlashed } from '../files/paths';
import { readIfPossible, type FileTree } from '../files/tree';
import { walk, type Walk } from '../files/walk';
import { isSourceFile } from '../source/languages';

const BUILT =
  /(?:^|\/)(?:node_modules|dist|build|out|coverage|vendor|venv|site-packages|__pycache__)\/|\.(?:min|bundle)\.\w+$/;
const TEST_FOLDER =
  /(?:(?:^|\/)(?:__)?(?:tests?|e2e|fixtures?|mocks?|testdata|test[-_]?(?:helpers|utils))(?:__)?|[-_]tests)\//i;
const TEST_FILE = /[._-](?:test|spec|fixtures?)\.\w+$|(?:^|\/)(?:conftest|tests)\.py$/i;
/** In a script, such a name is as likely that of a tool: `runTests.ts`. */
const TEST_IN_OTHER_LANGUAGE = /(?:[a-z]Tests?|(?:^|\/)test_[^/]*)\.(?![cm]?[jt]sx?$)\w+$/;

/** Whose a file is, by its path within the project. The path of a folder ends with a slash. */
export function roleOf(name: string): 'own' | 'test' | 'built' {
  if (BUILT.test(name)) return 'built';
  return [TEST_FOLDER, TEST_FILE, TEST_IN_OTHER_LANGUAGE].some((pattern) => pattern.test(name)) ? 'test' : 'own';
}

/** The code that the author of a folder ships, without hidden folders, environments and what git ignores. */
export function searchSources(tree: FileTree, folder: string, root: string, depth?: number): Walk {
  const gitIgnoreIn = memoByKey((parent) => gitIgnoreOf(tree, parent));
  const list = (parent: string): string[] => {
    const matchers = ancestors(parent, root).flatMap((above) => gitIgnoreIn(above) ?? []);
    return tree.list(parent).filter((name) => {
      const path = join(parent, name);
      const ending = tree.kind(path) === 'folder' ? '/' : '';
      if (roleOf(name + ending) !== 'own' || (ending ? isHidden(tree, path) : !isSourceFile(name))) return false;
      return !matchers.some((ignores) => ignores(path, ending));
    });
  };
  const pruned: FileTree = {
    kind: (path) => tree.kind(path),
    read: (path) => tree.read(path),
    realPath: (path) => tree.realPath(path),
    list,
  };
  return walk(pruned, folder, () => true, depth);
}

function isHidden(tree: FileTree, folder: string): boolean {
  return basename(folder).startsWith('.') || tree.kind(join(folder, 'pyvenv.cfg')) !== undefined;
}

/** Patterns that are too complex to match hide nothing, so that no tool is lost to them. */
function gitIgnoreOf(tree: FileTree, folder: string): ((path: string, ending: string) => boolean) | undefined {
  // A comment is no pattern, and must not put every path under a timer.
  const patterns = readIfPossible(tree, join(folder, '.gitignore'))?.text.match(/^[^#\r\n].*/gm);
  if (!patterns) return undefined;
  const rules = ignore({ allowRelativePaths: true }).add(patterns);
  const matches = limitedMatcher(
    patterns,
    () => rules.ignores.bind(rules),
    () => undefined,
  );
  return (path, ending) => matches(relativeSlashed(folder, path) + ending);
}
