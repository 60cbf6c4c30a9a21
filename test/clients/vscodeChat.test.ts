import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { installedVersion } from '../../src/clients/vscode-chat/installed';
import { Disk } from '../../src/files/disk';
import { analyse } from '../support/analyse';
import { FIXTURE_SERVER, Scratch, skill, tool } from '../support/workspace';

const client = 'vscode-chat';
const LOCAL = { 'chat.defaultToCopilotHarness': false, 'chat.editor.preferCopilotHarness': false };
const app = (folder: string, version: string) => ({
  [`${folder}/product.json`]: { defaultChatAgent: { chatExtensionId: 'GitHub.copilot-chat' } },
  [`${folder}/package.json`]: { version },
});

describe('Copilot in VS Code', () => {
  it('follows the version and both settings in its choice of harness', async () => {
    // Only the Copilot harness reads this file.
    const isCopilots = async (settings: object, files = {}) =>
      (await analyse({ 'GEMINI.md': 'Gem.', '.vscode/settings.json': settings, ...files }, { client })).sent.includes(
        'Gem.',
      );
    const older = app('~/.vscode-server/bin/abc', '1.139.1');
    assert.equal(await isCopilots({}), true);
    assert.equal(await isCopilots({ 'chat.defaultToCopilotHarness': false }), true);
    assert.equal(await isCopilots(LOCAL), false);
    assert.equal(await isCopilots({}, older), false);
    assert.equal(await isCopilots({ 'chat.defaultToCopilotHarness': true }, older), true);
  });

  it('takes the version of the command on the path before that of another install', function () {
    if (process.platform === 'win32') this.skip();
    const scratch = new Scratch({
      '~/code/bin/code': '',
      ...app('~/code/resources/app', '1.120.2'),
      ...app('~/.vscode-server/cli/servers/Stable-abc/server', '1.151.0'),
    });
    const bin = join(scratch.home, 'code', 'bin');
    chmodSync(join(bin, 'code'), 0o755);
    const versionWith = (PATH: string) => {
      const host = { ...scratch.host, env: { ...scratch.host.env, PATH } };
      return installedVersion({ host, tree: new Disk().view(), cwd: scratch.dir, root: scratch.dir });
    };
    assert.deepEqual([versionWith(bin), versionWith('')], ['1.120.2', '1.151.0']);
  });

  it('limits the skills of the local harness only with the skill tool', async () => {
    const skills = Array.from({ length: 60 }, (_, index) => [
      `.github/skills/s${index}/SKILL.md`,
      skill(`s${index}`, `Packs crate ${index}. `.repeat(30)),
    ]);
    const scratch = new Scratch({ ...Object.fromEntries(skills), '.vscode/settings.json': LOCAL });
    const described = (sent: string) => sent.match(/<description>/g)!.length;
    assert.equal(described((await analyse(scratch, { client })).sent), 60);
    scratch.write({ '.vscode/settings.json': { ...LOCAL, 'github.copilot.chat.skillTool.enabled': true } });
    const limited = await analyse(scratch, { client });
    assert.ok(described(limited.sent) < 30);
    assert.match(limited.finding('listing-budget').message, /15,000/);
  });

  for (const [harness, settings, name] of [
    ['Copilot', {}, 'notes-add'],
    ['local', LOCAL, 'mcp_notes_add'],
  ] as const)
    it(`counts the servers of a dev container in the ${harness} harness`, async () => {
      const notes = { command: process.execPath, args: [FIXTURE_SERVER, '${workspaceFolder}/a.json'] };
      const container = { customizations: { vscode: { mcp: { servers: { notes } } } } };
      const scratch = new Scratch({
        '.devcontainer/devcontainer.json': `\ufeff// Ours.\r\n${JSON.stringify(container)}`,
        '.vscode/settings.json': settings,
        'a.json': [tool('add')],
      });
      assert.equal((await analyse(scratch, { client, measure: true })).item('tool:notes/add').text, name);
      scratch.write({ '.vscode/settings.json': { ...settings, 'chat.mcp.access': 'none' } });
      assert.equal((await analyse(scratch, { client })).item('server:notes').load, 'never');
    });

  it('reports a broken dev container only where it loses servers', async () => {
    const problems = async (text: string) => (await analyse({ '.devcontainer.json': text }, { client })).problems;
    assert.deepEqual(await problems('{ "customizations": { "vscode": { "mcp": { "servers": {'), ['broken-file']);
    assert.deepEqual(await problems('{ "image": '), []);
  });

  it('follows the settings before a syntax error', async () => {
    const text = `${JSON.stringify(LOCAL).slice(0, -1)}, "editor.tabSize" 2`;
    const { items } = await analyse({ '.vscode/settings.json': text }, { client });
    assert.ok(items.some(({ name }) => name === 'Folder tree'));
  });

  it('defers even one tool in the Copilot harness, and counts a server in two files once', async () => {
    const notes = { command: process.execPath, args: [FIXTURE_SERVER, 'a.json'] };
    const files = { '.mcp.json': { mcpServers: { notes } }, 'a.json': [tool('add')] };
    const twice = { ...files, '.vscode/mcp.json': { servers: { notes } } };
    const { items } = await analyse(twice, { client, measure: true });
    const loads = items.filter(({ kind }) => kind === 'tool').map(({ load }) => load);
    assert.deepEqual(loads, ['on-demand']);
  });

  it('counts 200 lines of memory, and gives a setting that it does not follow a row', async () => {
    const memory = Array.from({ length: 300 }, (_, index) => `note${index}`).join('\n');
    const scratch = new Scratch({
      '~/User/globalStorage/github.copilot-chat/memory-tool/memories/a.md': memory,
      '.vscode/settings.json': { ...LOCAL, 'chat.useNestedAgentsMdFiles': true },
    });
    const report = await analyse(scratch, {
      client,
      editor: { tools: [], inputs: {}, profileFolder: `${scratch.home}/User` },
    });
    assert.equal(report.sent.match(/note\d+/g)!.length, 199);
    assert.equal(report.item('built-in:chat.useNestedAgentsMdFiles').tokens, null);
  });
});
