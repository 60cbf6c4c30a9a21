import * as vscode from 'vscode';
import type { FileChange } from '../../files/write';
import { formatCount, listOf } from '../../base/wording';
import { applyChanges } from '../edits/applyChanges';
import type { Budget } from '../budget';
import { save } from '../edits/documentEdits';
import { askReason, notificationText, t } from '../messages';
import { unsavedDocuments } from '../documents';
import type { Parts } from '../commands';

export async function setCeiling({ budget, core }: Parts, given?: unknown): Promise<void> {
  const { summary, hasConfig } = (await budget.current()).snapshot;
  if (!hasConfig) return tell(t('This folder has no agent files yet, so there is nothing to hold.'), []);
  const title = t('Set the ceiling for {0}', summary.clientLabel);
  const prompt = t("It will be 2% above what the project's own items cost now. Why do they need that much?");
  const reason = typeof given === 'string' ? given : await askReason(title, prompt);
  if (reason === undefined) return;
  await budget.current();
  const { changes, ceiling, used, snapshot, path, failing } = await core.ceilings.ceiling(reason);
  await writeToDisk(budget, changes, [snapshot.path, path]);
  await budget.refresh();
  const countsUnsaved = await core.budget.concerns(unsavedDocuments().map(({ uri }) => uri.fsPath));
  const set = t('The ceiling is {0} tokens; {1} are used.', formatCount(ceiling.tokens), formatCount(used));
  tell(
    countsUnsaved ? `${set} ${t('Save your other files too, since the check reads them from disk.')}` : set,
    failing,
  );
}

export async function writeSnapshot({ budget, core }: Parts): Promise<void> {
  await budget.current();
  const { changes, path, missing, failing } = await core.ceilings.snapshot();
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
  const warning = t(
    'The check will fail without a catalog for {0}. Run Measure MCP Servers first, or list each under "unmeasured".',
    listOf(failing),
  );
  void vscode.window.showWarningMessage(notificationText(`${message} ${warning}`));
}
