// The main step of action.yml: runs the built command line, and writes the job's summary.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../run.mjs';
import { Checkout } from './base.mjs';

const { INPUTS, GITHUB_WORKSPACE, GITHUB_EVENT_PATH, GITHUB_STEP_SUMMARY, GITHUB_OUTPUT, RUNNER_TEMP } = process.env;
const inputs = JSON.parse(INPUTS);
const folder = path.resolve(GITHUB_WORKSPACE, inputs.directory);
const checkout = new Checkout(folder);
// An empty home keeps a runner's own agent files out of the figures.
const home = fs.mkdtempSync(path.join(RUNNER_TEMP, 'context-rent-'));
const failures = [];

const option = (name, value) => (value ? [`--${name}=${value}`] : []);
const asCode = (text) => text.trimEnd().replace(/^/gm, '    ');
const summarise = (...blocks) => fs.appendFileSync(GITHUB_STEP_SUMMARY, `${blocks.join('\n\n')}\n\n`);

function isOn(name) {
  if (!/^(true|false|)$/i.test(inputs[name])) throw new Error(`The input ${name} must be true or false.`);
  return /true/i.test(inputs[name]);
}

/** Throws unless the command reached a verdict. */
function run(...args) {
  const all = [path.join(root, 'dist/cli.js'), ...args, `--home=${home}`, ...option('client', inputs.client)];
  const { status, stdout, stderr, error } = spawnSync(process.execPath, all, { encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0 && (status !== 1 || !stdout)) throw new Error(`${args[0]}: ${error?.message ?? stderr.trim()}`);
  console.log(stderr + stdout);
  return { passed: status === 0, text: stdout };
}

/** A part that breaks fails the job, and the other parts still run. */
function attempt(part) {
  try {
    return part();
  } catch ({ message }) {
    failures.push(message);
    summarise('**This failed the job:**', asCode(message));
  }
}

function findBase() {
  const head = checkout.commit('HEAD');
  if (!head) throw new Error(`${folder} has no commit. Run actions/checkout first. ${checkout.complaint}`);
  if (inputs.base) return checkout.obtain(inputs.base);
  const base = checkout.baseOf(JSON.parse(fs.readFileSync(GITHUB_EVENT_PATH, 'utf8')));
  return base === head ? undefined : base;
}

function check(base) {
  const { passed, text } = run('check', folder, ...option('base', base));
  summarise(`## Context Rent: the check ${passed ? 'passed' : 'failed'}`, asCode(text));
  if (!passed) failures.push(text.slice(text.search(/^Failed: /m)).trim());
}

function audit(base, mustPass) {
  const reasons = option('reasons', inputs.reasons && path.resolve(GITHUB_WORKSPACE, inputs.reasons));
  const { passed, text } = run('audit', folder, `--base=${base}`, '--markdown', ...reasons);
  summarise(text);
  if (passed) return;
  if (mustPass) failures.push("The audit failed. The job's summary says why.");
  else summarise('The audit is for the reviewer, and does not fail this job.');
}

function writeSarif() {
  const file = path.join(home, 'findings.sarif');
  run('lint', folder, `--sarif=${file}`);
  fs.appendFileSync(GITHUB_OUTPUT, `sarif=${file}\nroot=${checkout.git(['rev-parse', '--show-toplevel'])}\n`);
}

// The runner would take a line of the repository's text that starts with "::" for a command.
const resume = randomUUID();
console.log(`::stop-commands::${resume}`);
attempt(() => {
  const [vocabulary, failOnAudit, sarif] = ['vocabulary', 'fail-on-audit', 'sarif'].map(isOn);
  if (vocabulary) attempt(() => run('vocabulary'));
  const commit = attempt(findBase);
  const base = commit && checkout.git(['rev-parse', '--short', commit]);
  attempt(() => check(base));
  if (base) {
    attempt(() => summarise(run('diff', base, folder, '--markdown').text));
    attempt(() => audit(base, failOnAudit));
  } else {
    attempt(() => summarise('There is no earlier commit to compare with.', asCode(run('report', folder).text)));
  }
  if (sarif) attempt(writeSarif);
});
console.log(`::${resume}::`);
for (const failure of failures) console.log(`::error::${failure.replace(/[%\r\n]/g, encodeURIComponent)}`);
process.exitCode = failures.length > 0 ? 1 : 0;
