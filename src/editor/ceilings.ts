import * as vscode from 'vscode';
import type { SnapshotPlan } from '../analysis/snapshot';
import { formatCount, listOf } from '../base/wording';
import { applyChanges } from './applyChanges';
import { notificationText, registerCommands, type Parts } from './commands';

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
  const { changes, ceiling, used, snapshot } = await core.ceilings.planCeiling(reason);
  await applyChanges(budget, changes);
  await budget.refresh();
  tell(t('The ceiling is {0} tokens; {1} are used.', formatCount(ceiling.tokens), formatCount(used)), snapshot);
}

async function writeSnapshot({ budget, core }: Parts): Promise<void> {
  const { t } = vscode.l10n;
  await budget.current();
  const plan = await core.ceilings.planSnapshot();
  const [document] = plan.changes.length > 0 ? await applyChanges(budget, plan.changes) : [];
  if (document) await vscode.window.showTextDocument(document);
  tell(document ? t('Review the catalog snapshot, then commit it.') : t('There is nothing new to write.'), plan);
}

function tell(message: string, { missing }: SnapshotPlan): void {
  if (missing.length === 0) return void vscode.window.showInformationMessage(message);
  const warning = vscode.l10n.t(
    'The check will fail without a catalog for {0}. Run Measure MCP Servers first, or list each under "unmeasured".',
    listOf(missing),
  );
  void vscode.window.showWarningMessage(notificationText(`${message} ${warning}`));
}
