import * as vscode from 'vscode';
import { formatCount, formatShare } from '../base/wording';
import type { ShownPlan } from './worker/planService';
import { applyChanges } from './applyChanges';
import { labelText, registerCommands, type Parts } from './commands';

export function registerSlimming(parts: Parts): vscode.Disposable {
  const refactorings: vscode.CodeActionProvider = {
    async provideCodeActions(document, { start }) {
      if (!parts.budget.state.snapshot?.hasConfig) return [];
      const moves = await parts.core.plan.headingMoves(document.uri.fsPath, start.line + 1);
      return moves.map((move) =>
        Object.assign(new vscode.CodeAction(labelText(move.title), vscode.CodeActionKind.RefactorExtract), {
          command: { title: move.title, command: 'contextRent.applyFix', arguments: [move] },
        }),
      );
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider({ scheme: 'file', pattern: '**/*.{md,mdc}' }, refactorings, {
      providedCodeActionKinds: [vscode.CodeActionKind.RefactorExtract],
    }),
    registerCommands(parts, { plan: () => slim(parts) }),
  );
}

async function slim(parts: Parts): Promise<void> {
  const { t } = vscode.l10n;
  const { core, budget, previews } = parts;
  await budget.current();
  const plan = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: t('Pricing the steps') },
    () => core.plan.plan(),
  );
  if (plan.steps.length === 0) return void vscode.window.showInformationMessage(t('Nothing to cut was found.'));
  const ids = await pickSteps(parts, plan);
  if (ids.length === 0) return;
  const { total, changes } = await core.plan.preview(ids);
  await previews.showChanges(t('Slimming plan'), changes);
  const apply = t('Apply');
  // Not modal, so that the diff can be read first.
  if (
    (await vscode.window.showInformationMessage(t('Apply these changes? {0}', outcome(plan, total)), apply)) === apply
  )
    await applyChanges(budget, changes);
}

function outcome({ before }: ShownPlan, total: number): string {
  return vscode.l10n.t(
    'From {0} to {1} tokens: {2} less.',
    formatCount(before),
    formatCount(total),
    formatShare(1 - total / before),
  );
}

/** The title shows the recounted total of the ticked steps. */
function pickSteps({ core, log }: Parts, plan: ShownPlan): Promise<string[]> {
  const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { id: string }>();
  const ids = (): string[] => pick.selectedItems.map(({ id }) => id);
  pick.canSelectMany = true;
  pick.ignoreFocusOut = true;
  pick.title = vscode.l10n.t('Tick the steps to preview');
  pick.items = plan.steps.map(({ id, title, saves, givesUp, warnings }) => ({
    id,
    label: labelText(title),
    description: vscode.l10n.t('saves {0}', formatCount(saves)),
    detail: [labelText(givesUp), ...warnings.map((warning) => `$(warning) ${labelText(warning)}`)].join(' '),
  }));
  pick.onDidChangeSelection(async (selection) => {
    const preview = await core.plan.preview(ids()).catch((error: Error) => log.error(error));
    if (preview && selection.length === pick.selectedItems.length) pick.title = outcome(plan, preview.total);
  });
  pick.show();
  return new Promise<string[]>((resolve) => {
    pick.onDidAccept(() => resolve(ids()));
    pick.onDidHide(() => resolve([]));
  }).finally(() => pick.dispose());
}
