// Runs test/editor/host in a real extension host. Takes test files, --grep PATTERN and --bail.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { messageOf } from '../../../src/base/errors';
import { DESKTOP_ISOLATION } from './desktop';
import { provideEditor } from './install';
import { createProfile, type Profile } from './profile';

const root = path.resolve(import.meta.dirname, '../../..');

async function bundle(files: readonly string[], outdir: string): Promise<void> {
  await build({
    absWorkingDir: root,
    entryPoints: ['test/editor/host/index.ts', ...(files.length > 0 ? files : ['test/editor/host/*.test.ts'])],
    entryNames: '[name]',
    outdir,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['vscode', 'mocha'],
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    // Right for every folder directly below test/editor/.
    define: { 'import.meta.dirname': JSON.stringify(path.join(root, 'test/editor/host')) },
  });
}

async function runSuite(profile: Profile, suite: string): Promise<void> {
  const editor = await provideEditor();
  const workspace = path.join(profile.folder, 'workspace');
  fs.cpSync(path.join(root, 'test/editor/host/workspace'), workspace, { recursive: true });
  const isDesktop = editor.kind === 'desktop';
  const editorArgs = isDesktop ? DESKTOP_ISOLATION : [`--code-server=${JSON.stringify({ editor, profile })}`];
  // The library adds our own environment to the one it is given, so each variable is unset by name.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    vscodeExecutablePath: isDesktop ? editor.executable : path.join(import.meta.dirname, 'executable.mjs'),
    extensionDevelopmentPath: root,
    extensionTestsPath: suite,
    extensionTestsEnv: { ...unset, ...profile.env },
    launchArgs: [workspace, ...profile.args, ...editorArgs],
  });
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { grep: { type: 'string', short: 'g' }, bail: { type: 'boolean', short: 'b' } },
});
// Below the root, so that the bundles find mocha.
fs.mkdirSync(path.join(root, '.cache'), { recursive: true });
const bundles = fs.mkdtempSync(path.join(root, '.cache', 'host-'));
const counts = process.env.CONTEXT_RENT_TEST_COUNTS ?? path.join(bundles, 'counts.json');
const profile = createProfile({
  env: { CONTEXT_RENT_TEST_COUNTS: counts, CONTEXT_RENT_MOCHA: JSON.stringify(values) },
});
try {
  await bundle(positionals, bundles);
  await runSuite(profile, path.join(bundles, 'index.cjs'));
  // The workbench reports success when the extension host dies part-way.
  if (!fs.existsSync(counts)) throw new Error('The extension host ended before the suite did.');
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  profile.remove();
  fs.rmSync(bundles, { recursive: true, force: true });
}
