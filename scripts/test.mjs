// Usage: node scripts/test.mjs STEP[,STEP...] [mocha arguments]. Steps: unit, host, ui, install, lint, typecheck.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runNode } from './run.mjs';

const [names, ...mochaArguments] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'context-rent-test-'));
const countsFile = path.join(scratch, 'counts.json');
const vsix = path.join(scratch, 'context-rent.vsix');
const env = { CONTEXT_RENT_TEST_COUNTS: countsFile, CONTEXT_RENT_VSIX: vsix };

const run = (...args) => runNode(args, env);
const runTypeScript = (...args) => run('--import', 'tsx', ...args);
const check = (succeeded) => ({ passed: Number(succeeded), failed: Number(!succeeded) });
let built;
const build = () => (built ??= run('esbuild.mjs'));

function mocha(folder) {
  const files = mochaArguments.some((argument) => argument.endsWith('.ts')) ? [] : [`test/${folder}/**/*.test.ts`];
  return run('node_modules/mocha/bin/mocha.js', '--reporter', './scripts/reporter.mjs', ...files, ...mochaArguments);
}

/** A suite that could not start, broke off or ran nothing counts as a failure. */
function suite(succeeded) {
  const { passes = 0, failures = 0 } = fs.existsSync(countsFile) ? JSON.parse(fs.readFileSync(countsFile, 'utf8')) : {};
  fs.rmSync(countsFile, { force: true });
  return { passed: passes, failed: failures || Number(!succeeded || passes === 0) };
}

const STEPS = {
  unit: () => suite(build() && mocha('unit')),
  host: () => suite(build() && runTypeScript('scripts/editor/hostSuite.ts', ...mochaArguments)),
  ui: () => suite(runTypeScript('scripts/editor/provide.ts') && run('scripts/package.mjs', vsix) && mocha('ui')),
  install: () => suite(mocha('install')),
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
  console.log(`${total('passed')} passed, ${total('failed')} failed`);
  process.exitCode = failing.length > 0 ? 1 : 0;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
