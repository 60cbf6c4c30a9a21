import * as vscode from 'vscode';
import { InputError } from '../../base/errors';
import { Disk } from '../../files/disk';
import { readIfPossible } from '../../files/tree';
import { baseOf } from '../../formats/rangeEdits';
import { difference, inLineEndsOf } from '../../formats/text';
import { t } from '../messages';

const TRIES = 3;

/** Gives each document its text in one undoable edit. False if the editor refuses. */
export function replaceTexts(texts: readonly (readonly [vscode.TextDocument, string])[]): Thenable<boolean> {
  const edit = new vscode.WorkspaceEdit();
  for (const [document, wanted] of texts) {
    const current = document.getText();
    const { start, end, text } = difference(current, inLineEndsOf(current, wanted));
    edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  }
  return vscode.workspace.applyEdit(edit);
}

/** An edit is refused when another change overtakes it, so each document is tried by itself, and more than once. */
export async function putBack(document: vscode.TextDocument, text: string): Promise<void> {
  for (let tries = 0; tries < TRIES && !hasText(document, text); tries++) await replaceTexts([[document, text]]);
}

/** The editor gives a file with mixed line ends one kind. */
export function hasText(document: vscode.TextDocument, text: string): boolean {
  const current = document.getText();
  return current === inLineEndsOf(current, text);
}

export function textOnDisk(path: string): string | undefined {
  return readIfPossible(new Disk().view(), path)?.text;
}

/** The editor lets a read-only document be edited, and then never counts it as unsaved. */
export function isSaved(document: vscode.TextDocument): boolean {
  return !document.isDirty && baseOf(textOnDisk(document.uri.fsPath) ?? '') === baseOf(document.getText());
}

/** A save also reports failure when auto-save cuts in on it, so one failure says little. */
export async function save(document: vscode.TextDocument): Promise<void> {
  for (let tries = 0; tries < TRIES; tries++) if (!document.isDirty || (await document.save())) return;
  throw new InputError(t('{0} could not be saved.', document.uri.fsPath));
}
