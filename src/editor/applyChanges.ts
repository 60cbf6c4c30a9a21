import fs from 'node:fs';
import * as vscode from 'vscode';
import { InputError } from '../base/errors';
import { inSafeOrder } from '../files/transfers';
import { writeChanges, type FileChange } from '../files/write';
import type { Budget } from './budget';
import { hasText, replaceTexts, save } from './documentEdits';
import { watchUndo } from './undo';

/**
 * Applies changes, or none of them if a file is no longer as it was when they were planned.
 * Existing files change in one undoable edit. New files are written outside it, since undo would delete them
 * while the text that it restores is still unsaved.
 */
export async function applyChanges(
  budget: Budget,
  changes: readonly FileChange[],
  { alwaysSave = changes.length > 1 } = {},
): Promise<vscode.TextDocument[]> {
  const { t } = vscode.l10n;
  const open = (path: string): Thenable<vscode.TextDocument> => vscode.workspace.openTextDocument(budget.uriOf(path));
  const edited: { document: vscode.TextDocument; before: string; after: string }[] = [];
  for (const { path, before, after } of inSafeOrder(changes)) {
    if (before === undefined) continue;
    const document = await open(path).then(undefined, () => undefined);
    if (!document || !hasText(document, before))
      throw new InputError(t('{0} has changed since this edit was planned, so nothing was changed.', path));
    edited.push({ document, before, after });
  }
  // An edit out of sight would otherwise stay unsaved, and the agent would never see it.
  const toSave = edited.filter(({ document }) => alwaysSave || !(document.isDirty || isVisible(document)));
  const created = changes.filter(({ before }) => before === undefined);
  writeChanges(created);
  if (edited.length > 0 && !(await replaceTexts(edited.map(({ document, after }) => [document, after])))) {
    for (const { path } of created) fs.rmSync(path);
    throw new InputError(t('The editor refused the edit, so nothing was changed.'));
  }
  for (const [index, { document }] of toSave.entries()) {
    await save(document).catch(async (error: unknown) => {
      // Auto-save would take moved text out of a source whose destination is not on disk.
      await replaceTexts(toSave.slice(index).map((rest) => [rest.document, rest.before]));
      throw error;
    });
  }
  if (changes.length > 1 && edited.length > 0) watchUndo(budget, changes);
  return Promise.all(changes.map(({ path }) => open(path)));
}

function isVisible(document: vscode.TextDocument): boolean {
  return vscode.window.visibleTextEditors.some((editor) => editor.document === document);
}
