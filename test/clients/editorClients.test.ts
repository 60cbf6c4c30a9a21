import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { defaultProfileFolder } from '../../src/clients/vscode-chat/profile';
import { analyse } from '../support/analyse';
import { FIXTURE_SERVER, Scratch, skill, tool } from '../support/workspace';

const loads = (report: { items: readonly { name: string; load: string; kind: string }[] }, kind: string) =>
  Object.fromEntries(
    report.items.filter((item) => item.kind === kind).map(({ name, load }) => [name.split('/').at(-1), load]),
  );

describe('Copilot in VS Code, in the local harness', () => {
  const client = 'vscode-chat';
  const local = { client, clientVersion: '1.139' };

  it('reads names in any case, sends equal texts once, and only indexes a rule without a pattern', async () => {
    const report = await analyse(
      {
        'agents.md': 'Same.',
        'CLAUDE.md': 'Same.',
        '.github/instructions/all.instructions.md': '---\napplyTo: "**"\n---\nAll.',
        '.github/instructions/some.instructions.md': '---\napplyTo: src/**\n---\nSome.',
        '.github/instructions/none.instructions.md': 'None.',
      },
      { ...local },
    );
    assert.deepEqual(loads(report, 'instruction'), { 'agents.md': 'always', 'CLAUDE.md': 'never' });
    assert.deepEqual(loads(report, 'rule'), {
      'all.instructions.md': 'always',
      'none.instructions.md': 'on-demand',
      'some.instructions.md': 'conditional',
    });
    assert.deepEqual([report.evidence, report.complete, report.windowAssumed], ['documentation', false, true]);
  });

  it('takes comments in mcp.json, and measures a server once its input has a value', async () => {
    const servers = {
      notes: { command: process.execPath, args: [FIXTURE_SERVER, '${workspaceFolder}/${input:file}'] },
    };
    const scratch = new Scratch({
      '.vscode/mcp.json': `// Ours.\n${JSON.stringify({ servers })}`,
      'a.json': [tool('add')],
    });
    const waiting = await analyse(scratch, { measure: true });
    assert.deepEqual([waiting.client, waiting.item('server:notes').tokens, waiting.problems], [client, null, []]);
    assert.match(waiting.item('server:notes').reason!, /\$\{input:file\}/);
    await analyse(scratch, { ...local, measure: true, editor: { tools: [], inputs: { notes: { file: 'a.json' } } } });
    assert.equal((await analyse(scratch, local)).item('tool:notes/add').text, 'mcp_notes_add');
  });

  it("counts other extensions' tools", async () => {
    const editor = { inputs: {}, tools: [tool('weather_now'), tool('copilot_readFile')] };
    assert.deepEqual(loads(await analyse({}, { ...local, editor, model: 'gpt-4.1' }), 'tool'), {
      weather_now: 'always',
    });
  });

  it('reports an applyTo that is a list, and mends it', async () => {
    const path = '.github/instructions/list.instructions.md';
    const report = await analyse({ [path]: '---\napplyTo:\n  - "**/*.m"\n  - "**/*.mlx"\n---\nList.' }, { ...local });
    assert.deepEqual([report.item(`rule:${path}`).load, report.finding('rejected').source?.line], ['on-demand', 2]);
    const mended = await report.fix('rejected');
    assert.deepEqual([mended.item(`rule:${path}`).load, mended.problems], ['conditional', []]);
  });

  it('folds the tools into groups once they do not fit, unless the model searches for them', async () => {
    const catalog = (count: number) => Array.from({ length: count }, (_, index) => tool(`look_${index}`));
    const serving = (file: string) => ({
      command: process.execPath,
      args: [FIXTURE_SERVER, `\${workspaceFolder}/${file}`],
    });
    const scratch = new Scratch({
      '.vscode/mcp.json': { servers: { large: serving('large.json'), small: serving('small.json') } },
      'large.json': catalog(200),
      'small.json': catalog(1),
    });
    const grouped = await analyse(scratch, { ...local, model: 'gpt-4.1', measure: true });
    assert.deepEqual(
      [grouped.item('tool:large/look_0').load, grouped.item('tool:small/look_0').load],
      ['on-demand', 'always'],
    );
    assert.match(grouped.item('wrapper:Tool groups of large').reason!, /49 groups/);
    assert.equal(grouped.item('built-in:Summaries of tool groups, and matching tools').tokens, null);
    assert.equal((await analyse(scratch, { ...local })).item('tool:large/look_0').text, 'mcp_large_look_0');
    const fitting = await analyse(scratch.write({ 'large.json': catalog(49) }), {
      ...local,
      model: 'gpt-4.1',
      measure: true,
    });
    assert.equal(fitting.item('tool:large/look_0').load, 'always');
  });

  it("reads the files of the workspace's profile, and the default's where it shares them", async () => {
    const everywhere = (text: string) => `---\napplyTo: "**"\n---\n${text}`;
    const scratch = new Scratch({
      '~/User/prompts/a.instructions.md': everywhere('Of the default.'),
      '~/User/mcp.json': { servers: { shared: { command: 'shared' } } },
      '~/User/profiles/-1f/prompts/a.instructions.md': everywhere('Of the profile.'),
    });
    const editor = { tools: [], inputs: {}, profileFolder: `${scratch.home}/User` };
    const openedAs = async (uri: string, workspace?: string) => {
      scratch.write({
        '~/User/globalStorage/storage.json': {
          userDataProfiles: [{ name: 'Work', location: '-1f', useDefaultFlags: { mcp: true } }],
          profileAssociations: { workspaces: { 'vscode-remote://box/shop': '-1f', [uri]: '-1f' } },
        },
      });
      const report = await analyse(scratch, { ...local, editor: { ...editor, workspace } });
      assert.equal(report.item('server:shared').load, 'always');
      return report.sent.match(/Of the \w+/g);
    };
    assert.deepEqual(await openedAs(pathToFileURL(scratch.dir).href), ['Of the profile']);
    assert.deepEqual(await openedAs('file:///a.code-workspace', 'file:///a.code-workspace'), ['Of the profile']);
    assert.deepEqual(await openedAs('file:///elsewhere'), ['Of the default']);
  });

  it('gives hooks and plugins a row without a figure', async () => {
    const run = [{ type: 'command', command: 'date' }];
    const scratch = new Scratch({
      '.github/hooks/a.json': { hooks: { sessionStart: run, PostToolUse: run, Stop: run } },
      '.claude/settings.json': { hooks: { UserPromptSubmit: [{ hooks: run }] } },
      '~/.vscode/agent-plugins/installed.json': { installed: [{ pluginUri: 'file:///market/kit', marketplace: 'm' }] },
    });
    const report = await analyse(scratch, { ...local });
    assert.deepEqual(loads(report, 'hook'), { sessionStart: 'always', PostToolUse: 'conditional' });
    assert.deepEqual([report.item('hook:sessionStart').tokens, report.item('plugin:kit').tokens], [null, null]);
    scratch.write({ '.vscode/settings.json': { 'chat.useClaudeHooks': true } });
    assert.equal((await analyse(scratch, { ...local })).item('hook:UserPromptSubmit').tokens, null);
  });

  it('finds the profile on Windows and macOS', () => {
    assert.equal(
      defaultProfileFolder({ platform: 'win32', home: 'C:\\Users\\dev', env: { APPDATA: 'D:\\Roaming' } }),
      'D:\\Roaming\\Code\\User',
    );
    assert.equal(
      defaultProfileFolder({ platform: 'darwin', home: '/Users/dev', env: {} }),
      '/Users/dev/Library/Application Support/Code/User',
    );
  });
});

