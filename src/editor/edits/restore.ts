import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { listOf } from '../../base/wording';
import { ancestors } from '../../files/paths';
import { inSafeOrder } from '../../files/transfers';
import { writeChanges, type FileChange } from '../../files/write';
import { save, textOnDisk } from './documentEdits';
import { confirm, t } from '../messages';

// The paths here are the editor's own, and `after` is the text as it was saved.

/** Whether a file, with any unsaved typing, is as the change left it, as it was before, or neither. */
export function stateOf({ path, before, after }: FileChange): 'applied' | 'undone' | 'edited' {
  const now = tidied(unsavedDocument(path)?.getText() ?? textOnDisk(path));
  if (now === tidied(after)) return 'applied';
  return now === tidied(before) ? 'undone' : 'edited';
}

export function isUndoneOnDisk(change: FileChange): boolean {
  return stateOf(change) === 'undone' && !unsavedDocument(change.path);
}

/** Takes the changes back on disk, and asks first if that discards later edits. False if the user declines. */
export async function undoChanges(
  changes: readonly FileChange[],
  agreed: readonly FileChange[] = [],
): Promise<boolean> {
  const edited = changes.filter((change) => stateOf(change) === 'edited');
  if (edited.some((change) => !agreed.includes(change))) {
    const names = edited.map(({ path }) => vscode.workspace.asRelativePath(path));
    const detail = t('Undo would discard the later edits to {0}.', listOf(names, Infinity));
    const question = t('Undo, and discard the edits made since?');
    const isAgreed = await confirm('Warning', question, detail, t('Discard Edits and Undo'));
    // An agent may go on editing while the question is open.
    return isAgreed && undoChanges(changes, edited);
  }
  // An unsaved document would not follow its file. Those that got text back come first.
  for (const { path } of inSafeOrder(changes).toReversed()) {
    const document = unsavedDocument(path);
    if (document) await save(document);
  }
  await restore(changes);
  return true;
}

/** Writes past the editor, whose save actions would tidy the old text. New files go last, once their text is back. */
export async function restore(changes: readonly FileChange[]): Promise<void> {
  const writes = changes.flatMap(({ path, before }) =>
    before === undefined ? [] : { path, before: textOnDisk(path), after: before },
  );
  writeChanges(writes.filter(({ before, after }) => before !== after));
  for (const { path, before } of changes) if (before === undefined) await deleteNewFile(path);
}

/** The folders that this leaves empty go too. */
export async function deleteNewFile(path: string): Promise<void> {
  const { fs } = vscode.workspace;
  if (textOnDisk(path) !== undefined) await fs.delete(vscode.Uri.file(path));
  for (const folder of ancestors(dirname(path))) {
    const uri = vscode.Uri.file(folder);
    const entries = await fs.readDirectory(uri).then(undefined, () => undefined);
    const isRoot = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath === uri.fsPath;
    if (!entries || entries.length > 0 || isRoot || (await fs.stat(uri)).type !== vscode.FileType.Directory) return;
    await fs.delete(uri);
  }
}

function unsavedDocument(path: string): vscode.TextDocument | undefined {
  const wanted = vscode.Uri.file(path).toString();
  return vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.toString() === wanted);
}

/** Without the white space that saving adds and trims. */
function tidied(text: string | undefined): string | undefined {
  return text
    ?.split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}
