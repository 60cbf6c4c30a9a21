import fs from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../base/errors';
import { listOf } from '../base/wording';
import { ancestors } from '../files/paths';
import { retrying } from '../files/retry';
import { linesOf, transfersOf } from '../files/transfers';
import { writeChanges, type FileChange } from '../files/write';
import { appendBlock, difference } from '../formats/text';
import type { Budget } from './budget';
import { notificationText, showFailure } from './commands';
import { hasText, replaceTexts, save } from './documentEdits';

const SAME_UNDO_MS = 200;

/** Keeps moved text on disk through undo and redo of changes that were just applied, and says what undo leaves. */
export function watchUndo(budget: Budget, changes: readonly FileChange[]): void {
  for (const { from, to, lines } of transfersOf(changes)) {
    watchLoss(budget, from, lines, to, [to.before, to.after]);
    if (to.before !== undefined) watchLoss(budget, to, lines, from, [from.after, from.before ?? '']);
  }
  let offer: NodeJS.Timeout | undefined;
  for (const { path, before } of changes) {
    if (before === undefined) continue;
    onChange(budget, path, ({ document, reason }) => {
      if (reason !== vscode.TextDocumentChangeReason.Undo || !hasText(document, before)) return;
      // One undo reaches every file, and the editor hides a burst of equal notifications.
      clearTimeout(offer);
      offer = setTimeout(() => void offerDeletion(budget, changes).catch(showFailure), SAME_UNDO_MS);
    });
  }
}

function onChange(
  budget: Budget,
  path: string,
  listener: (event: vscode.TextDocumentChangeEvent) => void,
): vscode.Disposable {
  const uri = budget.uriOf(path).toString();
  return budget.own(
    vscode.workspace.onDidChangeTextDocument((event) => event.document.uri.toString() === uri && listener(event)),
  );
}

function countHeld(document: vscode.TextDocument | undefined, lines: readonly string[]): number {
  const present = linesOf(document?.getText());
  return lines.filter((line) => present.has(line)).length;
}

/** The editor still has the document of a file that was deleted. */
async function documentOf(budget: Budget, path: string): Promise<vscode.TextDocument | undefined> {
  return fs.existsSync(path) ? vscode.workspace.openTextDocument(budget.uriOf(path)) : undefined;
}

/** When undo or redo takes the lines out of one file, puts them into the other and saves it. */
function watchLoss(
  budget: Budget,
  loser: FileChange,
  lines: readonly string[],
  keeper: FileChange,
  [without, withLines]: readonly [string | undefined, string],
): void {
  const keep = async (isUndoOrRedo: boolean): Promise<void> => {
    const document = await documentOf(budget, keeper.path);
    const isKept = countHeld(document, lines) > 0;
    // The user has deleted the text, or moved it somewhere else.
    if (!isUndoOrRedo) return void (isKept || watcher.dispose());
    if (!document) return writeChanges([{ ...keeper, before: undefined, after: withLines }]);
    if (!isKept) {
      const moved = difference(without ?? '', withLines).text;
      const text = hasText(document, without ?? '') ? withLines : appendBlock(document.getText(), moved);
      // The editor refuses this when the same undo has just reached that file too.
      await replaceTexts([[document, text]]);
    }
    await save(document);
  };
  const applied = linesOf(loser.after);
  let didHold = lines.some((line) => applied.has(line));
  const watcher = onChange(budget, loser.path, ({ document, reason }) => {
    const holds = countHeld(document, lines) > 0;
    if (didHold && !holds) keep(reason !== undefined).catch(showFailure);
    didHold = holds;
  });
}

async function offerDeletion(budget: Budget, changes: readonly FileChange[]): Promise<void> {
  const { t } = vscode.l10n;
  const nameOf = (path: string): string => vscode.workspace.asRelativePath(budget.uriOf(path));
  const left = changes.filter(({ path, before }) => before === undefined && fs.existsSync(path));
  if (left.length === 0) return;
  const names = left.map(({ path }) => nameOf(path));
  const shown = names.length > 3 ? [...names.slice(0, 2), t('{0} more', names.length - 2)] : names;
  const message = t('Undo keeps new files, so that no text is lost. Still on disk: {0}.', listOf(shown));
  if (!(await vscode.window.showInformationMessage(notificationText(message), t('Save and Delete New Files')))) return;
  for (const { from, lines } of transfersOf(changes).filter(({ to }) => left.includes(to))) {
    const source = await documentOf(budget, from.path);
    if (!source || countHeld(source, lines) < lines.length)
      throw new InputError(t('{0} does not have the moved text back, so nothing was deleted.', nameOf(from.path)));
  }
  for (const { path, after } of left) {
    const document = await documentOf(budget, path);
    if (document && !hasText(document, after))
      throw new InputError(t('{0} has been edited, so nothing was deleted.', nameOf(path)));
  }
  for (const { path, before } of changes)
    if (before !== undefined) await save(await vscode.workspace.openTextDocument(budget.uriOf(path)));
  for (const { path } of left) {
    retrying(() => fs.rmSync(path, { force: true }));
    for (const folder of ancestors(dirname(path))) {
      if (!fs.existsSync(folder) || fs.readdirSync(folder).length > 0) break;
      retrying(() => fs.rmdirSync(folder));
    }
  }
}