describe('Cursor', () => {
  it('leaves out a server that its command line has turned off for this project', async () => {
    const scratch = new Scratch({ '.cursor/mcp.json': { mcpServers: { a: { command: 'a' }, b: { command: 'b' } } } });
    const slug = scratch.dir.replace(/[^a-z\d]+/gi, '-').replace(/^-/, '');
    scratch.write({
      [`~/.cursor/projects/${slug}/mcp-disabled.json`]: '\ufeff["a"]\r\n',
      '~/.cursor/projects/other/mcp-disabled.json': ['b'],
    });
    const { items } = await analyse(scratch, { client: 'cursor' });
    assert.deepEqual(
      items.filter(({ kind }) => kind === 'server').map(({ name, tokens }) => [name, tokens]),
      [
        ['a', 0],
        ['b', null],
      ],
    );
  });

  it('loads each rule as its front matter says, and names what it cannot know', async () => {
    const report = await analyse({
      '.cursor/rules/always.mdc': '---\r\nalwaysApply: true\r\n---\r\nAlways.',
      '.cursor/rules/scoped.mdc': '---\ndescription:\nglobs: *.ts,*.tsx\nalwaysApply: false\n---\nScoped.',
      '.cursor/rules/asked.mdc': '---\ndescription: For releases\n---\nAsked.',
      '.cursor/rules/plain.md': 'Plain.',
      '.cursor/skills/deep/pack/SKILL.md': skill('pack', 'Packs.'),
    });
    assert.deepEqual(loads(report, 'rule'), {
      'always.mdc': 'always',
      'asked.mdc': 'on-demand',
      'plain.md': 'never',
      'scoped.mdc': 'conditional',
    });
    assert.deepEqual(report.sent.split(/\n+/).filter(Boolean), ['Always.', 'For releases', 'pack: Packs.']);
    assert.deepEqual([report.client, report.item('built-in:Cursor prompt and tools').tokens], ['cursor', null]);
  });
});

describe('several clients', () => {
  const files = { 'CLAUDE.md': 'Hi.', '.claude/skills/pack/SKILL.md': '---\ndescription: Packs.\n---\n' };

  it("reports another client's loss only where the workspace uses that client", async () => {
    assert.deepEqual((await analyse(files)).problems, []);
    const both = await analyse({ ...files, 'opencode.json': {} });
    assert.match(both.finding('rejected').message, /OpenCode leaves out .* no name/);
    assert.deepEqual((await analyse(both.scratch, { client: 'claude-code', alone: true })).problems, []);
  });

  it('puts them side by side', async () => {
    const scratch = new Scratch(files);
    const { json } = await scratch.cli('report', '--client', 'all', '--json');
    assert.deepEqual(
      json.clients.map(({ client }: any) => client),
      ['claude-code', 'opencode', 'codex', 'gemini', 'copilot', 'vscode-chat', 'cursor'],
    );
    assert.match((await scratch.cli('report', '--client', 'all')).stdout, /Cursor \(from documentation\) +≥/);
  });

  it('counts from a subfolder', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': 'Top.', 'packages/shop/CLAUDE.md': 'Shop.' });
    assert.doesNotMatch((await analyse(scratch)).sent, /Shop/);
    assert.match((await analyse(scratch, { start: 'packages/shop' })).sent, /Top[^]*Shop/);
  });
});
