import assert from 'node:assert/strict';
import { Scratch, skill } from '../support/workspace';
import { proseOf, unlistedSkills } from './slimming';

describe('checking the plan of a folder', () => {
  it('copies what the client reads, and nothing that starts a program', async () => {
    const { dir } = new Scratch({
      'CLAUDE.md': '@docs/style.md @.mcp.json\n',
      'docs/style.md': 'Use tabs.\n',
      'README.md': 'A shop.\n',
      '.mcp.json': { mcpServers: { shop: { command: 'shop' } } },
      '.claude/settings.json': { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'true' }] }] } },
      '.claude/skills/ship/SKILL.md': skill('ship', 'Ships an order.'),
      '.claude/agents/clerk.md': skill('clerk', 'Files an order.', 'mcpServers: [shop]\n'),
    });
    const { files = {} } = await proseOf(dir, 'claude-code', 'claude-opus-4-5');
    assert.deepEqual(Object.keys(files).sort(), ['.claude/skills/ship/SKILL.md', 'CLAUDE.md', 'docs/style.md']);
  });

  it('names the skills that are listed without their trigger', () => {
    const skills = ['ship', 'pack', 'bill'].map((name) => ({ path: name, after: skill(name, `Use to ${name} & go.`) }));
    const texts = ['- ship: Use to ship & go.\n- pack', '<name>bill</name><description>Use to bill &amp; go.'];
    assert.deepEqual(unlistedSkills(skills, { texts, tools: [] }), ['pack']);
  });
});
