// Runs the Windows tests in Node's Windows build: natively on Windows, and elsewhere under Wine.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { messageOf } from '../../../src/base/errors';
import { inWine, runInWine } from './wine';

const ROOT = path.resolve(import.meta.dirname, '../../..');
const TESTS = ['test/windows/*.test.ts', 'test/files/files.test.ts', 'test/files/watcher.test.ts'];
/** Wine makes no symbolic links, and Windows lets only some users make them. */
const WITHOUT_LINKS = ['--grep', '\\blinks?\\b', '--invert'];

const isNative = process.platform === 'win32';
const named = (...parts: string[]): string => (isNative ? path.join(...parts) : inWine(path.join(...parts)));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'context-rent-windows-'));
try {
  // The tests are bundled, since tsx needs a native program of the platform on which it was installed.
  await build({
    absWorkingDir: ROOT,
    entryPoints: TESTS,
    outdir: path.join(scratch, 'tests'),
    entryNames: '[name]',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    logOverride: { 'empty-import-meta': 'silent' },
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  });
  const args = [
    named(ROOT, 'node_modules/mocha/bin/mocha.js'),
    ...['--no-config', '--exit', '--timeout', '120000', '--reporter', './test/reporter.mjs', ...WITHOUT_LINKS],
    ...fs.readdirSync(path.join(scratch, 'tests')).map((name) => named(scratch, 'tests', name)),
    ...process.argv.slice(2),
  ];
  const variables = {
    CONTEXT_RENT_TEST_COUNTS: named(process.env.CONTEXT_RENT_TEST_COUNTS ?? path.join(scratch, 'counts.json')),
  };
  const succeeded = isNative
    ? spawnSync(process.execPath, args, { env: { ...process.env, ...variables }, stdio: 'inherit' }).status === 0
    : await runInWine(args, variables, scratch);
  process.exitCode = succeeded ? 0 : 1;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
