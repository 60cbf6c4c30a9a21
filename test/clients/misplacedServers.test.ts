import assert from 'node:assert/strict';
import { analyse } from '../support/analyse';
import type { Files } from '../support/workspace';

const entry = { command: 'node', args: ['server.js', '--token', 'hunter2'], env: { KEY: 'hunter2' } };
const under = (key: string, name = 'lending') => ({ [key]: { [name]: entry } });

async function messages(client: string, files: Files): Promise<string[]> {
  const found = (await analyse(files, { client })).findings.filter(({ rule }) => rule === 'misplaced-server');
  assert.doesNotMatch(JSON.stringify(found), /hunter2/);
  return found.map(({ message }) => message);
}

describe('Servers in the wrong place', () => {
  const cases: [string, string, Files[string], string][] = [
    ['claude-code', '.claude/settings.json', under('mcpServers'), 'to .mcp.json,'],
    ['claude-code', '.claude/.mcp.json', `\ufeff// Café\r\n${JSON.stringify(under('mcpServers'))}`, 'to .mcp.json,'],
    ['claude-code', '.claude/settings.local.json', under('mcpServers'), 'to ~/.claude.json,'],
    ['claude-code', '~/.claude/mcp.json', { lending: entry }, 'to ~/.claude.json,'],
    ['claude-code', '../etc/claude-code/managed-settings.json', under('mcpServers'), 'managed-mcp.json,'],
    ['claude-code', '.mcp.json', under('servers'), 'under "mcpServers" in .mcp.json'],
    ['codex', '~/.codex/config.toml', '[mcpServers.lending]\ncommand = "node"\n', 'under "mcp_servers"'],
    ['codex', '.codex/mcp.json', under('mcpServers'), 'to .codex/config.toml,'],
    ['gemini', '~/.gemini/mcp.json', under('mcpServers'), 'to ~/.gemini/settings.json,'],
    ['copilot', '~/.copilot/mcp.json', under('mcpServers'), 'to ~/.copilot/mcp-config.json,'],
    ['opencode', 'opencode.jsonc', under('mcpServers'), 'under "mcp" in opencode.jsonc'],
    ['cursor', '.cursor/mcp.json', under('servers'), 'under "mcpServers"'],
    ['vscode-chat', '.vscode/mcp.json', under('mcpServers'), 'under "servers"'],
  ];
  for (const [client, path, content, advice] of cases)
    it(`names the right place for ${path} of ${client}`, async () => {
      const found = await messages(client, { [path]: content });
      assert.equal(found.length, 1);
      assert.ok(found[0]?.includes('lending') && found[0].includes(advice), found[0]);
    });

  it("reports another agent's, once", async () => {
    assert.equal((await messages('codex', { '.claude/settings.json': under('mcpServers') })).length, 1);
    assert.equal((await messages('claude-code', { '.mcp.json': under('servers'), '.github/skills/a': '' })).length, 1);
  });

  it('is quiet about what loads, what another agent reads, and what is no server', async () => {
    const quiet: Files[] = [
      { '.mcp.json': under('mcpServers'), '.claude/mcp.json': under('mcpServers') },
      { '.vscode/mcp.json': under('servers'), '.cursor/mcp.json': under('mcpServers'), 'opencode.json': under('mcp') },
      { '.mcp.json': { lending: entry }, '.github/copilot-instructions.md': 'Be brief.' },
      { '.cursor/mcp.json': under('mcpServers'), '.claude/mcp.json': { link: '../.cursor/mcp.json' } },
      { '.claude/settings.json': { statusLine: { type: 'command', command: 'date' }, mcpServers: { a: 1 } } },
      { '.claude/mcp.json': '{"mcpServers": ' },
    ];
    for (const files of quiet) assert.deepEqual(await messages('claude-code', files), []);
  });

  it('passes over an empty .mcp.json, and reports one whose content is lost', async () => {
    const problems = async (text: string) => (await analyse({ '.mcp.json': text }, { client: 'claude-code' })).problems;
    assert.deepEqual(await problems(''), []);
    assert.deepEqual(await problems('{}'), []);
    assert.deepEqual(await problems('[{ "command": "shop" }]'), ['broken-file']);
  });
});
