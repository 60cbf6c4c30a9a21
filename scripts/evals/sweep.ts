// Runs real promptfoo on the sweep of examples/, before and after the plan, against a stand-in on loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { sweepOfOutput } from '../../src/features/evals/sweep/output';
import type { Sweep, SweepPair } from '../../src/features/evals/sweep/results';
import { STYLE } from '../../src/views/page/style';
import { sweepSection } from '../../src/views/page/evidence';
import { runSweepLikePromptfoo, startForgetfulModel } from '../../test/support/sweepResults';
import { EXAMPLE_MOVES, Scratch } from '../../test/support/workspace';
import { isIsolated, rerunIsolated, SYSTEM_PATH } from '../../test/conformance/isolation';

const { values: options } = parseArgs({
  options: {
    node: { type: 'string', default: process.execPath },
    promptfoo: { type: 'string', default: path.join(os.homedir(), '.cache/context-rent-dev/promptfoo') },
    out: { type: 'string', default: path.join(os.tmpdir(), 'sweep.html') },
  },
});
if (!isIsolated()) process.exit(rerunIsolated(process.argv.slice(2)));

const REFUSED = 'Refuse this.';
const model = await startForgetfulModel((body) => JSON.stringify(body).includes(REFUSED));

async function cli(scratch: Scratch, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await scratch.cli(...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function sweep(scratch: Scratch, ...args: string[]): Promise<Sweep> {
  scratch.env = { ANTHROPIC_BASE_URL: model.url };
  await cli(scratch, 'sweep', '--task', 'task.yaml', '--out', 'out', ...args);
  const results = scratch.path('out/results.json');
  fs.rmSync(results, { force: true });
  model.requests.length = 0;
  const command = ['eval', '--config', 'out/promptfooconfig.json', '--output', results, '--no-share', '--no-table'];
  const child = spawn(options.node, [path.join(options.promptfoo, 'node_modules/.bin/promptfoo'), ...command], {
    cwd: scratch.dir,
    stdio: ['ignore', 'ignore', 'inherit'],
    env: {
      ...{ PATH: SYSTEM_PATH, HOME: scratch.home, ANTHROPIC_API_KEY: 'dummy', OPENAI_API_KEY: 'dummy' },
      ...{ PROMPTFOO_DISABLE_TELEMETRY: '1', PROMPTFOO_DISABLE_UPDATE: '1' },
    },
  });
  const [status] = (await once(child, 'close')) as [number];
  assert.ok([0, 100].includes(status), `promptfoo ended with ${status}`);
  await cli(scratch, 'sweep', '--results', results);
  const real = sweepOfOutput(results);
  console.log(`promptfoo sent ${model.requests.length} requests and wrote ${fs.statSync(results).size} bytes`);
  const sent = takeRequests();
  const imitated = sweepOfOutput(await runSweepLikePromptfoo(scratch.path('out'), model.url));
  assert.ok(takeRequests() === sent, 'promptfoo did not send each prompt once, as it was written');
  assert.deepEqual(real.points, imitated.points);
  assert.ok(real.local);
  return real;
}

function takeRequests(): string {
  const bodies = model.requests.splice(0).map(({ body }) => body as Record<string, unknown>);
  return bodies
    .map(({ system, tools, messages }) => JSON.stringify([system, tools, messages]))
    .sort()
    .join('\n');
}

async function drawExamples(): Promise<void> {
  const scratch = Scratch.ofExamples();
  const lengths = ['--lengths', '0,8000,16000,32000,48000'];
  await sweep(scratch, ...lengths);
  await cli(scratch, 'plan', '--apply', 'all', ...EXAMPLE_MOVES);
  await sweep(scratch, ...lengths);
  console.log(await cli(scratch, 'sweep', '--compare'));
  const section = sweepSection(JSON.parse(await cli(scratch, 'sweep', '--compare', '--json')) as SweepPair);
  assert.ok(section);
  const page = `<main><section><h2>${section.title}</h2>${section.body.markup}</section></main>`;
  fs.writeFileSync(options.out, `<!doctype html><meta charset="utf-8"><style>${STYLE}</style>${page}`);
  console.log(`Wrote ${options.out}. The figures are a stand-in's, and say nothing about any model.`);
}

async function keepsText(...args: string[]): Promise<void> {
  const text = 'file://note.txt {{ 6 * 7 }} {{ env.HOME }} {% if %} {# #}';
  const inputSchema = { type: 'object', properties: { a: { $ref: '#/$defs/a' } }, $defs: { a: { type: 'string' } } };
  const scratch = new Scratch({
    'context-rent.yaml': {
      version: 1,
      client: 'a',
      agents: { a: { model: 'claude-opus-4-5', system: ['a.md'], tools: ['t.json'] } },
    },
    'a.md': text,
    't.json': { tools: [{ name: 'look', description: 'file://note.txt', inputSchema }] },
    'task.yaml': { version: 1, questions: [text, REFUSED].map((question) => ({ question, expected: text })) },
  });
  const { points } = await sweep(scratch, '--lengths', '0', ...args);
  assert.deepEqual(points, [{ length: 0, passed: 1, total: 1, errors: 1 }]);
  console.log('Templates and file addresses stayed text, and the refused request is an error.');
}

try {
  await drawExamples();
  await keepsText();
  await keepsText('--openai-url', `${model.url}/v1`);
} finally {
  model.close();
}
