import assert from 'node:assert/strict';
import path from 'node:path';
import { projectSlug } from '../../../src/clients/claude-code/settings';
import { startRemoteServer } from '../../support/mcp/remoteServer';
import { supportFile } from '../../support/mcp/servers';
import { startStandInModel } from '../../support/standInModel';
import { prose, Scratch, server, skill, tool } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe('the editor says only what happened', () => {
  let editor: Editor;
  let scratch: Scratch;
  let remote: Awaited<ReturnType<typeof startRemoteServer>>;
  let model: Awaited<ReturnType<typeof startStandInModel>>;
  const bar = (text: RegExp, id = 'budget') =>
    until(`${text} in the bar`, async () => text.test((await editor.statusItem(id))?.text ?? ''));
  const notice = (text: RegExp) =>
    until(`the notification ${text}`, async () => (await editor.notifications()).find((each) => text.test(each)));
  const section = (name: string | RegExp) => editor.webview().getByRole('region', { name });
  const leads = (title: string) =>
    until(`"${title}" in view, before the other sections`, () =>
      editor
        .webview()
        .locator('h2')
        .first()
        .evaluate((heading, text) => {
          const { top, bottom } = heading.getBoundingClientRect();
          return heading.textContent === text && top > 0 && bottom < innerHeight / 2;
        }, title)
        .catch(() => false),
    );
  const showChanges = async (revision: string) => {
    await editor.runCommand('Context Rent: Show Changes Since');
    await editor.pick('Another revision');
    await editor.page.getByText('A branch, tag or commit').waitFor();
    await editor.answer(revision);
  };
  const measure = async () => {
    await editor.runCommand('Context Rent: Measure MCP Servers');
    await editor.clickDialogButton('Measure');
  };
  const countFor = async (agent: string) => {
    await editor.runCommand('Context Rent: Switch Agent');
    await editor.pick(agent);
    await bar(new RegExp(agent));
  };

  before(async () => {
    [remote, model] = await Promise.all([startRemoteServer({ oauth: true }), startStandInModel()]);
    scratch = new Scratch({ 'AGENTS.md': prose(100) });
    editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      settings: { 'contextRent.apiBaseUrl': model.url },
    });
  });
  after(async () => {
    await editor?.close();
    remote?.close();
    model?.close();
  });

  it('says why a skills folder switches the agent, and can keep the agent', async () => {
    await notice(/Several agents fit/);
    scratch.write({ '.agents/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.') });
    await notice(/counted for OpenCode in place of Claude Code, because it reads .*\.agents\/skills/);
    await editor.page
      .locator('.notification-list-item', { hasText: 'in place of' })
      .getByRole('button', { name: 'Keep Claude Code' })
      .click();
    await bar(/Claude Code/);
  });

  it('blames the file that grew past the ceiling', async () => {
    scratch.write({ 'CLAUDE.md': prose(100), '.claude/rules/small.md': '# Small\n\nUse tabs.\n' }).commit();
    scratch.write({
      '.claude/rules/small.md': '# Small\n\nUse tabs.\n\n## Labels\n\nPrint each label twice.\n',
      'context-rent.yaml': 'ceilings:\n  claude-code: { tokens: 100, reason: Enough }\n',
    });
    await editor.runCommand('View: Focus Problems');
    await editor.page.getByText(/small\.md has grown by \d+ tokens since the last commit/).waitFor();
    assert.equal(await editor.page.getByText(/is your heaviest file/).count(), 0);
    await editor.runCommand('View: Toggle Panel Visibility');
  });

  it('leads with the changes or their error, gives no review, and opens a row', async () => {
    await showChanges('nowhere');
    await leads('Before and after');
    await section('The agents side by side').scrollIntoViewIfNeeded();
    await showChanges('main');
    await leads('Change since main');
    assert.equal(await section(/^Review/).count(), 0);
    const folder = process.env.CONTEXT_RENT_SCREENSHOTS;
    for (const theme of folder ? ['Light Modern', 'Dark Modern'] : []) {
      await editor.runCommand('Preferences: Color Theme');
      await editor.pick(theme);
      await editor.webview().locator(`body[data-vscode-theme-name*="${theme}"]`).waitFor();
      await editor.screenshot(path.join(folder!, `${theme} - changes.png`));
    }
    await section('Change since main').locator('tr', { hasText: 'Labels' }).locator('td').first().click();
    await editor.page.locator('.tab.active', { hasText: 'small.md' }).waitFor();
    await bar(/^Ln 5,/, 'status.editor.selection');
    await editor.runCommand('View: Close All Editors');
  });

  it('takes a broken file for no saving', async () => {
    scratch.write({
      'context-rent.yaml': '',
      'tools.json': [tool('print_label')],
      '.mcp.json': { mcpServers: { labels: server('tools.json') } },
    });
    await bar(/^≥/);
    await measure();
    await bar(/^\d/);
    scratch.write({ '.mcp.json': '{ "mcpServers": ' });
    await bar(/broken file/);
    assert.doesNotMatch(await editor.tooltip('budget'), /saved \d/);
  });

  it('takes null instructions as each agent does', async () => {
    const odd = { command: process.execPath, args: [supportFile('awkwardServer.mjs'), 'null-instructions'] };
    scratch.write({ '.mcp.json': { mcpServers: { odd } } });
    await bar(/^≥/);
    await measure();
    await notice(/odd: The server's answer is not valid MCP, because "instructions" is null/);
    scratch.write({ '.mcp.json': { mcpServers: {} }, '.vscode/mcp.json': { servers: { odd } } });
    await countFor('Copilot in VS Code');
    await editor.openView('Context Rent');
    await editor.runCommand('Context Rent: Measure MCP Servers');
    await until('the measured server', async () => {
      // Consent is asked again where this agent starts the server in another way.
      if (await editor.page.locator('.monaco-dialog-box').isVisible()) await editor.clickDialogButton('Measure');
      return (await editor.treeRows()).some((row) => /\d · odd measured (?!.*failed)/.test(row));
    });
  });

  it('says that a key was refused', async () => {
    const notes = { type: 'http', url: `${remote.origin}/mcp`, headers: { Authorization: 'Bearer ${input:key}' } };
    const inputs = [{ id: 'key', type: 'promptString', password: true }];
    scratch.write({ '.vscode/mcp.json': { inputs, servers: { notes } } });
    await editor.treeRow(/· notes/).waitFor();
    await editor.runCommand('Context Rent: Measure MCP Servers');
    await editor.page.locator('.quick-input-box input[type=password]').waitFor();
    await editor.answer('wrong-key');
    await editor.clickDialogButton('Measure');
    await notice(/refused the configured credentials/);
    await editor.treeRow(/failed · notes/).waitFor();
    const tooltip = await editor.tooltip(editor.treeRow(/· notes/));
    assert.match(tooltip, /refused the configured credentials/);
    assert.doesNotMatch(tooltip, /no value/);
  });

  it('takes a turn above the usual window as proof of the larger one', async () => {
    await countFor('Claude Code');
    const log = (tokens: number) => {
      const usage = { input_tokens: tokens, output_tokens: 1 };
      const message = { id: String(tokens), role: 'assistant', model: 'claude-sonnet-4-5', content: [], usage };
      const turn = { type: 'assistant', cwd: scratch.dir, sessionId: 'one', timestamp: new Date(), message };
      const file = `~/.claude/projects/${projectSlug(scratch.dir)}/one.jsonl`;
      scratch.write({ [file]: `${scratch.exists(file) ? scratch.read(file) : ''}${JSON.stringify(turn)}\n` });
    };
    log(450_000);
    await bar(/^45% · 450k/, 'conversation');
    await until('the same window', async () => /1,000,000/.test(await editor.tooltip('budget')));
    log(1_500_000);
    await bar(/^1\.5M in conversation/, 'conversation');
  });

  it('asks before it sends 1 request', async () => {
    scratch.write({ 'cases.yaml': '- { query: Pack this parcel, expected: null }\n' });
    await editor.openView('Testing');
    await editor.treeRow('Pack this parcel').waitFor();
    await editor.runCommand('Test: Run All Tests');
    await editor.page.getByText('Anthropic API key').waitFor();
    await editor.answer('dummy-key');
    assert.match(await editor.dialogText(), /Send 1 request to/);
  });
});
