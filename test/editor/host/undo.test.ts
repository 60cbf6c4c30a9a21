import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { open, pathOf, remove, until, write } from './support';
import { rangeEditsOf } from '../../../src/formats/rangeEdits';

const MOVED = 'Tag the release.\nPublish the package.\n';
const run = vscode.commands.executeCommand;
const read = (name: string) => (fs.existsSync(pathOf(name)) ? fs.readFileSync(pathOf(name), 'utf8') : '');
const autoSave = (value?: string) => vscode.workspace.getConfiguration('files').update('autoSave', value, true);

let count = 0;

/** Moves text out of an open file. Each move has its own files, since the editor remembers closed ones. */
async function move({ existing = false, typed = '', mode = undefined as number | undefined } = {}) {
  const [source, target] = [`moves/source${++count}.md`, `moves/to${count}/target.md`];
  write(source, `# Source\n${MOVED}`);
  if (existing) write(target, '# Target\n');
  const editor = await open(source);
  if (typed) await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), typed));
  const changes = [
    { path: pathOf(source), before: `${typed}# Source\n${MOVED}`, after: `${typed}# Source\n` },
    { path: pathOf(target), before: existing ? '# Target\n' : undefined, after: `# Target\n${MOVED}`, mode },
  ];
  const apply = () => run('contextRent.applyFix', { changes: changes.map(rangeEditsOf) });
  // A save empties its file before it writes, so a read in between finds nothing. Text that is lost stays lost.
  const assertKept = () =>
    until('every line on disk', () =>
      [typed, '# Source', MOVED].every((text) => (read(source) + read(target)).includes(text)),
    );
  return { source, target, document: editor.document, apply, assertKept };
}

async function step(command: 'undo' | 'redo', name: string): Promise<void> {
  const { document } = await open(name);
  const { version } = document;
  await run('workbench.action.focusActiveEditorGroup');
  await run(command);
  await until(command, () => document.version > version);
}

describe('undoing a move', () => {
  afterEach(async () => {
    await autoSave(undefined);
    await vscode.workspace.saveAll();
    await run('workbench.action.closeAllEditors');
    remove('moves');
  });

  for (const saving of ['off', 'afterDelay']) {
    for (const typed of ['', 'Typed and not saved.\n']) {
      it(`keeps every line on disk, with auto-save ${saving} and a ${typed ? 'dirty' : 'saved'} source`, async () => {
        await autoSave(saving);
        const { source, document, apply, assertKept } = await move({ typed });
        await apply();
        await until('the saved source', () => read(source) === `${typed}# Source\n`);
        await assertKept();
        for (const command of ['undo', 'redo', 'undo'] as const) {
          await step(command, source);
          await until(`the text after ${command}`, () => document.getText().includes(MOVED) === (command === 'undo'));
          await assertKept();
          if (saving !== 'off') await until('auto-save', () => read(source) === document.getText());
          await assertKept();
        }
        await run('workbench.action.revertAndCloseActiveEditor');
        await assertKept();
      });
    }
  }

  for (const saving of ['off', 'afterDelay']) {
    it(`keeps text that moved between existing files when only one is saved, with auto-save ${saving}`, async () => {
      await autoSave(saving);
      const { source, target, document, apply, assertKept } = await move({ existing: true });
      const { document: destination } = await open(target);
      await apply();
      await assertKept();
      await step('undo', target);
      await until('the text back in its source', () => read(source) === `# Source\n${MOVED}`);
      await destination.save();
      assert.equal(read(target), '# Target\n');
      await step('redo', source);
      await until('the text in its destination', () => read(target) === `# Target\n${MOVED}`);
      await document.save();
      assert.equal(read(source), '# Source\n');
    });
  }

  it('writes a deleted destination again on redo', async () => {
    const { source, target, document, apply } = await move();
    await apply();
    await step('undo', source);
    await document.save();
    remove(target);
    await step('redo', source);
    await until('the destination', () => read(target).includes(MOVED));
  });

  it('gives the text back to a source edited since, when only the destination is undone', async () => {
    const { source, target, apply } = await move({ existing: true });
    await apply();
    assert.deepEqual([read(source), read(target)], ['# Source\n', `# Target\n${MOVED}`]);
    await (await open(source)).edit((edit) => edit.insert(new vscode.Position(0, 0), 'Later.\n'));
    await step('undo', target);
    await until('the text in the source', () => read(source) === `Later.\n# Source\n\n${MOVED}\n`);
  });

  it('leaves the source whole when the destination cannot be saved', async () => {
    const { source, target, document, apply } = await move({ existing: true });
    const destination = await open(target);
    await destination.edit((edit) => edit.insert(new vscode.Position(0, 0), 'x'));
    await destination.edit((edit) => edit.delete(new vscode.Range(0, 0, 0, 1)));
    write(target, 'Written by another program.\n');
    await apply();
    assert.deepEqual([document.getText(), read(source)], [`# Source\n${MOVED}`, `# Source\n${MOVED}`]);
    assert.equal(read(target), 'Written by another program.\n');
    await open(target);
    await run('workbench.action.revertAndCloseActiveEditor');
  });

  it('takes back saved and new files when a later one cannot be saved', async () => {
    const [first, second, created] = ['moves/first.md', 'moves/second.md', 'moves/new/created.md'];
    write(first, MOVED);
    write(second, 'Old.\n');
    const blocked = await open(second);
    await blocked.edit((edit) => edit.insert(new vscode.Position(0, 0), 'x'));
    write(second, 'Written by another program.\n');
    const changes = [
      { path: pathOf(first), before: MOVED, after: 'See the new file.\n' },
      { path: pathOf(second), before: 'xOld.\n', after: 'New.\n' },
      { path: pathOf(created), after: MOVED },
    ];
    await run('contextRent.applyFix', { changes: changes.map(rangeEditsOf) });
    assert.deepEqual([read(first), blocked.document.getText()], [MOVED, 'xOld.\n']);
    assert.ok(!fs.existsSync(pathOf('moves/new')));
    await open(second);
    await run('workbench.action.revertAndCloseActiveEditor');
  });

  if (process.platform !== 'win32') {
    it('gives a new file its mode', async () => {
      const { target, apply } = await move({ mode: 0o600 });
      await apply();
      assert.equal(fs.statSync(pathOf(target)).mode & 0o777, 0o600);
    });
  }
});
