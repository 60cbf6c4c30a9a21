import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const DEV_CACHE = join(homedir(), '.cache', 'context-rent-dev');

export interface Package {
  readonly name: string;
  readonly version: string;
}

/** Where `install` puts the package's own files. */
export function folderOf(npm: Package): string {
  return join(prefixOf(npm), 'node_modules', npm.name);
}

function prefixOf({ name, version }: Package): string {
  return join(DEV_CACHE, 'clients', `${name.replace('/', '+')}@${version}`);
}

export function latestVersion(name: string): string {
  return execFileSync('npm', ['view', name, 'version'], { encoding: 'utf8' }).trim();
}

/** Runs none of the package's scripts. An interrupted install leaves nothing that looks complete. */
export function install(npm: Package): void {
  const prefix = prefixOf(npm);
  if (existsSync(prefix)) return;
  const partial = `${prefix}.${process.pid}`;
  console.error(`Installing ${npm.name}@${npm.version}`);
  mkdirSync(partial, { recursive: true });
  try {
    execFileSync('npm', installArguments(npm, partial), { stdio: ['ignore', 2, 2] });
    if (!existsSync(prefix)) renameSync(partial, prefix);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** Like `install`, but quiet, and several different packages can be installed at once. */
export async function installWithin(npm: Package, timeoutMs: number): Promise<void> {
  const prefix = prefixOf(npm);
  if (existsSync(prefix)) return;
  const partial = `${prefix}.${process.pid}`;
  mkdirSync(partial, { recursive: true });
  try {
    const args = [...installArguments(npm, partial), '--prefer-offline'];
    await promisify(execFile)('npm', args, { timeout: timeoutMs, killSignal: 'SIGKILL' });
    if (!existsSync(prefix)) renameSync(partial, prefix);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

function installArguments({ name, version }: Package, prefix: string): string[] {
  const options = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', '--prefix', prefix];
  return ['install', ...options, `${name}@${version}`];
}

/** The script behind the named command of a package, or else behind its first. */
export function commandOf(npm: Package, command?: string): string {
  const { bin } = JSON.parse(readFileSync(join(folderOf(npm), 'package.json'), 'utf8')) as {
    bin: string | Record<string, string>;
  };
  return join(folderOf(npm), typeof bin === 'string' ? bin : String(command ? bin[command] : Object.values(bin)[0]));
}
