import assert from 'node:assert/strict';
import { blocksServer } from '../../src/clients/copilot/managed';
import { analyse } from '../support/analyse';
import { Scratch, skill, type Files } from '../support/workspace';

/** A scratch project's `../etc` stands for the machine's. */
const ETC = '../etc';

describe('what an agent takes from outside its usual files', () => {
  const cases: [client: string, row: string, files: Files, env?: Record<string, string>][] = [
    ['gemini', 'tools.sandbox', { [`${ETC}/gemini-cli/settings.json`]: { tools: { sandbox: 'docker' } } }],
    ['gemini', 'mcp.serverCommand', { '.gemini/settings.json': { mcp: { serverCommand: 'serve' } } }],
    [
      'gemini',
      'Remote settings of your organisation',
      { '~/.gemini/settings.json': { security: { auth: { selectedType: 'oauth-personal' } } } },
      { GOOGLE_CLOUD_PROJECT: 'shop' },
    ],
    ['opencode', 'skills.urls', { 'opencode.json': { skills: { urls: ['https://example.com/skills'] } } }],
    ['opencode', 'references', { 'opencode.json': { references: { docs: { path: '..', description: 'Docs.' } } } }],
    ['opencode', 'OPENCODE_EXPERIMENTAL_LSP_TOOL', {}, { OPENCODE_EXPERIMENTAL_LSP_TOOL: '1' }],
    [
      'opencode',
      'Remote config of your organisation',
      { '~/.local/share/opencode/auth.json': { 'https://example.com': { type: 'wellknown', token: 'hush' } } },
    ],
    ['copilot', 'policyHelper', { [`${ETC}/github-copilot/managed-settings.json`]: { policyHelper: { path: '/x' } } }],
    ['copilot', 'defaultMode', { '~/.copilot/settings.json': { defaultMode: 'plan' } }],
    ['copilot', 'sessionStart', { [`${ETC}/github-copilot/policy.d/a.json`]: { hooks: { sessionStart: [{}] } } }],
  ];
  for (const [client, row, files, env = {}] of cases)
    it(`gives ${client} an unmeasured row for ${row}`, async () => {
      const scratch = Object.assign(new Scratch(files), { env });
      const { items } = await analyse(scratch, { client });
      const unmeasured = items.filter(({ tokens }) => tokens === null);
      assert.deepEqual(
        unmeasured.map(({ name }) => name.replace(/ in .*/, '')),
        [row],
      );
      assert.doesNotMatch(JSON.stringify(items), /hush/);
    });

  for (const [client, file] of [
    ['gemini', 'gemini-cli/settings.json'],
    ['copilot', 'github-copilot/managed-settings.json'],
  ])
    it(`reports a broken managed file of ${client}, and offers no edit of it`, async () => {
      const report = await analyse({ [`${ETC}/${file}`]: '{ "a": 1, }' }, { client });
      assert.deepEqual(report.finding('broken-file').fixes, []);
    });

  it("takes Copilot's managed model only where the user names none", async () => {
    const managed = { [`${ETC}/github-copilot/managed-settings.json`]: { model: 'gpt-5.5' } };
    const own = { ...managed, '~/.copilot/settings.json': { model: 'gpt-5-mini' } };
    assert.match((await analyse(managed, { client: 'copilot' })).model, /gpt-5\.5/);
    assert.match((await analyse(own, { client: 'copilot' })).model, /gpt-5-mini/);
  });

  it("matches a remote server against Copilot's managed lists", () => {
    const blocks = (managed: Record<string, unknown>): boolean =>
      blocksServer(managed, 'shop', { transport: 'http', url: 'https://a.example.com/mcp', headers: {} });
    assert.equal(blocks({}), false);
    assert.equal(blocks({ allowedMcpServers: [] }), true);
    assert.equal(blocks({ allowedMcpServers: [{ serverUrl: 'https://*.example.com' }] }), false);
    assert.equal(blocks({ allowedMcpServers: [{ serverName: 'shop' }, { serverUrl: 'https://b.example.com' }] }), true);
    assert.equal(blocks({ deniedMcpServers: [{ serverUrl: 'https://a.example.com/other' }] }), false);
  });
});

describe("Cursor's instructions", () => {
  const cursor = (files: Files) => analyse(files, { client: 'cursor' });

  it('come from every folder above, each text once, without ignored files and hidden skills', async () => {
    const report = await cursor({
      '../AGENTS.md': 'Above.',
      '../.cursor/rules/all.mdc': '---\nalwaysApply: true\n---\nRule.',
      '../.cursorrules': 'Unread.',
      'AGENTS.md': 'Ignored.',
      '.cursorignore': 'AGENTS.md',
      'CLAUDE.md': 'Above.\n',
      'CLAUDE.local.md': 'Local.',
      '~/.codex/skills/.system/pack/SKILL.md': skill('pack', 'Packs.'),
    });
    assert.deepEqual(report.sent.split(/\n+/).filter(Boolean), ['Above.', 'Local.', 'Rule.']);
  });

  it('are cut at 100 KB between two characters, and rules are not', async () => {
    const text = `a${'é '.repeat(34_132)}bcé END`;
    const report = await cursor({ 'AGENTS.md': text, '.cursor/rules/a.mdc': `---\nalwaysApply: true\n---\n${text}` });
    assert.match(report.item('instruction:AGENTS.md').text ?? '', /bc$/);
    assert.match(report.item('rule:.cursor/rules/a.mdc').text ?? '', /END$/);
    assert.match(report.finding('cut-off').message, /AGENTS\.md in line 1/);
  });

  it("include an administrator's hooks as not measured", async () => {
    const report = await cursor({ [`${ETC}/cursor/hooks.json`]: { hooks: { sessionStart: [{ command: 'x' }] } } });
    assert.equal(report.item('hook:sessionStart').tokens, null);
  });
});
