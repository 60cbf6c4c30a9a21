import { dirname, join, resolve } from 'node:path';
import { readIfPossible } from '../../files/tree';
import type { Place } from '../client';

/** The main checkout, if the place is in a linked worktree. A submodule's git folder is not below `worktrees`. */
export function mainCheckoutOf({ tree, gitRoot }: Place): string | undefined {
  if (!gitRoot || tree.kind(join(gitRoot, '.git')) !== 'file') return undefined;
  const written = /^gitdir:(.+)/.exec(readIfPossible(tree, join(gitRoot, '.git'))?.text ?? '')?.[1]?.trim();
  const worktrees = written && dirname(resolve(gitRoot, written));
  return worktrees && /[\\/]worktrees$/.test(worktrees) ? dirname(dirname(worktrees)) : undefined;
}
