import assert from 'node:assert/strict';
import fs from 'node:fs';
import { launch, until, type Editor } from '../harness/editor';
import { Scratch } from '../../support/workspace';

describe('slimming in the editor', () => {
  let editor: Editor;
  let scratch: Scratch;
  const status = async () => (await editor.statusItem('budget'))?.text;

  before(async () => {
    scratch = Scratch.ofExamples();
    editor = await launch({ folder: scratch.dir, home: scratch.home, settings: { 'editor.lightbulb.enabled': 'off' } });
    await until('the budget', status);
  });
  after(() => editor?.close());

  it('weighs a server after consent', async () => {
    await editor.runCommand('Context Rent: Weigh a Server');
    await editor.pick('A command or an address');
    await editor.page.getByText('Command or address').waitFor();
    await editor.answer(`"${process.execPath}" server/shop.mjs`);
    await editor.clickDialogButton('Measure');
    await editor.webview().getByText('server: 40 tools').waitFor();
    await editor.webview().getByRole('columnheader', { name: 'Structure' }).waitFor();
  });

  it('previews the ticked steps, applies them, and undoes them without losing text', async () => {
    const files = () => fs.readdirSync(scratch.dir, { recursive: true }).sort();
    const [before, text, original] = [await status(), scratch.read('AGENTS.md'), files()];
    await editor.runCommand('Context Rent: Slimming Plan');
    await until('the steps', async () => (await editor.picks()).some((row) => /saves/.test(row)));
    await editor.page.locator('.quick-input-header :is(.monaco-checkbox, input[type=checkbox])').click();
    await editor.page.getByText(/From [\d,]+ to [\d,]+ tokens/).waitFor();
    await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
    await editor.page.locator('.tab', { hasText: 'Slimming plan' }).waitFor();
    assert.equal(scratch.read('AGENTS.md'), text);
    await editor.page.locator('.notifications-toasts').getByRole('button', { name: 'Apply' }).click();
    await until(
      'the files to be written',
      async () => scratch.read('AGENTS.md') !== text && (await status()) !== before,
    );

    await editor.openFile('AGENTS.md');
    await editor.page.keyboard.press('ControlOrMeta+z');
    await until('the notice', async () => (await editor.notifications()).some((it) => /Undo keeps new files/.test(it)));
    assert.notDeepEqual(files(), original);
    await editor.page.getByRole('button', { name: 'Save and Delete New Files' }).click();
    await until('the old total', async () => (await status()) === before);
    await until('the old files', () => String(files()) === String(original));
    assert.equal(scratch.read('AGENTS.md'), text);
  });

  it('offers to move any heading', async () => {
    await editor.openFile('AGENTS.md');
    await editor.goToLine(6);
    const before = await status();
    await editor.quickFix(/Refunding an order.*saves/);
    await until('a smaller total', async () => (await status()) !== before);
  });
});
