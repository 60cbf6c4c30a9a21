import assert from 'node:assert/strict';
import { ageOf } from '../../src/views/figures';
import { Scratch, skill } from '../support/workspace';

describe('the report, to a newcomer', () => {
  it('says which entry is not read, where two files name the same server', async () => {
    const scratch = new Scratch({
      '.mcp.json': { mcpServers: { shop: { command: 'shop' } } },
      'opencode.json': { mcp: { shop: { type: 'local', command: ['shop'] } } },
    });
    const { stdout } = await scratch.cli('report', '--client', 'claude-code');
    assert.match(stdout, /shop +Claude Code does not read this entry in opencode\.json/);
  });

  it('has a row for what only another agent reads, and names the switch', async () => {
    const scratch = new Scratch({
      'CLAUDE.md': 'Be brief.',
      '.agents/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.'),
    });
    assert.match((await scratch.cli('report')).stdout, /pack +Claude Code does not read this[^]*Add --client codex/);
    const { json } = await scratch.cli('report', '--json');
    const { load, tokens } = json.items.find(({ name }: any) => name === 'pack');
    assert.deepEqual([load, tokens], ['never', 0]);
  });

  it('gives the age of a catalog', () => {
    assert.deepEqual(
      [0, 1.5, 40].map((days) => ageOf(new Date(Date.now() - days * 86_400_000).toISOString())),
      ['today', '1 day ago', '40 days ago'],
    );
  });
});
