import assert from 'node:assert/strict';
import { fillerOf } from '../../../src/features/evals/sweep/filler';
import { pairOfSweeps, sweepDifference, type Sweep } from '../../../src/features/evals/sweep/results';
import { readTask } from '../../../src/features/evals/sweep/task';
import { sweepOfOutput } from '../../../src/features/evals/sweep/output';
import { sweepSection } from '../../../src/views/page/evidence';
import { runSweepLikePromptfoo, startForgetfulModel } from '../../support/sweepResults';
import { Scratch } from '../../support/workspace';

const points = [{ length: 0, passed: 1, total: 2, errors: 0 }];
const stored: Sweep = {
  version: 1,
  date: '2026-01-01',
  state: 'a',
  task: 't',
  seed: 1,
  lengths: [0],
  model: 'm',
  local: false,
  points,
};

describe('sweep', function () {
  this.timeout(60_000);
  let model: Awaited<ReturnType<typeof startForgetfulModel>>;
  before(async () => (model = await startForgetfulModel((body) => JSON.stringify(body).includes('Refuse'))));
  after(() => model.close());

  const project = () =>
    new Scratch({
      'context-rent.yaml': 'version: 1\nclient: a\nagents:\n  a: { model: claude-opus-4-5, system: [a.md] }\n',
      'a.md': 'The door is {{ green }}.',
      'task.yaml': {
        version: 1,
        questions: [
          { question: 'Which door?', expected: '{{ green }}' },
          { question: 'Which door?', expected: ['door', 42] },
          { question: 'Refuse', expected: 'door' },
        ],
      },
    });
  async function sweep(scratch: Scratch, ...args: string[]) {
    await scratch.cli('sweep', '--task', 'task.yaml', '--out', 'out', '--lengths', '500,0', ...args);
    return scratch.cli('sweep', '--json', '--results', await runSweepLikePromptfoo(scratch.path('out'), model.url));
  }

  it('gives the same filler for a seed, as long as fits', () => {
    const counter = { text: (text: string) => text.split(/\s+/).filter(Boolean).length };
    const text = fillerOf(3, 1000, counter);
    assert.ok(counter.text(text) <= 1000 && counter.text(text) > 975);
    assert.ok(fillerOf(3, 2000, counter).startsWith(text));
    assert.notEqual(fillerOf(4, 1000, counter), text);
    assert.equal(fillerOf(3, 0, counter), '');
  });

  it('refuses a question that nothing checks', () => {
    const scratch = new Scratch({ 'task.yaml': 'version: 1\nquestions:\n  - question: Why?\n' });
    assert.throws(() => readTask(scratch.path('task.yaml')), /task\.yaml.*needs "expected" or "assert"/);
  });

  it('counts failed and missing requests as errors, and refuses another model', async () => {
    const scratch = project();
    const { json } = await sweep(scratch);
    assert.deepEqual(
      json.points,
      [0, 500].map((length) => ({ length, passed: 1, total: 2, errors: 1 })),
    );
    assert.equal(json.local, true);
    assert.doesNotMatch(scratch.read(json.path), /door|127\.0/);
    assert.doesNotMatch(scratch.read('out/promptfooconfig.json'), /\{\{ green/);

    const output = JSON.parse(scratch.read('out/results.json'));
    output.results.results.shift();
    const read = () => sweepOfOutput(scratch.write({ 'r.json': output }).path('r.json'));
    assert.deepEqual(read().points[0], { length: 0, passed: 0, total: 1, errors: 2 });
    output.results.results[0].provider.id = 'echo';
    assert.throws(read, /answered by echo/);
  });

  it('compares two states only under the same conditions', async () => {
    const scratch = project();
    await sweep(scratch);
    await sweep(scratch.write({ 'a.md': 'No door.' }), '--seed', '2');
    const refused = await scratch.cli('sweep', '--compare');
    assert.equal(refused.status, 2);
    assert.match(refused.stderr, /the seed differs \(1 before, 2 after\)/);
    await sweep(scratch);
    assert.match((await scratch.cli('sweep', '--compare')).stdout, /500 +1 of 2.* 0 of 2[^]*a model on this machine/);
  });

  for (const change of [{ task: 'u' }, { seed: 2 }, { lengths: [0, 9] }, { model: 'n' }]) {
    const [name] = Object.keys(change);
    it(`names a change of ${name}, and draws nothing`, () => {
      const after = { ...stored, ...change };
      assert.match(sweepDifference(stored, after)!, new RegExp(`^the ${name} differ[^;]*$`));
      assert.doesNotMatch(sweepSection({ before: stored, after })!.body.markup, /<svg/);
    });
  }

  it('overlays the newest sweep and one that compares with it', () => {
    const after = { ...stored, state: 'b' };
    const sweeps = pairOfSweeps([after, { ...stored, seed: 9 }, stored], 'b');
    assert.deepEqual(sweeps, { before: stored, after });
    assert.equal(sweepSection(sweeps)!.body.markup.match(/<polyline/g)!.length, 2);
    assert.equal(sweepSection({}), undefined);
  });
});
