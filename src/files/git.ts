import { execFile, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readFileSync, lstatSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';
import { attempt } from './disk';
import type { Host } from './host';

/** Runs git plumbing in one repository. Undefined when the output is larger than `maxBytes`. */
export type Git = (args: readonly string[], maxBytes?: number) => Buffer | undefined;

/** A repository's own config could otherwise start a program, or fetch missing objects. */
const INERT = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '-c', 'protocol.allow=never'];

/** Set inside git's hooks, where they would lead to another folder's repository or index. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

const LISTING_BYTES = 256 * 1024 * 1024;

function environmentOf(host: Host): NodeJS.ProcessEnv {
  const inherited = Object.entries(host.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  return { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', GIT_OPTIONAL_LOCKS: '0' };
}

/** The tracked text files that hold one of the strings. It reads them all, so other work goes on meanwhile. */
export async function filesWith(
  root: string,
  host: Host,
  strings: readonly string[],
  pattern = '*',
): Promise<string[]> {
  if (strings.length === 0) return [];
  const args = ['-C', root, ...INERT, 'grep', '-lzIF', ...strings.flatMap((string) => ['-e', string]), '--', pattern];
  try {
    const options = { env: environmentOf(host), maxBuffer: LISTING_BYTES, windowsHide: true };
    const names = (await promisify(execFile)('git', args, options)).stdout.split('\0');
    return names.filter(Boolean).map((name) => join(root, name));
  } catch (error) {
    if ((error as { code?: unknown }).code === 1) return [];
    throw new InputError(`${root}: git cannot search: ${messageOf(error)}`);
  }
}

export function gitIn(root: string, host: Host): Git {
  const env = environmentOf(host);
  return (args, maxBuffer = LISTING_BYTES) => {
    // With -C and not `cwd`, since Windows would look for git.exe in the workspace first.
    const run = spawnSync('git', ['-C', root, ...INERT, ...args], { env, maxBuffer, windowsHide: true });
    if (codeOf(run.error) === 'ENOBUFS') return undefined;
    if (run.error) throw new InputError(`${root}: git cannot be run: ${run.error.message}`);
    const isNoMatch = (args[0] === 'check-ignore' || args[0] === 'grep') && run.status === 1;
    if (run.status !== 0 && !isNoMatch)
      throw new InputError(`${root}: git: ${run.stderr.toString().trim().split('\n')[0] ?? ''}`);
    return run.stdout;
  };
}

/** The id of the commit that a revision names. */
export function commitOf(git: Git, revision: string): string {
  const unknown = new InputError(`${JSON.stringify(revision)} is not a commit of this repository`);
  if (!/^[^-^\p{Cc}]\P{Cc}*$/u.test(revision)) throw unknown;
  const verified = (name: string): string => String(git(['rev-parse', '--verify', '--quiet', name])).trim();
  try {
    // After a colon, the suffix would be part of a path or a search.
    return verified(`${revision.includes(':') ? verified(revision) : revision}^{commit}`);
  } catch {
    // Fails with git's own reason when the repository cannot be opened at all.
    git(['rev-parse', '--git-dir']);
    throw unknown;
  }
}

/** When a commit was made, in milliseconds. Git keeps whole seconds; the file of a fresh commit tells the rest. */
export function commitTime(git: Git, root: string, id: string): number {
  const [, seconds = '0'] = /^committer .* (\d+) [+-]\d+$/m.exec(String(git(['cat-file', 'commit', id]))) ?? [];
  const object = String(git(['rev-parse', '--git-path', `objects/${id.slice(0, 2)}/${id.slice(2)}`])).trim();
  const written = statSync(resolve(root, object), { throwIfNoEntry: false })?.mtimeMs;
  return Math.min((Number(seconds) + 1) * 1000, written ?? Infinity);
}

/** The records of a command that was run with -z. */
export function recordsOf(git: Git, args: readonly string[]): string[] {
  const output = git(args);
  if (!output) throw new InputError(`git ${args[0] ?? ''}: the repository lists too many files`);
  return output.toString().split('\0').filter(Boolean);
}

export function isBlob(data: Buffer, id: string): boolean {
  return hash(id.length > 40 ? 'sha256' : 'sha1', Buffer.concat([Buffer.from(`blob ${data.length}\0`), data])) === id;
}

/** The working files that differ from a commit, untracked ones included. `git diff` would run the repository's filters. */
export function changedSince(git: Git, root: string, commit: string): string[] {
  const records = recordsOf(git, ['diff-index', '-z', commit, '--']);
  const tracked = records.flatMap((record, index) => {
    if (index % 2 === 0) return [];
    // The plumbing also lists a file whose dates alone have changed.
    const [path, [, , id = '', , status] = []] = [join(root, record), records[index - 1]?.split(' ')];
    const isSame = (): boolean => {
      const stats = lstatSync(path);
      return stats.isFile() && stats.size <= LIMITS.fileBytes && isBlob(readFileSync(path), id);
    };
    // A file that cannot be read is not known to be the same.
    return status === 'M' && attempt(isSame) ? [] : path;
  });
  const untracked = recordsOf(git, ['ls-files', '-z', '--others', '--exclude-standard']);
  return [...tracked, ...untracked.map((name) => resolve(root, name))];
}
