import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { launch, until, type Editor } from '../harness/editor';
import { SPLIT_SERVER } from '../../support/splitServer';
import { Scratch, skill } from '../../support/workspace';

describe('entries in Problems', () => {
  let editor: Editor;
  let scratch: Scratch;
  const problem = (text: string) => editor.page.locator('.markers-panel .monaco-list-row', { hasText: text });
  const capture = async (name: string) => {
    const folder = process.env.CONTEXT_RENT_SCREENSHOTS;
    if (folder) await editor.screenshot(path.join(folder, `${name}.png`));
  };

  before(async () => {
    scratch = new Scratch({
      ...SPLIT_SERVER,
      '.claude/skills/pack/SKILL.md': skill('pack', 'Packs the boxes for a move.'),
      '.claude/skills/tune/SKILL.md': skill('tune', 'Tunes an upright piano.'),
    });
    const settings = { 'typescript.validate.enable': false };
    editor = await launch({ folder: scratch.dir, home: scratch.home, settings, theme: 'light' });
    await until('the budget', () => editor.statusItem('budget'));
    await editor.runCommand('View: Focus Problems');
  });
  after(() => editor?.close());

  it("brings in a server's other files, and keeps them in Problems and the tree when the tab changes", async () => {
    await editor.openFile('src/sow.ts');
    await problem('garden/water_lawn').first().waitFor();
    await editor.openFile('.claude/skills/tune/SKILL.md');
    await editor.openView('Context Rent');
    await editor.page.locator('.monaco-list-row', { hasText: /\d+ · garden/ }).click();
    await editor.page.locator('.monaco-list-row', { hasText: /\d+ · prune_hedge/ }).waitFor();
    await capture('server');
    assert.equal(await problem('2 of 2 skills').count(), 1);
    assert.ok((await problem('garden/water_lawn').count()) > 0);
  });

  it("offers the sentence in a skill's lens", async () => {
    await editor.clickCodeLens('Say when not to use it…');
    await editor.pick('In tune, fill in');
    await editor.page.locator('.quick-input-title', { hasText: '____' }).waitFor();
    await editor.page.keyboard.press('Escape');
  });

  it('dismisses a whole server with one entry, and undoes that', async () => {
    await editor.openFile('src/sow.ts');
    await until('the entry', () => editor.squiggles('info'));
    await editor.clickCodeLens('Say when not to use it…');
    await until('the fixes', async () => (await editor.picks()).length > 0);
    await capture('dismiss');
    await editor.pick('for all tools of garden');
    await editor.page.locator('.quick-input-title', { hasText: 'Why is' }).waitFor();
    await editor.type('Each is plain');
    await editor.page.keyboard.press('Enter');
    await until('the entry to go', async () => !(await editor.squiggles('info')));
    assert.equal(scratch.read('context-rent.yaml').match(/rule:/g)?.length, 1);
    await editor.page.locator('.notification-toast .monaco-button', { hasText: 'Undo' }).click();
    await until('the entry to return', () => editor.squiggles('info'));
    assert.ok(!fs.existsSync(scratch.path('context-rent.yaml')));
  });
});
