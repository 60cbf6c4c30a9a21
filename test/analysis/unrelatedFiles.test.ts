import assert from 'node:assert/strict';
import { Session } from '../../src/analysis/session';
import { RecordingDisk } from '../../src/files/recording';
import { Scratch } from '../support/workspace';

describe('unrelated files', () => {
  for (const client of ['claude-code', 'opencode', 'codex', 'gemini', 'copilot', 'vscode-chat', 'cursor']) {
    it(`add no look at the disk for ${client}`, async () => {
      const scratch = Scratch.ofExamples().write({ '.git/HEAD': '' });
      const looksWith = async (from: number, to: number) => {
        for (let index = from; index < to; index++) scratch.write({ [`src/area${index % 250}/part${index}/a.ts`]: '' });
        const disk = new RecordingDisk();
        (await new Session(scratch.host, disk).analyse({ folder: scratch.dir, client })).findings();
        return disk.looks.length;
      };
      // Gemini CLI lists the first 200 entries of the tree, so the smaller one already has more.
      assert.equal(await looksWith(0, 250), await looksWith(250, 1_000));
    });
  }
});
