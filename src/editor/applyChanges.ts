import * as vscode from 'vscode';
import { InputError } from '../base/errors';
import type { FileChange } from '../files/write';
import { difference, inLineEndsOf } from '../formats/text';
import type { Budget } from './budget';

/** Applies changes as one undoable edit, or none of them if a file is no longer as it was when they were planned. */
export async function applyChanges(budget: Budget, changes: readonly FileChange[]): Promise<vscode.TextDocument[]> {
  const edit = new vscode.WorkspaceEdit();
  const wasSaved: vscode.Uri[] = [];
  for (const { path, before, after } of changes) {
    const uri = budget.uriOf(path);
    const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
    const current = document?.getText();
    // The editor gives a file with mixed line ends one kind.
    const planned = before === undefined ? undefined : inLineEndsOf(current ?? '', before);
    if (current !== planned)
      throw new InputError(vscode.l10n.t('{0} has changed since this edit was planned, so nothing was changed.', path));
    if (!document?.isDirty) wasSaved.push(uri);
    if (!document || current === undefined) {
      edit.createFile(uri, { contents: Buffer.from(after) });
      continue;
    }
    const { start, end, text } = difference(current, inLineEndsOf(current, after));
    edit.replace(uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  }
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new InputError(vscode.l10n.t('The editor refused the edit, so nothing was changed.'));
  const isVisible = (uri: vscode.Uri): boolean =>
    vscode.window.visibleTextEditors.some(({ document }) => document.uri.toString() === uri.toString());
  // An edit out of sight would otherwise stay unsaved, and the agent would never see it.
  for (const uri of wasSaved.filter((candidate) => changes.length > 1 || !isVisible(candidate)))
    await (await vscode.workspace.openTextDocument(uri)).save();
  return Promise.all(changes.map(({ path }) => vscode.workspace.openTextDocument(budget.uriOf(path))));
}
