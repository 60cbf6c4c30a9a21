import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { CLI, Scratch } from '../support/workspace';

describe('standard output that cannot be written', () => {
  async function run(open: (scratch: Scratch) => number | 'pipe', ...args: string[]) {
    const scratch = new Scratch({ 'CLAUDE.md': 'Be brief.\n', 'out.txt': '' });
    const stdout = open(scratch);
    const options = { cwd: scratch.dir, env: scratch.host.env };
    const child = spawn(process.execPath, [CLI, ...args], { ...options, stdio: ['ignore', stdout, 'pipe'] });
    if (stdout === 'pipe') child.stdout!.destroy();
    else fs.closeSync(stdout);
    const [stderr, [status]] = await Promise.all([child.stderr!.toArray(), once(child, 'close')]);
    return { status, stderr: stderr.join('') };
  }

  for (const args of [['report'], ['lint', '--json'], ['--help']])
    it(`gives one line and exits 2: ${args.join(' ')}`, async () => {
      const { status, stderr } = await run((scratch) => fs.openSync(scratch.path('out.txt'), 'r'), ...args);
      assert.match(stderr, /^context-rent: standard output cannot be written: .+\n$/);
      assert.equal(status, 2);
    });

  it('is quiet when the reader has gone', async () => {
    assert.deepEqual(await run(() => 'pipe', 'report'), { status: 0, stderr: '' });
  });
});
