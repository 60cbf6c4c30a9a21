import * as vscode from 'vscode';
import type { BudgetState } from '../budget';
import { notificationText, registerCommands, requireTrust, type Parts } from '../commands';

/** The two ways to an exact count, and the API's refinement of each saved state. */
export function registerCounters(parts: Parts): vscode.Disposable {
  const { budget, context, settings, log } = parts;
  const said = new Set<string>();
  const onChange = async ({ snapshot }: BudgetState): Promise<void> => {
    const note = snapshot?.summary.counterNote;
    if (note && !said.has(note)) {
      said.add(note);
      void vscode.window.showWarningMessage(notificationText(note));
    }
    if (snapshot?.hasConfig && snapshot.awaitsApi && (await parts.core.budget.refine())) await budget.refresh();
  };
  return vscode.Disposable.from(
    budget.onDidChange((state) => onChange(state).catch((error: Error) => log.error(error))),
    context.secrets.onDidChange(() => settings.keys.reread()),
    registerCommands(parts, {
      countExactly: () => countExactly(parts),
      countWithApi: () => countWithApi(parts),
      forgetApiKey: () => forgetApiKey(parts),
    }),
  );
}

async function countExactly({ core, budget, settings }: Parts): Promise<void> {
  const { t } = vscode.l10n;
  const download = t('Download');
  const detail = await core.vocabulary.describe();
  if (
    (await vscode.window.showInformationMessage(
      t('Download the Claude vocabulary?'),
      { modal: true, detail },
      download,
    )) !== download
  )
    return;
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: t('Downloading the vocabulary') },
    () => core.vocabulary.download(),
  );
  if (settings.personal('counter') === 'estimate') await settings.setPersonal('counter', undefined);
  await budget.refresh();
}

async function countWithApi(parts: Parts): Promise<void> {
  const { t } = vscode.l10n;
  requireTrust();
  const prompt = t(
    "Your instructions, descriptions and tool definitions will be sent to Anthropic's token-counting API on save.",
  );
  if (!(await parts.settings.keys.ask(parts.settings.anthropicAddress, { title: t('Anthropic API key'), prompt })))
    return;
  await parts.settings.setPersonal('counter', 'api');
  await parts.budget.refresh();
}

async function forgetApiKey({ settings, budget }: Parts): Promise<void> {
  if (settings.personal('counter') === 'api') await settings.setPersonal('counter', undefined);
  await settings.keys.forgetAll();
  await budget.refresh();
}
