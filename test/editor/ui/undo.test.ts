import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { launch, until, type Editor } from '../harness/editor';
import { procedure, Scratch } from '../../support/workspace';

/** Saving would trim the first line and end the last. */
const guide = (name: string) =>
  `# ${name}   \r\n\r\n${procedure(`Releasing ${name}`).replaceAll('\n', '\r\n')}## Style\r\n\r\nUse tabs.`;

describe("the plan's panel, with save actions, auto-save and several folders", () => {
  let editor: Editor;
  let scratch: Scratch;
  let original: Record<string, string>;
  const view = () => editor.webview();
  const button = (name: string) => view().getByRole('button', { name, exact: true });
  const heading = (name: string | RegExp) => view().getByRole('heading', { name }).waitFor();
  const showPanel = () => editor.page.locator('.tab', { hasText: 'Slimming Plan' }).click();
  const disk = () =>
    Object.fromEntries(
      fs.readdirSync(scratch.dir, { recursive: true, encoding: 'utf8' }).map((name) => {
        const file = path.join(scratch.dir, name);
        return [name, fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : ''];
      }),
    );

  async function openPlan(folder: string): Promise<void> {
    await editor.openFile(`${folder}.txt`);
    await editor.runCommand('Context Rent: Slimming Plan');
    await heading(new RegExp(`^Slimming plan for .* in ${folder}$`));
  }

  async function tickAll(): Promise<void> {
    const boxes = await view().getByRole('checkbox').all();
    for (const box of boxes) await box.check();
    await view().getByText(`with ${boxes.length} of`).waitFor();
  }

  async function apply(): Promise<void> {
    await tickAll();
    await button('Apply').click();
    await heading(/^Saved/);
  }

  async function assertUndone(): Promise<void> {
    await heading('The plan is undone');
    assert.doesNotMatch(await view().locator('body').innerText(), /Saved/);
    assert.deepEqual(disk(), original);
  }

  before(async () => {
    const folders = ['shop', 'locked', 'latin'];
    scratch = new Scratch({
      'all.code-workspace': { folders: folders.map((name) => ({ path: name })) },
      ...Object.fromEntries(
        folders.flatMap((name) => [
          [`${name}/${name}.txt`, 'Notes\n'],
          [`${name}/context-rent.yaml`, 'version: 1\nclient: claude-code\n'],
          [`${name}/CLAUDE.md`, guide(name)],
        ]),
      ),
      'locked/.vscode/settings.json': { 'files.readonlyInclude': { 'CLAUDE.md': true } },
      'shop/.claude/rules/stock.md': `\ufeff# Stock\n\n${procedure('Counting the shelves', 20)}## Units\n\nCount in crates.`,
    });
    fs.writeFileSync(scratch.path('latin/CLAUDE.md'), guide('Café'), 'latin1');
    original = disk();
    const settings = {
      'files.autoSave': 'afterDelay',
      'files.insertFinalNewline': true,
      'files.trimTrailingWhitespace': true,
      // So short that auto-save cuts in on Apply's own saving.
      'files.autoSaveDelay': 10,
    };
    editor = await launch({
      folder: scratch.path('all.code-workspace'),
      home: scratch.home,
      settings,
    });
    await until('the budget', () => editor.statusItem('budget'));
  });
  after(() => editor?.close());

  it('stays with its folder, and undoes every file to the byte', async () => {
    await openPlan('shop');
    await editor.openFile('latin.txt');
    await showPanel();
    await apply();
    assert.match(scratch.read('shop/CLAUDE.md'), /^# shop\r\n[^]*tabs\.\r\n$/);
    assert.notEqual(
      disk()[path.normalize('shop/.claude/rules/stock.md')],
      original[path.normalize('shop/.claude/rules/stock.md')],
    );
    await button('Undo').click();
    await assertUndone();
  });

  it('undoes after a reload, and asks before it discards a later edit', async () => {
    await editor.openFile('locked.txt');
    await showPanel();
    await button('Plan again').click();
    await heading(/in shop$/);
    await apply();
    await Promise.all([editor.page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
    await heading(/^Saved/);
    fs.appendFileSync(scratch.path('shop/CLAUDE.md'), 'Written later.\r\n');
    const edited = disk();
    await button('Undo').click();
    assert.match(await editor.dialogText(), /discard the later edits to shop.CLAUDE\.md/);
    await editor.clickDialogButton('Cancel');
    await button('Close').click();
    await openPlan('shop');
    assert.deepEqual(disk(), edited);
    await button('the last plan that you applied').click();
    await button('Undo').click();
    await editor.clickDialogButton('Discard Edits and Undo');
    await assertUndone();
  });

  it('refuses a read-only file, and leaves no new file behind', async () => {
    await openPlan('locked');
    await tickAll();
    await button('Apply').click();
    await until('the refusal', async () =>
      (await editor.notifications()).some((it) => /CLAUDE\.md is read-only/.test(it)),
    );
    assert.doesNotMatch(await view().locator('body').innerText(), /Saved/);
    assert.deepEqual(disk(), original);
  });

  it('names a file in another encoding as the cause of having no steps', async () => {
    await openPlan('latin');
    await view().getByText('CLAUDE.md is not saved as UTF-8').waitFor();
  });
});
