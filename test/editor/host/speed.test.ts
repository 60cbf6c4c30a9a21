import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { prose, skill } from '../../support/workspace';
import { folder, internals, remove, total, until, write } from './support';

function git(...args: string[]): void {
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: folder });
}

/** Waits until the count of refreshes stands still, and gives it. */
async function settledRefreshes(): Promise<number> {
  const { budget } = await internals();
  for (let seen = -1; ; await sleep(2_500)) {
    if (seen === budget.refreshes) return seen;
    seen = budget.refreshes;
  }
}

describe('refreshing', () => {
  afterEach(async () => {
    remove('.claude', '.git');
    await (await internals()).budget.refresh();
  });

  it('happens once for a branch switch that touches 500 files', async () => {
    const commitSkills = (description: string) => {
      for (let index = 0; index < 500; index++)
        write(`.claude/skills/s${index}/SKILL.md`, skill(`s${index}`, `${description}${index}`));
      git('add', '.claude');
      git('commit', '-qm', 'Change');
    };
    git('init', '-qb', 'short');
    commitSkills('Topic');
    git('checkout', '-qb', 'long');
    commitSkills('A much longer matter');
    await (await internals()).budget.refresh();
    const before = await settledRefreshes();
    const longTotal = await total();
    git('checkout', '-q', 'short');
    await until('the other total', async () => (await total()) !== longTotal);
    assert.equal((await settledRefreshes()) - before, 1);
  });

  it('never replaces a result with an older one', async () => {
    const { budget } = await internals();
    await budget.refresh();
    const shown: number[] = [await total()];
    const listener = budget.onDidChange(({ snapshot }) => shown.push(snapshot!.summary.total));
    const pending: Promise<void>[] = [];
    // Each step adds a file, so a lower total can only be an older one.
    for (let step = 0; step < 40; step++) {
      write(`.claude/rules/rule${step}.md`, prose(3));
      pending.push(budget.refresh());
      await (step % 10 === 0 ? pending.at(-1) : sleep(step % 3));
    }
    await Promise.all(pending);
    const last = await total();
    await budget.refresh();
    listener.dispose();
    assert.ok(new Set(shown).size > 4);
    assert.deepEqual(
      shown,
      shown.toSorted((a, b) => a - b),
    );
    assert.equal(await total(), last);
  });
});
