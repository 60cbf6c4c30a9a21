import { join } from 'node:path';
import ignore from 'ignore';
import { limitedMatcher, type Matcher } from './matcher';
import { relativeSlashed } from './paths';
import { readIfPossible, type FileTree } from './tree';

/** Whether patterns in the syntax of `.gitignore` cover a path. Those too complex to match cover everything. */
export function isCovered(folder: string, patterns: readonly string[], path: string): boolean {
  const relative = relativeSlashed(folder, path);
  let isRefused = false;
  const compile = (): Matcher => (one) => ignore().add(patterns).ignores(one);
  const matches = limitedMatcher(patterns, compile, () => (isRefused = true));
  return ignore.isPathValid(relative) && (matches(relative) || isRefused);
}

export function isInIgnoreFiles(tree: FileTree, folder: string, names: readonly string[], path: string): boolean {
  const patterns = names.flatMap((name) => readIfPossible(tree, join(folder, name))?.text.split(/\r?\n/) ?? []);
  return isCovered(folder, patterns, path);
}
