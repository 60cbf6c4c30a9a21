import * as vscode from 'vscode';
import { InputError } from '../../base/errors';
import { inSafeOrder } from '../../files/transfers';
import { writeChanges, type FileChange } from '../../files/write';
import { baseOf, rangeEditsOf, type RangeEdits } from '../../formats/rangeEdits';
import { replaceSpans } from '../../formats/text';
import type { Budget } from '../budget';
import { isSaved, putBack, save } from './documentEdits';
import { restore } from './restore';
import { watchUndo } from './undo';
import { t } from '../messages';
import { rangeOf } from '../documents';

export function applyChanges(
  budget: Budget,
  changes: readonly FileChange[],
  options?: { alwaysSave: boolean },
): Promise<vscode.TextDocument[]> {
  return applyEdits(budget, changes.map(rangeEditsOf), options);
}

/**
 * Applies edits, or none of them if a file is no longer as it was when they were planned, or cannot be written.
 * Existing files change in one undoable edit. New files are written outside it, since undo would delete them
 * while the text that it restores is still unsaved.
 */
export async function applyEdits(
  budget: Budget,
  files: readonly RangeEdits[],
  { alwaysSave = files.length > 1 } = {},
): Promise<vscode.TextDocument[]> {
  const open = (path: string): Thenable<vscode.TextDocument> => vscode.workspace.openTextDocument(budget.uriOf(path));
  const edit = new vscode.WorkspaceEdit();
  const changes: (FileChange & { readonly document?: vscode.TextDocument })[] = [];
  for (const { path, base, edits, mode } of files) {
    if (base === undefined) {
      changes.push({ path, after: edits.map(({ text }) => text).join(''), mode });
      continue;
    }
    const document = await openAsPlanned(budget, path, base);
    const before = document.getText();
    const replacements = edits.map(({ range, text }) => {
      const { start, end } = rangeOf(range);
      edit.replace(document.uri, rangeOf(range), text);
      return { start: document.offsetAt(start), end: document.offsetAt(end), text };
    });
    changes.push({ path, before, after: replaceSpans(before, replacements), document });
  }
  const edited = inSafeOrder(changes).flatMap(({ document, before = '', ...change }) =>
    document ? { ...change, document, before } : [],
  );
  // An edit out of sight would otherwise stay unsaved, and the agent would never see it.
  const toSave = edited.filter(({ document }) => alwaysSave || !(document.isDirty || isVisible(document)));
  const created = changes.filter(({ before }) => before === undefined);
  writeChanges(created);
  try {
    if (edited.length > 0 && !(await vscode.workspace.applyEdit(edit)))
      throw new InputError(t('The editor refused the edit, so nothing was changed.'));
    const locked = edited.find(({ document }) => !document.isDirty && !isSaved(document));
    if (locked) throw new InputError(t('{0} is read-only, so nothing was changed.', locked.document.uri.fsPath));
    for (const { document } of toSave) await save(document);
  } catch (error) {
    const saved = edited.filter(({ document }) => isSaved(document));
    const unsaved = edited.filter((one) => !saved.includes(one) && one.document.getText() !== one.before);
    // Auto-save would take moved text out of a source whose destination is not on disk.
    for (const { document, before } of unsaved) await putBack(document, before);
    const written = saved.filter(({ document, before }) => document.getText() !== before);
    await restore([...written, ...created]);
    throw error;
  }
  if (changes.length > 1 && edited.length > 0) watchUndo(budget, changes);
  return Promise.all(changes.map(({ path }) => open(path)));
}

async function openAsPlanned(budget: Budget, path: string, base: string | undefined): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(budget.uriOf(path)).then(undefined, () => undefined);
  if (!document || baseOf(document.getText()) !== base)
    throw new InputError(t('{0} has changed since this edit was planned, so nothing was changed.', path));
  return document;
}

function isVisible(document: vscode.TextDocument): boolean {
  return vscode.window.visibleTextEditors.some((editor) => editor.document === document);
}
