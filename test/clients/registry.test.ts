import assert from 'node:assert/strict';
import { isAgentFile } from '../../src/clients/registry';

describe('the files that people write for an agent', () => {
  const isOne = (name: string): boolean => isAgentFile(`/shop/${name}`);

  it('are known wherever they lie', () => {
    const names = `AGENTS.override.md api/CLAUDE.local.md GEMINI.md a/SKILL.md .mcp.json opencode.jsonc .cursorrules a.mdc
      .github/copilot-instructions.md a.instructions.md a.agent.md .claude/rules/a/b.md .opencode/agent/a.md
      .codex/config.toml .codex/agents/a.toml .gemini/settings.json .gemini/commands/a.toml .github/agents/a.md`;
    assert.deepEqual(
      names.split(/\s+/).filter((name) => !isOne(name)),
      [],
    );
  });

  it('do not include files with similar names', () => {
    const names = ['README.md', 'NOT-CLAUDE.md', 'config.toml', 'rules/a.md', '.github/ISSUE_TEMPLATE/bug.md'];
    assert.deepEqual(names.filter(isOne), []);
  });
});
