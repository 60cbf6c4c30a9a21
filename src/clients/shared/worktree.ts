import { basename, dirname, join, resolve } from 'node:path';
import { readIfPossible } from '../../files/tree';
import type { Place } from '../client';

/** The checkout that a linked git worktree belongs to; `undefined` anywhere else. */
export function mainCheckout({ tree, gitRoot }: Place): string | undefined {
  if (!gitRoot || tree.kind(join(gitRoot, '.git')) !== 'file') return undefined;
  const link = /^gitdir:(.+)/.exec(readIfPossible(tree, join(gitRoot, '.git'))?.text ?? '')?.[1];
  if (!link) return undefined;
  const own = resolve(gitRoot, link.trim());
  // A submodule has such a link too, but shares nothing.
  const shared = readIfPossible(tree, join(own, 'commondir'))?.text.trim();
  if (!shared) return undefined;
  const repository = tree.realPath(resolve(own, shared));
  return basename(repository) === '.git' ? dirname(repository) : repository;
}
