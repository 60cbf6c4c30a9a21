import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { LIMITS } from '../base/limits';
import { HOSTILE_PATTERN, limitedMatcher } from './matcher';
import { formatCount } from '../base/wording';
import { ancestors, relativeSlashed } from './paths';
import type { FileTree } from './tree';

export interface Walk {
  readonly files: readonly string[];
  /** Set when a limit ended the walk early. */
  readonly problem?: string;
}

const NEVER_ENTERED = new Set(['.git', 'node_modules']);

/** The files below a folder whose names pass `wanted`, in name order. A link back to a parent is not followed. */
export function walk(tree: FileTree, root: string, wanted: (name: string) => boolean, depth = Infinity): Walk {
  const files: string[] = [];
  let problem: string | undefined;
  let visited = 0;
  const visit = (folder: string, parents: readonly string[]): void => {
    const names = tree.list(folder);
    if (names.length === 0 || parents.includes(tree.realPath(folder))) return;
    for (const name of names) {
      if (++visited > LIMITS.walkedEntries) {
        problem = `it holds more than ${formatCount(LIMITS.walkedEntries)} entries`;
        return;
      }
      const path = join(folder, name);
      const kind = tree.kind(path);
      if (kind !== 'folder') {
        if (kind && wanted(name)) files.push(path);
      } else if (parents.length >= LIMITS.folderDepth) problem = `it is more than ${LIMITS.folderDepth} folders deep`;
      else if (parents.length + 1 < depth && !NEVER_ENTERED.has(name)) visit(path, [...parents, tree.realPath(folder)]);
    }
  };
  visit(root, []);
  return { files, problem };
}

/** The files that match a glob. Only the part of the tree that the pattern can reach is read. */
export function glob(tree: FileTree, base: string, pattern: string): Walk {
  const literal = resolve(base, pattern);
  const scanned = picomatch.scan(pattern);
  if (!scanned.isGlob || tree.kind(literal) === 'file')
    return { files: tree.kind(literal) === 'file' ? [literal] : [] };
  const root = resolve(base, scanned.base);
  let refusal: string | undefined;
  const matches = limitedMatcher(
    [scanned.glob],
    () => picomatch(scanned.glob, { dot: true }),
    () => (refusal = HOSTILE_PATTERN),
  );
  const found = walk(tree, root, () => true, scanned.glob.includes('**') ? Infinity : scanned.glob.split('/').length);
  const files = found.files.filter((file) => matches(relativeSlashed(root, file)));
  return { files, problem: refusal ?? found.problem };
}

export function findGitRoot(tree: FileTree, folder: string): string | undefined {
  return ancestors(folder).find((candidate) => tree.kind(join(candidate, '.git')) !== undefined);
}
