import { execFile } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../src/base/errors';
import { DEV_CACHE } from '../test/conformance/install';

/** Bare clones of public repositories, named OWNER+NAME. */
export const CLONES = join(DEV_CACHE, 'clones');

export interface Pinned {
  readonly repo: string;
  readonly commit: string;
}

const run = promisify(execFile);

/** Clones the repository if it is not there yet. */
export async function objectsOf(repo: string, clones: string): Promise<string> {
  const clone = resolve(clones, repo.replace('/', '+'));
  if (!existsSync(clone)) await run('git', ['clone', '--bare', `https://github.com/${repo}.git`, clone]);
  const folders = [clone, ...readdirSync(clone).map((child) => join(clone, child))];
  const objects = folders.map((folder) => join(folder, 'objects')).find(existsSync);
  if (!objects) throw new InputError(`${clone} holds no git directory`);
  return objects;
}

/** Borrows the clone's objects, so that the clone itself is only read. */
export async function checkOut(
  { repo, commit }: Pinned,
  clones: string,
  project: string,
  patterns: readonly string[] = ['/*'],
): Promise<void> {
  await run('git', ['init', project]);
  writeFileSync(join(project, '.git', 'objects', 'info', 'alternates'), await objectsOf(repo, clones));
  writeFileSync(join(project, '.git', 'info', 'sparse-checkout'), patterns.join('\n'));
  await run('git', ['-c', 'core.sparseCheckout=true', 'read-tree', '-mu', commit], { cwd: project });
}
