import assert from 'node:assert/strict';
import fs from 'node:fs';
import { launch, until, type Editor } from '../harness/editor';
import { prose, Scratch, server, skill, tool } from '../../support/workspace';

const RIVALS = {
  '.claude/skills/review-changes/SKILL.md': skill(
    'review-changes',
    'Review a pull request for bugs and style problems.',
  ),
  '.claude/skills/review-pull-request/SKILL.md': skill(
    'review-pull-request',
    'Review a pull request for bugs and security problems.',
  ),
};

const status = (editor: Editor, what: string, test: (item: { text: string; kind?: string }) => unknown) =>
  until(what, async () => {
    const item = await editor.statusItem('budget');
    return item && test(item) ? item : undefined;
  });

describe('the installed extension', () => {
  let editor: Editor;
  let scratch: Scratch;

  before(async () => {
    scratch = new Scratch({
      'AGENTS.md': '# Shop\n\nBe brief.\n',
      '.mcp.json': { mcpServers: { notes: server('notes.json', 'started') } },
      'notes.json': [tool('add_note')],
      ...RIVALS,
    });
    editor = await launch({ folder: scratch.dir, home: scratch.home, settings: { 'contextRent.window': 62_000 } });
  });
  after(() => editor?.close());

  it('turns the status bar to warning when AGENTS.md grows, and lists the cost in the tree', async () => {
    assert.equal((await status(editor, 'the budget', ({ text }) => /Claude Code/.test(text))).kind, undefined);
    await editor.openFile('AGENTS.md');
    await editor.goToLine(4);
    await editor.type(`## Parcels\n\n${prose(150)}\n`);
    await editor.save();
    assert.match(
      (await status(editor, 'the warning', ({ kind }) => kind === 'warning')).text,
      /^≥3[5-9]\.?\d?% · 2\d\.?\d?k/,
    );
    assert.match(
      await editor.tooltip('budget'),
      /Instructions.*Model: claude-opus-5-6.*Window: 62,000.*Counter: estimate.*Switch agent/,
    );
    // Only once, since a list that keeps taking the focus leaves the editor no pause to ask for lenses.
    await editor.goToLine(1);
    await until('a lens', async () => (await editor.codeLenses()).some((lens) => /tokens in this section/.test(lens)));

    await editor.openView('Context Rent');
    await editor.expand('· AGENTS.md');
    await editor.expand('· Shop');
    await until('the heading', async () => (await editor.treeRows()).some((row) => /^≈2,\d{3} · Parcels/.test(row)));
  });

  it('clears a diagnostic with its quick fix', async () => {
    await editor.treeRow('review-changes').click();
    await until('the diagnostic', () => editor.squiggles('warning'));
    await editor.goToLine(3, 20);
    await editor.quickFix(/use review-pull-request instead.*\+\d+ tokens/);
    await editor.page.locator('.quick-input-title', { hasText: '____' }).waitFor();
    await editor.type('security');
    await editor.page.keyboard.press('Enter');
    await until('the diagnostic to go', async () => (await editor.squiggles('warning')) === 0);
    await editor.save();
    assert.match(scratch.read('.claude/skills/review-changes/SKILL.md'), /style problems\. .*review-pull-request/);
  });

  it('starts a server only after consent, and asks again when its definition changes', async () => {
    await editor.runCommand('Context Rent: Measure MCP Servers');
    assert.match(await editor.dialogText(), /"notes".*fixtureServer\.mjs notes\.json started/);
    assert.ok(!scratch.exists('started'));
    await editor.clickDialogButton('Measure');
    await status(editor, 'a complete total', ({ text }) => !text.startsWith('≥'));
    assert.ok(scratch.exists('started'));

    fs.rmSync(scratch.path('started'));
    scratch.write({ '.mcp.json': { mcpServers: { notes: server('notes.json', 'started', '--other') } } });
    await status(editor, 'the server to be unmeasured', ({ text }) => text.startsWith('≥'));
    await editor.runCommand('Context Rent: Measure MCP Servers');
    assert.match(await editor.dialogText(), /--other/);
    await editor.clickDialogButton('Cancel');
    assert.ok(!scratch.exists('started'));
  });

  it('asks for an input value, and measures with it', async () => {
    scratch.write({ '.vscode/mcp.json': { servers: { notes: server('notes.json', '${input:marker}') } } });
    await editor.runCommand('Context Rent: Switch Agent');
    await editor.pick('VS Code');
    await status(editor, 'the other client', ({ text }) => /VS Code/.test(text));
    await editor.runCommand('Context Rent: Measure MCP Servers');
    await editor.page.getByText('needs a value for "marker"').waitFor();
    await editor.answer('answered');
    await editor.clickDialogButton('Measure');
    await until('the server to start', () => scratch.exists('answered'));
  });
});

describe('an untrusted window with several folders', () => {
  let editor: Editor;
  let scratch: Scratch;

  before(async () => {
    scratch = new Scratch({
      'all.code-workspace': { folders: [{ path: 'one' }, { path: 'two' }, { path: 'three' }] },
      'one/CLAUDE.md': 'Be brief.\n',
      'one/.mcp.json': { mcpServers: { notes: server('notes.json', 'started') } },
      'two/opencode.json': {},
      'three/readme.txt': 'Nothing for agents.\n',
    });
    editor = await launch({
      folder: scratch.path('all.code-workspace'),
      home: scratch.home,
      restricted: true,
      theme: 'light',
    });
  });
  after(() => editor?.close());

  it('counts files, and says why it starts nothing', async () => {
    await status(editor, 'the first folder', ({ text }) => /Claude Code/.test(text));
    await until('the reason', async () => /Restricted Mode starts no server/.test(await editor.tooltip('budget')));
    assert.ok(!scratch.exists('one/started'));
  });

  it("follows the active editor's folder, and hides where there is no agent config", async () => {
    await editor.openFile('opencode.json');
    await status(editor, 'the second folder', ({ text }) => /OpenCode/.test(text));
    await editor.openFile('readme.txt');
    await until('the item to hide', async () => !(await editor.statusItem('budget')));
    await editor.openView('Context Rent');
    await editor.page.getByText('No agent configuration in this folder').waitFor();
  });
});
