import assert from 'node:assert/strict';
import { analyse } from '../support/analyse';
import { Scratch, skill } from '../support/workspace';

describe('a finished analysis', () => {
  it('agrees with its own items when a source is too large to read', async () => {
    const report = await analyse({
      'context-rent.yaml': 'client: claude-code\nsources: [server.ts]\n',
      'server.ts': Buffer.alloc(33 * 2 ** 20, ' '),
    });
    assert.equal(report.complete, true);
    assert.deepEqual(
      report.items.filter(({ tokens }) => tokens === null),
      [],
    );
    assert.match(report.finding('not-checked').message, /^The tools in server\.ts are not checked: /);
    assert.ok(Object.isFrozen(report.analysis.items));
  });

  it('gives a finding the same id after its line has changed', async () => {
    const scratch = new Scratch({ '.claude/skills/a/SKILL.md': skill('a', 'Packs parcels. '.repeat(120)) });
    const before = (await analyse(scratch)).finding('cut-off');
    scratch.write({ '.claude/skills/a/SKILL.md': skill('a\nlicense: MIT', 'Packs parcels. '.repeat(150)) });
    const after = (await analyse(scratch)).finding('cut-off');

    assert.notEqual(after.source?.line, before.source?.line);
    assert.equal(after.id, before.id);
  });
});
