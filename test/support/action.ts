import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { ROOT, Scratch } from './workspace';

export const readYaml = (name: string) => parse(fs.readFileSync(path.join(ROOT, name), 'utf8'));
export const headOf = (scratch: Scratch) => scratch.git('rev-parse', 'HEAD').trim();
export const TOKEN = 'job-token';

/** Runs a step's script as GitHub's runner does. */
export async function bash(script: string, cwd: string, env: NodeJS.ProcessEnv) {
  const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], { cwd, env });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (log += text));
  const [status] = await once(child, 'close');
  return { status, log };
}

/** One commit without its history or any branch, as actions/checkout leaves it. */
export function shallowClone(origin: Scratch, commit = headOf(origin)): Scratch {
  const clone = new Scratch();
  clone.git('init');
  clone.git('remote', 'add', 'origin', pathToFileURL(origin.dir).href);
  clone.git('fetch', '--depth=1', 'origin', commit);
  clone.git('checkout', '--detach', commit);
  return clone;
}

/** Runs the shell steps of action.yml. The steps that use another Action need GitHub. */
export async function runAction(clone: Scratch, event: object, given: Record<string, string> = {}, from = ROOT) {
  const { inputs, runs } = readYaml('action.yml');
  const defaults = Object.fromEntries(Object.keys(inputs).map((name) => [name, inputs[name].default]));
  const expressions: Record<string, string> = {
    '${{ toJSON(inputs) }}': JSON.stringify({ ...defaults, ...given }),
    '${{ github.token }}': TOKEN,
  };
  const runner = new Scratch({ event, summary: '', output: '' });
  const variables = {
    ...clone.host.env,
    GITHUB_ACTION_PATH: from,
    GITHUB_WORKSPACE: clone.dir,
    GITHUB_EVENT_PATH: runner.path('event'),
    GITHUB_STEP_SUMMARY: runner.path('summary'),
    GITHUB_OUTPUT: runner.path('output'),
    RUNNER_TEMP: runner.dir,
  };
  let result = { status: 0, log: '' };
  for (const { run, env = {} } of runs.steps) {
    const own = Object.fromEntries(Object.keys(env).map((name) => [name, expressions[env[name]]]));
    if (run && result.status === 0) result = await bash(run, clone.dir, { ...variables, ...own });
  }
  const lines = runner.read('output').split('\n');
  return { ...result, summary: runner.read('summary'), outputs: Object.fromEntries(lines.map((it) => it.split('='))) };
}
