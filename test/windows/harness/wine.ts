import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const NODE_FOLDER = path.join(os.homedir(), '.cache', 'context-rent-dev', 'node-20-win-64');
const NODE = path.join(NODE_FOLDER, 'node.exe');

/** Wine shows the whole file system as drive Z. */
export const inWine = (file: string): string => `Z:${file.replaceAll('/', '\\')}`;

/** Runs Node's Windows build, with a home and a Wine prefix in `scratch`, and says whether it succeeded. */
export async function runInWine(args: string[], variables: Record<string, string>, scratch: string): Promise<boolean> {
  provideWine();
  provideNode();
  const env = {
    ...variables,
    PATH: process.env.PATH,
    HOME: scratch,
    // Wine reads file names in the encoding of the locale.
    LANG: 'C.UTF-8',
    WINEDEBUG: '-all',
    // Otherwise Wine offers to download its .NET and its browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    WINEPATH: inWine(NODE_FOLDER),
  };
  // Node cannot write to a Unix pipe from within Wine, so its output goes through a file.
  const log = path.join(scratch, 'output.txt');
  const output = fs.openSync(log, 'a');
  try {
    if (spawnSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' }).status !== 0)
      throw new Error('Wine could not set up a prefix: "wine winecfg -v win10" failed.');
    const [status] = await once(spawn('wine', [NODE, ...args], { env, stdio: ['ignore', output, output] }), 'exit');
    return status === 0;
  } finally {
    // This ends the programs of the scratch prefix alone.
    for (const flag of ['--kill', '--wait']) spawnSync('wineserver', [flag], { env, stdio: 'ignore' });
    fs.closeSync(output);
    process.stdout.write(fs.readFileSync(log));
  }
}

function provideWine(): void {
  const isInstalled = (): boolean => spawnSync('wine', ['--version']).status === 0;
  const install = ['install', '-y', '--no-install-recommends', 'wine', 'wine64'];
  if (!isInstalled() && process.getuid?.() === 0 && run('apt-get', ['update'])) run('apt-get', install);
  if (!isInstalled()) throw new Error(`No Wine to test in. Install it, as with:\n  apt-get ${install.join(' ')}`);
}

function provideNode(): void {
  const source = ['--platform', 'win-64', '--override-channels', '-c', 'conda-forge'];
  const create = ['create', '-y', '-q', '-p', NODE_FOLDER, ...source, 'nodejs=20'];
  if (!fs.existsSync(NODE)) run('micromamba', create);
  if (fs.existsSync(NODE)) return;
  const remedy = [
    `No Windows build of Node to test in. Unpack Node 20's zip file for Windows so that ${NODE} exists, or run:`,
    `  CONDA_OVERRIDE_WIN=10 micromamba ${create.join(' ')}`,
  ];
  throw new Error(remedy.join('\n'));
}

function run(command: string, args: readonly string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive', CONDA_OVERRIDE_WIN: '10' };
  return spawnSync(command, args, { env, stdio: ['ignore', 'inherit', 'inherit'] }).status === 0;
}
