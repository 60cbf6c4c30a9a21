import assert from 'node:assert/strict';
import { analyse } from '../support/analyse';
import { Scratch, skill, type Files } from '../support/workspace';

type Report = Awaited<ReturnType<typeof analyse>>;

const hooks = (...events: string[]) => ({
  hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: 'command', command: 'date' }] }]])),
});
const unseen = ({ items }: Report) =>
  items.filter(({ kind, tokens }) => tokens === null && ['hook', 'plugin'].includes(kind)).map(({ id }) => id);
const partsOf = ({ analysis }: Report, name: string) =>
  analysis.setup.items.filter(({ plugin }) => plugin === name).map(({ id }) => id);
const turnOff = (report: Report, name: string) =>
  report.apply(report.analysis.setup.levers.find(({ id }) => id === `plugin:${name}`)?.edits ?? assert.fail(name));
const below = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

const SERVERS = { mcpServers: { shop: { command: 'node' } } };
const PARTS = { 'skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'), 'hooks/hooks.json': hooks('SessionStart') };

describe('plugins', () => {
  const cases: Record<string, { name: string; files: Files }> = {
    codex: {
      name: 'kit@market',
      files: {
        '~/.codex/config.toml': '[plugins."kit@market"]\nenabled = true\n',
        ...below('~/.codex/plugins/cache/market/kit/local', { ...PARTS, '.codex-plugin/plugin.json': SERVERS }),
      },
    },
    copilot: {
      name: 'kit@market',
      files: {
        '~/.copilot/settings.json': { enabledPlugins: { 'kit@market': true } },
        '~/.copilot/config.json': { installedPlugins: [{ name: 'kit', marketplace: 'market', cache_path: '~/kit' }] },
        ...below('~/kit', { ...PARTS, 'plugin.json': SERVERS }),
      },
    },
    gemini: {
      name: 'kit',
      files: below('~/.gemini/extensions/kit', {
        ...PARTS,
        'gemini-extension.json': { name: 'kit', version: '1.0.0', ...SERVERS },
      }),
    },
  };
  for (const [client, { name, files }] of Object.entries(cases))
    it(`marks every part in ${client}, and turns all off with one switch`, async () => {
      const report = await analyse(files, { client });
      const kinds = partsOf(report, name).map((id) => id.split(':')[0]);
      assert.deepEqual(kinds.sort(), ['hook', 'server', 'skill']);
      const after = await turnOff(report, name);
      assert.deepEqual(partsOf(after, name), [`plugin:${name}`]);
      assert.equal(after.complete, true);
    });

  it('reports a broken manifest, and reads the rest', async () => {
    const files = {
      ...cases.codex?.files,
      '~/.codex/plugins/cache/market/kit/local/.codex-plugin/plugin.json': '{',
      'AGENTS.md': 'Round once.\n',
    };
    const report = await analyse(files, { client: 'codex' });
    assert.match(report.finding('broken-file').message, /plugin\.json/);
    assert.equal(report.item('plugin:kit@market').load, 'never');
    assert.match(report.sent, /Round once/);
  });
});

describe('what cannot be counted', () => {
  const cases: Record<string, [Files, string[]]> = {
    codex: [
      {
        '.codex/hooks.json': hooks('PostToolUse', 'SessionEnd'),
        '~/.codex/cache/codex_apps_tools/a.json': {},
        '~/.codex/plugins/cache/openai-curated-remote/mail/1.0.0/.codex-plugin/plugin.json': {},
      },
      ['hook:PostToolUse', 'plugin:ChatGPT apps', 'plugin:mail@openai-curated-remote'],
    ],
    copilot: [
      {
        '.claude/settings.json': hooks('UserPromptSubmit', 'SessionEnd'),
        '.github/extensions/ship/extension.mjs': '',
        '.github/lsp.json': { lspServers: { typescript: { command: 'tsserver' } } },
        '~/.copilot/config.json': { loggedInUsers: [{ login: 'someone' }] },
      },
      [
        'hook:UserPromptSubmit in .claude/settings.json',
        'plugin:.github/extensions/ship',
        'plugin:GitHub account',
        'plugin:Language server tool',
      ],
    ],
    gemini: [
      {
        '.gemini/settings.json': {
          hooks: { ...hooks('AfterTool', 'SessionEnd').hooks, BeforeAgent: [{ hooks: [{ name: 'muted' }] }] },
          hooksConfig: { disabled: ['muted'] },
          tools: { discoveryCommand: 'list-tools' },
        },
      },
      ['hook:AfterTool', 'plugin:Discovered tools'],
    ],
    opencode: [
      {
        'opencode.json': { plugin: ['notes', ['git+https://me:secret@example.com/kit.git', {}]] },
        '~/.config/opencode/opencode.json': { plugin: ['notes'] },
        '.opencode/plugins/guard.ts': '',
        '.opencode/tool/ship.js': '',
      },
      [
        'plugin:.opencode/plugins/guard.ts',
        'plugin:.opencode/tool/ship.js',
        'plugin:git+https://example.com/kit.git',
        'plugin:notes',
      ],
    ],
    cursor: [
      { '.cursor/hooks.json': hooks('sessionStart', 'afterFileEdit'), '~/.cursor/plugins/local/kit/README.md': '' },
      ['hook:sessionStart', 'plugin:kit'],
    ],
  };
  for (const [client, [files, expected]] of Object.entries(cases))
    it(`gets a row in ${client}`, async () => {
      const report = await analyse(files, { client });
      assert.deepEqual(unseen(report).sort(), expected);
      assert.equal(report.complete, false);
    });
});

describe('Codex in a linked worktree', () => {
  const worktree = () =>
    new Scratch({
      '.git': 'gitdir: ../main/.git/worktrees/feat\n',
      '../main/.git/worktrees/feat/commondir': '../..\n',
      '.codex/hooks.json': hooks('SessionStart'),
      '../main/.codex/hooks.json': hooks('UserPromptSubmit'),
      'AGENTS.md': 'Round once.\n',
    });

  it("has the main checkout's hooks", async () => {
    assert.deepEqual(unseen(await analyse(worktree(), { client: 'codex' })), ['hook:UserPromptSubmit']);
  });

  it("has the main checkout's trust", async () => {
    const scratch = worktree();
    scratch.write({
      '~/.codex/config.toml': `[projects.${JSON.stringify(scratch.path('../main'))}]\ntrust_level = "untrusted"\n`,
    });
    assert.equal((await analyse(scratch, { client: 'codex' })).item('instruction:AGENTS.md').load, 'never');
  });
});
