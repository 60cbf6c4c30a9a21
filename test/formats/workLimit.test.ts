import assert from 'node:assert/strict';
import { LIMITS } from '../../src/base/limits';
import { spend, withinSteps, withinTime } from '../../src/base/timeLimit';

describe('limits on work', () => {
  it('allows each task the same steps', () => {
    const run = (steps: number) => withinSteps('', () => (spend(steps), 'done'));
    assert.deepEqual([run(LIMITS.sourceSteps + 1), run(LIMITS.sourceSteps)], [undefined, 'done']);
  });

  it('does not count the time in which a task is kept waiting', () => {
    const wait = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    assert.equal(withinTime(wait, 300), 'timed-out');
  });

  it('stops a pattern that runs away', () => {
    assert.equal(
      withinTime(() => /^(a+)+$/.test(`${'a'.repeat(60)}b`), 50),
      undefined,
    );
  });
});
