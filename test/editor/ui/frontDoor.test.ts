import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { launch, until, type Editor } from '../harness/editor';
import { prose, Scratch, server, skill, tool } from '../../support/workspace';

const RULE = '.claude/rules/backend/services/a-very-long-name-for-the-rule-on-error-handling.md';
const SERVERS = { mcpServers: { notes: server('notes.json') } };

describe('the status bar and the tree, to a newcomer', () => {
  let editor: Editor;
  let scratch: Scratch;
  const bar = async () => (await editor.statusItem('budget')) ?? { text: '', kind: undefined };
  const row = (pattern: RegExp) =>
    until(`a row like ${pattern}`, async () => (await editor.treeRows()).find((it) => pattern.test(it)));
  const noRow = (pattern: RegExp) =>
    until(`no row like ${pattern}`, async () => !(await editor.treeRows()).some((it) => pattern.test(it)));
  const problems = async () => (await editor.statusItem('status.problems'))?.text ?? '';
  // A row that is drawn again loses its hover, and its buttons with it.
  const act = (text: string, action: string) =>
    until(`the button ${action}`, async () => {
      await editor.page.mouse.move(0, 0);
      await editor.treeRow(text).hover();
      const button = editor.treeRow(text).getByRole('button', { name: action });
      return button.click({ timeout: 2_000 }).then(
        () => true,
        () => false,
      );
    });

  before(async () => {
    scratch = new Scratch({
      'CLAUDE.md': '# Shop\n\nBe brief.\n',
      [RULE]: prose(4),
      '.agents/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.'),
      '.mcp.json': SERVERS,
    }).commit();
    // Git answers only once the gate is there.
    const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    scratch.write({
      '~/bin/git': `#!/bin/sh\nwhile [ ! -e "${scratch.path('~/gate')}" ]; do sleep 0.1; done\nexec "${git}" "$@"\n`,
    });
    fs.chmodSync(scratch.path('~/bin/git'), 0o755);
    const env = { PATH: `${scratch.path('~/bin')}${path.delimiter}${process.env.PATH}` };
    editor = await launch({ folder: scratch.dir, home: scratch.home, env, settings: { 'contextRent.window': 62_000 } });
    await until('the budget', async () => (await bar()).text);
    await editor.openView('Context Rent');
  });
  after(async () => {
    scratch.write({ '~/gate': '' });
    await editor?.close();
  });

  it('shows rows and follows an edit while git has not answered', async () => {
    await row(/^≥[\d,]+ tokens every turn/);
    const before = await row(/· CLAUDE\.md/);
    scratch.write({ 'CLAUDE.md': `# Shop\n\n${prose(10)}\n` });
    await until('a new figure', async () => (await row(/· CLAUDE\.md/)) !== before);
    scratch.write({ '~/gate': '' });
    await row(/CLAUDE\.md.*added since the last commit/);
  });

  it('keeps the cost of a long path in view, and the bar to one mark', async () => {
    assert.match(await row(/· a-very-long/), /^≈\d+ · a-very-long/);
    assert.match((await bar()).text, /^≥[\d.]+% · [\d.]+k · Claude Code$/);
    assert.match(
      await editor.tooltip('budget'),
      /At most [\d,]+ tokens are left.*last change, to CLAUDE\.md, added \d+.*own files and servers take ≥\d+.*not measured: "notes"/,
    );
  });

  it('gives a file of one section one lens', async () => {
    await editor.openFile('CLAUDE.md');
    await until('the lens', async () => (await editor.codeLenses()).length > 0);
    assert.match((await editor.codeLenses()).join('|'), /^≈\d+ tokens every turn \([^|]*$/);
  });

  it('filters the rows', async () => {
    await editor.runCommand('Context Rent: Filter Items');
    await editor.answer('error');
    await noRow(/· CLAUDE\.md/);
    await row(/· a-very-long/);
    await editor.runCommand('Context Rent: Clear the Filter');
    await row(/· CLAUDE\.md/);
  });

  it('tells a server that was never tried from one that failed, and marks an old figure', async () => {
    await row(/^not measured · notes/);
    await editor.treeRow('Measure it').click();
    await editor.clickDialogButton('Measure');
    await row(/^failed · notes/);
    scratch.write({ 'notes.json': [tool('add_note')] });
    await editor.treeRow('Try again').click();
    await row(/^≈\d+ · notes measured today · ≈\d+ more when used/);
    fs.rmSync(scratch.path('notes.json'));
    await act('· notes', 'Measure');
    await row(/^≈\d+ · notes measured today, and the latest attempt failed/);
    await row(/^Try again/);
  });

  it('shows a broken file in the bar and as a row', async () => {
    scratch.write({ '.mcp.json': '{ "mcpServers": { "a": {} "b": {} } }' });
    await until('the mark', async () => /broken file$/.test((await bar()).text) && (await bar()).kind === 'warning');
    await row(/^broken · \.mcp\.json/);
    scratch.write({ '.mcp.json': { mcpServers: {} } });
    await noRow(/^broken/);
  });

  it('says why it warns, links the heaviest item, and blames it in Problems', async () => {
    scratch.write({ [RULE]: prose(400) });
    await until('the error colour', async () => (await bar()).kind === 'error');
    await until('the entry', async () => /^0 1\b/.test(await problems()));
    assert.match(
      await editor.tooltip('budget'),
      /tokens over the 40% line.*Heaviest: .*error-handling.*Slim with My Agent/,
    );
    await editor.clickTooltipLink('error-handling');
    await editor.page.locator('.tab.active', { hasText: 'error-handling' }).waitFor();
    await until('the squiggle', () => editor.squiggles('warning'));
  });

  it('says so when the project is over its ceiling, on the page too', async () => {
    scratch.write({
      [RULE]: prose(20),
      'context-rent.yaml': 'ceilings:\n  claude-code: { tokens: 100, reason: Enough }\n',
    });
    await until('the mark', async () => /over the ceiling$/.test((await bar()).text));
    assert.match(await editor.tooltip('budget'), /tokens over its ceiling.*allows 100/);
    await until('the entry', async () => /^0 1\b/.test(await problems()));
    await editor.runCommand('Context Rent: Open Page');
    await editor
      .webview()
      .getByText(/tokens over its ceiling/)
      .waitFor();
  });

  it('previews without an item, and ends the preview on request or with a change of agent', async () => {
    const [banner, before] = [editor.page.getByText(/Preview without.*≈[\d,]+ tokens \(-[\d,]+\)/), (await bar()).text];
    await act('· CLAUDE.md', 'Preview Without This');
    await banner.waitFor();
    assert.equal((await bar()).text, before);
    await editor.runCommand('Context Rent: End the Preview');
    await banner.waitFor({ state: 'hidden' });
    await act('· CLAUDE.md', 'Preview Without This');
    await banner.waitFor();

    await row(/^pack Claude Code does not read this/);
    await act('pack', 'Count for the Agent That Reads This');
    await until('the other agent', async () => /Codex/.test((await bar()).text));
    await banner.waitFor({ state: 'hidden' });
    await row(/^≈\d+ · pack ≈\d+ more when used/);
  });
});
