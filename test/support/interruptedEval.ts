import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { nearestTool, queryOf, startStandInModel } from './standInModel';
import { CLI, Scratch } from './workspace';

export interface OwnCase {
  query: string;
  expected: string;
  tools: { name: string; description?: string }[];
}

/** Runs the built CLI under 429s, interrupts it halfway and resumes. Throws unless each case is answered and scored once. */
export async function interruptedEval(cases: OwnCase[]) {
  const scratch = new Scratch({ 'cases.json': cases });
  const args = ['eval', '--cases', 'cases.json', '--json'];
  const running: { child?: ChildProcess } = {};
  const model = await startStandInModel({
    fault: (_, count) => {
      if (count === Math.ceil(cases.length / 2)) running.child?.kill('SIGINT');
      if (count % 5 !== 0) return undefined;
      return { status: 429, headers: { 'retry-after': '0.02' }, body: { error: { message: 'Slow down.' } } };
    },
  });
  try {
    scratch.env = model.env;
    running.child = spawn(process.execPath, [CLI, ...args], {
      cwd: scratch.dir,
      env: scratch.host.env,
      stdio: 'ignore',
    });
    assert.deepEqual(await once(running.child, 'close'), [130, null]);
    const beforeInterruption = model.answered.length;
    assert.ok(beforeInterruption > 0 && beforeInterruption < cases.length);
    assert.ok(!scratch.exists('.context-rent'), 'half a run is not evidence');

    const { status, stderr, json } = await scratch.cli(...args);
    assert.equal(status, 0, stderr);
    assert.ok(stderr.includes(`expected cost: ${cases.length - beforeInterruption} request`), stderr);
    assert.deepEqual(model.answered.map(queryOf).sort(), cases.map(({ query }) => query).sort());
    const direct = cases.map(({ query, expected, tools }) => {
      const chosen = nearestTool(query, tools)?.name ?? null;
      return { query, expected, chosen, correct: chosen === expected };
    });
    assert.deepEqual(json.cases, direct);
    assert.equal(json.accuracy, direct.filter(({ correct }) => correct).length / cases.length);
    const refused = model.requests.length - model.answered.length;
    return { scored: json.scored as number, answered: model.answered.length, beforeInterruption, refused };
  } finally {
    model.close();
  }
}
