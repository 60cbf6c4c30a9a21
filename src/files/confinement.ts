import { basename, dirname, join } from 'node:path';
import { InputError } from '../base/errors';
import { ancestors, isInside } from './paths';
import type { FileTree } from './tree';

/** Whether a write to `path` stays among the project's files. A new file goes wherever its parents' links lead. */
export function landsInside(tree: FileTree, root: string, path: string): boolean {
  return ancestors(path, root).every((step) => {
    const real = tree.realPath(step);
    const isDanglingLink = tree.kind(step) === undefined && tree.list(dirname(step)).includes(basename(step));
    return isInside(root, real) && !isInside(join(root, '.git'), real) && !isDanglingLink;
  });
}

export function requireInside(tree: FileTree, root: string, path: string): void {
  if (!landsInside(tree, root, path))
    throw new InputError(`${path}: a link leads out of the project, so nothing was written`);
}
