import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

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
    const options = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', '--prefix', partial];
    execFileSync('npm', ['install', ...options, `${npm.name}@${npm.version}`], { stdio: ['ignore', 2, 2] });
    if (!existsSync(prefix)) renameSync(partial, prefix);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** The script behind a package's only command. */
export function commandOf(npm: Package): string {
  const { bin } = JSON.parse(readFileSync(join(folderOf(npm), 'package.json'), 'utf8')) as { bin: string | object };
  return join(folderOf(npm), typeof bin === 'string' ? bin : String(Object.values(bin)[0]));
}
