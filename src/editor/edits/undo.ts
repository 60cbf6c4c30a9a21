import * as vscode from 'vscode';
import { changeTimeOf } from '../../files/disk';
import { linesOf, transfersOf } from '../../files/transfers';
import { writeChanges, type FileChange } from '../../files/write';
import { appendBlock, difference } from '../../formats/text';
import type { Budget } from '../budget';
import { hasText, replaceTexts, save } from './documentEdits';
import { showFailure } from '../messages';

/** Keeps moved text on disk through the editor's own undo and redo of these changes. */
export function watchUndo(budget: Budget, changes: readonly FileChange[]): void {
  for (const { from, to, lines } of transfersOf(changes)) {
    watchLoss(budget, from, lines, to, [to.before, to.after]);
    if (to.before !== undefined) watchLoss(budget, to, lines, from, [from.after, from.before ?? '']);
  }
}

function countHeld(document: vscode.TextDocument | undefined, lines: readonly string[]): number {
  const present = linesOf(document?.getText());
  return lines.filter((line) => present.has(line)).length;
}

/** The editor still has the document of a file that was deleted. */
async function documentOf(budget: Budget, path: string): Promise<vscode.TextDocument | undefined> {
  return changeTimeOf(path) ? vscode.workspace.openTextDocument(budget.uriOf(path)) : undefined;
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
  const uri = budget.uriOf(loser.path).toString();
  const watcher = vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
    if (document.uri.toString() !== uri) return;
    const holds = countHeld(document, lines) > 0;
    if (didHold && !holds) keep(reason !== undefined).catch(showFailure);
    didHold = holds;
  });
  budget.own(watcher);
}
