import * as vscode from 'vscode';
import type { FileChange } from '../../files/write';
import { formatCount, listOf } from '../../base/wording';
import { applyChanges } from '../edits/applyChanges';
import type { Budget } from '../budget';
import { notificationText, registerCommands, type Parts } from '../commands';
import { save } from '../edits/documentEdits';
import { isLocalFile } from '../documents';

export function registerCeilings(parts: Parts): vscode.Disposable {
  return registerCommands(parts, {
    setCeiling: (reason?: unknown) => setCeiling(parts, typeof reason === 'string' ? reason : undefined),
    writeSnapshot: () => writeSnapshot(parts),
  });
}

async function setCeiling({ budget, core }: Parts, given?: string): Promise<void> {
  const { t } = vscode.l10n;
  const { summary } = (await budget.current()).snapshot;
  const reason =
    given ??
    (await vscode.window.showInputBox({
      title: t('Set the ceiling for {0}', summary.clientLabel),
      prompt: t("It will be 2% above what the project's own items cost now. Why do they need that much?"),
      validateInput: (text) => (text.trim() ? undefined : t('Give a reason.')),
    }));
  if (reason === undefined) return;
  await budget.current();
  const { changes, ceiling, used, snapshot, path, failing } = await core.ceilings.planCeiling(reason);
  await writeToDisk(budget, changes, [snapshot.path, path]);
  await budget.refresh();
  const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && isLocalFile(document));
  const countsUnsaved = await core.budget.concerns(unsaved.map(({ uri }) => uri.fsPath));
  const set = t('The ceiling is {0} tokens; {1} are used.', formatCount(ceiling.tokens), formatCount(used));
  tell(
    countsUnsaved ? `${set} ${t('Save your other files too, since the check reads them from disk.')}` : set,
    failing,
  );
}

async function writeSnapshot({ budget, core }: Parts): Promise<void> {
  const { t } = vscode.l10n;
  await budget.current();
  const { changes, path, missing, failing } = await core.ceilings.planSnapshot();
  const [document] = await writeToDisk(budget, changes, [path]);
  if (document) await vscode.window.showTextDocument(document);
  const done = document ? t('Review the catalog snapshot, then commit it.') : t('There is nothing new to write.');
  const others = missing.filter((name) => !failing.includes(name));
  tell(others.length > 0 ? `${done} ${t('There is no catalog for {0} yet.', listOf(others))}` : done, failing);
}

/** A file that needs no change may still have what is wanted only in unsaved text. */
async function writeToDisk(
  budget: Budget,
  changes: readonly FileChange[],
  paths: readonly string[],
): Promise<vscode.TextDocument[]> {
  const changed = await applyChanges(budget, changes, { alwaysSave: true });
  const uris = paths.map((path) => budget.uriOf(path).toString());
  for (const document of vscode.workspace.textDocuments)
    if (uris.includes(document.uri.toString())) await save(document);
  return changed;
}

function tell(message: string, failing: readonly string[]): void {
  if (failing.length === 0) return void vscode.window.showInformationMessage(notificationText(message));
  const warning = vscode.l10n.t(
    'The check will fail without a catalog for {0}. Run Measure MCP Servers first, or list each under "unmeasured".',
    listOf(failing),
  );
  void vscode.window.showWarningMessage(notificationText(`${message} ${warning}`));
}
