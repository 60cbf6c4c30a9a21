import assert from 'node:assert/strict';
import { Session } from '../../src/analysis/session';
import { Scratch } from '../support/workspace';

describe('unrelated files', () => {
  for (const client of ['claude-code', 'opencode', 'codex', 'gemini', 'copilot', 'vscode-chat', 'cursor']) {
    it(`add no look at the disk for ${client}`, async () => {
      const scratch = Scratch.ofExamples().write({ '.git/HEAD': '' });
      const looksWith = async (from: number, to: number) => {
        for (let index = from; index < to; index++) scratch.write({ [`src/area${index % 250}/part${index}/a.ts`]: '' });
        let looks = 0;
        (await new Session(scratch.host).analyse({ folder: scratch.dir, client }, () => looks++)).findings();
        assert.ok(looks > 0);
        return looks;
      };
      // Gemini CLI lists the first 200 entries of the tree, so the smaller one already has more.
      assert.equal(await looksWith(0, 250), await looksWith(250, 1_000));
    });
  }
});
