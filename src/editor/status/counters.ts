import * as vscode from 'vscode';
import type { BudgetState } from '../budget';
import { confirm, logFailure, notificationText, requireTrust, t } from '../messages';
import { registerCommands, type Parts } from '../commands';

/** The two ways to an exact count, and the API's refinement of each saved state. */
export function registerCounters(parts: Parts): void {
  const { budget, context, settings } = parts;
  const said = new Set<string>();
  const onChange = async ({ snapshot }: BudgetState): Promise<void> => {
    const note = snapshot?.summary.counterNote;
    if (note && !said.has(note)) {
      said.add(note);
      void vscode.window.showWarningMessage(notificationText(note));
    }
    if (snapshot?.hasConfig && snapshot.awaitsApi && (await parts.core.budget.refine())) await budget.refresh();
  };
  budget.onDidChange((state) => onChange(state).catch(logFailure));
  parts.own(context.secrets.onDidChange(() => settings.keys.reread()));
  registerCommands(parts, { countExactly, countWithApi, forgetApiKey });
}

async function countExactly({ core, budget, settings }: Parts): Promise<void> {
  const detail = await core.models.describeVocabulary();
  if (!(await confirm('Information', t('Download the Claude vocabulary?'), detail, t('Download')))) return;
  const progress = { location: vscode.ProgressLocation.Window, title: t('Downloading the vocabulary') };
  await vscode.window.withProgress(progress, () => core.models.getVocabulary());
  if (settings.personal('counter') === 'estimate') await settings.setPersonal('counter', undefined);
  await budget.refresh();
}

async function countWithApi({ settings, budget }: Parts): Promise<void> {
  requireTrust();
  const prompt = t(
    "Your instructions, descriptions and tool definitions will be sent to Anthropic's token-counting API on save.",
  );
  if (!(await settings.keys.ask(settings.anthropicAddress, { title: t('Anthropic API key'), prompt }))) return;
  await settings.setPersonal('counter', 'api');
  await budget.refresh();
}

async function forgetApiKey({ settings, budget }: Parts): Promise<void> {
  if (settings.personal('counter') === 'api') await settings.setPersonal('counter', undefined);
  await settings.keys.forgetAll();
  await budget.refresh();
}
