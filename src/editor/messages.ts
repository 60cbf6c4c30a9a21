import * as vscode from 'vscode';
import { InputError, messageOf } from '../base/errors';
import { lazy } from '../base/memo';
import { oneLine } from '../base/wording';
import type { Run } from './worker/channel';

const FLASH_MS = 12_000;

export const { t } = vscode.l10n;

export const log = lazy(() => vscode.window.createOutputChannel('Context Rent', { log: true }));

export function logFailure(error: unknown): void {
  log().error(error instanceof Error ? error : messageOf(error));
}

export function showFailure(error: unknown): void {
  const message = `Context Rent: ${notificationText(messageOf(error))}`;
  if (error instanceof TrustError)
    void vscode.window
      .showWarningMessage(message, t('Manage Workspace Trust'))
      .then((chosen) => chosen && vscode.commands.executeCommand('workbench.trust.manage'));
  else void vscode.window.showErrorMessage(message);
}

class TrustError extends InputError {}

export function requireTrust(reason = t('Nothing is started or sent in Restricted Mode.')): void {
  if (!vscode.workspace.isTrusted) throw new TrustError(t('{0} Trust this workspace first.', reason));
}

/** Notifications turn `[text](command:…)` into a link. */
export function notificationText(text: string): string {
  return oneLine(text).replaceAll('](', ']\u200b(');
}

/** Labels turn `$(name)` into an icon. */
export function labelText(text: string): string {
  return oneLine(text).replaceAll('$(', '$\u200b(');
}

/** Shows a message in the status bar for a moment. */
export function flash(message: string): void {
  vscode.window.setStatusBarMessage(labelText(message), FLASH_MS);
}

export async function copy(text: string, message: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  flash(message);
}

/** Asks in a dialog. True if the user presses `button`. */
export async function confirm(
  kind: 'Information' | 'Warning',
  question: string,
  detail: string,
  button: string,
): Promise<boolean> {
  return (await vscode.window[`show${kind}Message`](oneLine(question), { modal: true, detail }, button)) === button;
}

/** A single value needs no question. */
export async function pickOne<T>(
  values: readonly T[],
  labelOf: (value: T) => string,
  options: vscode.QuickPickOptions,
): Promise<T | undefined> {
  const items = values.map((value) => ({ label: labelText(labelOf(value)), value }));
  return values.length > 1 ? (await vscode.window.showQuickPick(items, options))?.value : values[0];
}

export function askReason(title: string, prompt: string): Thenable<string | undefined> {
  const validateInput = (text: string): string | undefined => (text.trim() ? undefined : t('Give a reason.'));
  return vscode.window.showInputBox({ title, prompt, validateInput });
}

export async function askRevision(value?: string): Promise<string | undefined> {
  return (
    await vscode.window.showInputBox({ title: t('Compare with'), prompt: t('A branch, tag or commit'), value })
  )?.trim();
}

/** Shows the task's progress, with a button that cancels it alone. */
export async function withCancel<T>(title: string, task: (run: Run<string>) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: notificationText(title), cancellable: true };
  return vscode.window.withProgress(options, (progress, token) =>
    task({ signal: signalOf(token), report: (message) => progress.report({ message: notificationText(message) }) }),
  );
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
