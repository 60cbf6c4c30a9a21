// Usage: node test/run.mjs STEP[,STEP...] [mocha arguments]. Steps: unit, host, ui, install, windows, lint, typecheck.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildIfStale, runsBuild } from './building.mjs';

const [names, ...mochaArguments] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'context-rent-test-'));
const countsFile = path.join(scratch, 'counts.json');
const vsix = path.join(scratch, 'context-rent.vsix');
const cwd = path.dirname(import.meta.dirname);
const env = { ...process.env, CONTEXT_RENT_TEST_COUNTS: countsFile, CONTEXT_RENT_VSIX: vsix };

const run = (...args) => spawnSync(process.execPath, args, { cwd, env, stdio: 'inherit' }).status === 0;
const runTypeScript = (...args) => run('--import', 'tsx', ...args);
const check = (succeeded) => ({ passed: Number(succeeded), failed: Number(!succeeded), skipped: 0 });
const namedFiles = mochaArguments.filter((argument) => argument.endsWith('.ts'));
let built;
const build = () => (built ??= buildIfStale(() => run('esbuild.mjs')));
const buildForUnit = () => (namedFiles.length > 0 && !namedFiles.some((file) => runsBuild(file))) || build();

function mocha(...pattern) {
  const files = namedFiles.length > 0 ? [] : pattern;
  return run('node_modules/mocha/bin/mocha.js', '--reporter', './test/reporter.mjs', ...files, ...mochaArguments);
}

/** A suite that could not start, broke off or ran nothing counts as a failure. */
function suite(succeeded) {
  const {
    passes = 0,
    failures = 0,
    pending = 0,
  } = fs.existsSync(countsFile) ? JSON.parse(fs.readFileSync(countsFile, 'utf8')) : {};
  fs.rmSync(countsFile, { force: true });
  return { passed: passes, failed: failures || Number(!succeeded || passes === 0), skipped: pending };
}

const STEPS = {
  unit: () => suite(buildForUnit() && mocha('test/**/*.test.ts', '--ignore', 'test/{editor,install,windows}/**')),
  host: () => suite(build() && runTypeScript('test/editor/harness/hostSuite.ts', ...mochaArguments)),
  ui: () =>
    suite(
      build() &&
        runTypeScript('test/editor/harness/provide.ts') &&
        run('scripts/package.mjs', vsix) &&
        mocha('test/editor/ui/*.test.ts'),
    ),
  install: () => suite(mocha('test/install/*.test.ts')),
  windows: () => suite(build() && runTypeScript('test/windows/harness/main.ts', ...mochaArguments)),
  lint: () => check(run('node_modules/eslint/bin/eslint.js', '.')),
  typecheck: () => check(run('node_modules/typescript/bin/tsc')),
};

try {
  const results = names.split(',').map((name) => {
    console.log(`\n== ${name} ==`);
    return { name, ...STEPS[name]() };
  });
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  const failing = results.filter(({ failed }) => failed > 0).map(({ name }) => name);
  console.log(failing.length > 0 ? `\nFailures in: ${failing.join(', ')}` : '');
  console.log(`${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`);
  process.exitCode = failing.length > 0 ? 1 : 0;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
