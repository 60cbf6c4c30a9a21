import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { messageOf } from '../../../src/base/errors';

export interface CodeServer {
  readonly kind: 'code-server';
  readonly prefix: string;
  readonly chromium: string;
}

export interface Desktop {
  readonly kind: 'desktop';
  readonly executable: string;
}

// Later code-server builds ignore the request to run an extension's tests.
const VERSION = process.env.CONTEXT_RENT_EDITOR_VERSION ?? '4.114.0';
const CACHE = path.join(os.homedir(), '.cache', 'context-rent-dev');
const PREFIX = path.join(CACHE, `code-server-${VERSION}`);
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

export const CODE_SERVER_ENTRY = 'share/code-server/out/node/entry.js';

/** A real VS Code, installed into the user's cache on first use. */
export async function provideEditor(): Promise<CodeServer | Desktop> {
  const chromium = provideChromium();
  if (chromium && provideCodeServer()) return { kind: 'code-server', prefix: PREFIX, chromium };
  // code-server 4.N is built from VS Code 1.N.
  const version = VERSION.replace(/^4\.(\d+)\..*/, '1.$1.0');
  try {
    return { kind: 'desktop', executable: await downloadAndUnzipVSCode({ version, cachePath: CACHE }) };
  } catch (error) {
    const remedy = [
      `No editor to test in: VS Code ${version} could not be downloaded (${messageOf(error)}).`,
      'Allow that download, or install both of these:',
      '  Chromium, on PATH or named by the CHROMIUM variable',
      `  micromamba create -y -p ${PREFIX} -c conda-forge code-server=${VERSION}`,
    ];
    throw new Error(remedy.join('\n'), { cause: error });
  }
}

function provideChromium(): string | undefined {
  const find = (): string | undefined => process.env.CHROMIUM ?? BROWSERS.map(onPath).find(Boolean);
  if (!find() && process.getuid?.() === 0 && run('apt-get', ['update'])) run('apt-get', ['install', '-y', 'chromium']);
  return find();
}

function provideCodeServer(): boolean {
  const isInstalled = (): boolean => fs.existsSync(path.join(PREFIX, CODE_SERVER_ENTRY));
  const create = [
    'create',
    '-y',
    '-q',
    '-p',
    PREFIX,
    '--override-channels',
    '-c',
    'conda-forge',
    `code-server=${VERSION}`,
  ];
  return isInstalled() || (run('micromamba', create) && isInstalled());
}

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

function run(command: string, args: readonly string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { env, stdio: ['ignore', 'inherit', 'inherit'] }).status === 0;
}
