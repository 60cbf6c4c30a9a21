import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Scratch } from './workspace';

/** Runs npm as a user would: without what an outer `npm test` passes down about this checkout. */
export function npm(cwd: string, ...args: string[]): string {
  const outer = /^(npm_(package|lifecycle)_.*|npm_config_(local_)?prefix|INIT_CWD)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name)));
  return execFileSync('npm', args, { cwd, env, encoding: 'utf8', stdio: 'pipe', shell: process.platform === 'win32' });
}

/** Installs the package into a new project beside the scratch one, and gives the path of its command. */
export function install(scratch: Scratch, source: string, ...flags: string[]): string {
  const folder = path.join(scratch.base, 'consumer');
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'package.json'), '{"private": true}\n');
  npm(folder, 'install', '--no-audit', '--no-fund', ...flags, source);
  return path.join(folder, 'node_modules/.bin/context-rent');
}

/** `examples` is a copy of the example workspace. */
export function assertReports(command: string, examples: Scratch): void {
  const report = (...args: string[]) =>
    JSON.parse(
      execFileSync(command, ['report', '--json', '--client', 'claude-code', ...args], {
        cwd: examples.dir,
        env: examples.host.env,
        encoding: 'utf8',
        stdio: 'pipe',
        shell: process.platform === 'win32',
      }),
    );
  const unmeasured = report();
  assert.equal(unmeasured.complete, false);
  assert.ok(unmeasured.items.find(({ name }: any) => name === 'AGENTS.md').tokens > 0);

  const measured = report('--measure');
  assert.equal(measured.complete, true);
  assert.equal(
    measured.items.filter(({ kind }: any) => kind === 'tool').length,
    JSON.parse(examples.read('tools.json')).length,
  );
  assert.ok(measured.total > unmeasured.total);
}

/** Lets npm find its registry and its cache from a scratch home. */
export function npmSettings(): Record<string, string> {
  const setting = (name: string) => [`npm_config_${name}`, npm(os.tmpdir(), 'config', 'get', name).trim()];
  const network = Object.entries(process.env).filter(([name]) => /^(\w+_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name));
  return Object.fromEntries([...network, ...['registry', 'cache'].map(setting)]);
}

/** A program from PATH, or else from conda-forge. */
export function provide(name: string): string {
  const prefix = path.join(os.homedir(), '.cache/context-rent-dev', name);
  const find = () => [name, path.join(prefix, 'bin', name)].find((it) => spawnSync(it, ['--version']).status === 0);
  if (!find())
    spawnSync('micromamba', ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', name]);
  return find() ?? assert.fail(`${name} is not on PATH, and micromamba could not install it. Install one of the two.`);
}
