import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { prose, skill, tool } from '../../support/workspace';
import {
  configure,
  diagnostics,
  internals,
  lenses,
  open,
  pathOf,
  remove,
  rowsUnder,
  total,
  until,
  write,
} from './support';

/** Makes a change behind the editor's back, and waits for the total to move that way. */
async function expectTotal(direction: 'up' | 'down', change: () => unknown): Promise<void> {
  const before = await total();
  await change();
  await until(`the total to go ${direction}`, async () =>
    direction === 'up' ? (await total()) > before : (await total()) < before,
  );
}

describe('the live budget', () => {
  before(async () => (await internals()).budget.refresh());

  it('follows unsaved typing, and its reversal', async () => {
    const editor = await open('CLAUDE.md');
    await expectTotal('up', () => editor.edit((edit) => edit.insert(new vscode.Position(99, 0), `\n${prose(5)}\n`)));
    assert.ok(editor.document.isDirty);
    await expectTotal('down', () => vscode.commands.executeCommand('workbench.action.files.revert'));
  });

  it('sees a skill in several new folders, later edits to it, and its deletion', async () => {
    await expectTotal('up', () => write('.claude/skills/pack/SKILL.md', skill('pack', 'Packs a parcel.')));
    await expectTotal('up', () =>
      write('.claude/skills/pack/SKILL.md', skill('pack', 'Packs a parcel with care, and weighs it.')),
    );
    await expectTotal('down', () => remove('.claude'));
    await expectTotal('up', () => write('.claude/skills/pack/SKILL.md', skill('pack', 'Packs a parcel.')));
    await expectTotal('up', () =>
      write('.claude/skills/pack/SKILL.md', skill('pack', 'Packs a parcel with care, and weighs it.')),
    );
    await expectTotal('down', () => remove('.claude'));
  });

  it("sees a home folder that did not exist, and a link's target", async () => {
    write('~/elsewhere/notes.md', 'Be brief.');
    await expectTotal('up', () => {
      fs.mkdirSync(pathOf('~/.claude'));
      fs.symlinkSync(pathOf('~/elsewhere/notes.md'), pathOf('~/.claude/CLAUDE.md'));
    });
    await expectTotal('up', () => write('~/elsewhere/notes.md', prose(3)));
    await expectTotal('down', () => remove('~/.claude', '~/elsewhere'));
  });

  it('takes the error colour from 40%', async () => {
    const { statusBar } = await internals();
    await configure('window', Math.floor((await total()) / 0.4));
    await until(
      'the error colour',
      () => (statusBar.backgroundColor as vscode.ThemeColor)?.id === 'statusBarItem.errorBackground',
    );
    await configure('window', undefined);
    await until('no colour', () => statusBar.backgroundColor === undefined);
  });

  it('offers to switch on a file that the client does not read', async () => {
    write('opencode.json', { mcp: { notes: { type: 'local', command: ['notes'] } } });
    const titles = await until('the lens', async () => (await lenses('opencode.json')).join('\n'));
    assert.match(titles, /Claude Code does not read this file\n1: Switch to OpenCode: not measured/);
    await vscode.commands.executeCommand('contextRent.switchClient', 'opencode');
    assert.match((await internals()).statusBar.text, /≥.*OpenCode/);
  });

  it("imports a server's catalog, and opens a tool into prose and structure", async () => {
    const { budget } = await internals();
    write('catalog.json', { tools: [tool('add_note', 'Adds a note.', ['text'])] });
    await vscode.commands.executeCommand(
      'contextRent.importCatalog',
      undefined,
      vscode.Uri.file(pathOf('catalog.json')),
    );
    assert.ok(budget.state.snapshot!.summary.complete);
    const rows = await rowsUnder('Tools', 'notes', 'add_note');
    assert.deepEqual(rows.map(({ label }) => label).sort(), ['Description', 'Name and structure', 'text']);
    assert.match((await lenses('opencode.json')).join('\n'), /3: ≈\d+ tokens every turn .* 1 tool/);
    remove('opencode.json', 'catalog.json');
    await vscode.commands.executeCommand('contextRent.switchClient', 'claude-code');
  });

  it('marks a broken file, and keeps counting', async () => {
    write('.mcp.json', '{\n  // servers\n  "mcpServers": {}\n}');
    const [diagnostic] = await until(
      'the diagnostic',
      () => diagnostics('.mcp.json').length > 0 && diagnostics('.mcp.json'),
    );
    assert.equal(diagnostic!.range.start.line, 1);
    assert.ok((await total()) > 0);
    remove('.mcp.json');
    await until('the diagnostic to go', () => diagnostics('.mcp.json').length === 0);
  });
});
