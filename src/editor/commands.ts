import * as vscode from 'vscode';
import { InputError, messageOf } from '../base/errors';
import { oneLine } from '../base/wording';
import type { Location } from '../formats/text';
import type { Budget } from './budget';
import type { Core } from './core';
import type { Previews } from './edits/previews';
import type { Settings } from './settings';

/** The collaborators that every feature is handed. */
export interface Parts {
  readonly context: vscode.ExtensionContext;
  readonly core: Core;
  readonly budget: Budget;
  readonly settings: Settings;
  readonly previews: Previews;
  readonly log: vscode.LogOutputChannel;
}

/**
 * Registers `contextRent.<name>` for each entry. A command stays with the folder that it started in.
 * A failure becomes one message, and a cancellation none.
 */
export function registerCommands(
  { budget, log }: Parts,
  commands: Record<string, (...args: never[]) => unknown>,
): vscode.Disposable {
  const register = ([name, run]: [string, (...args: never[]) => unknown]): vscode.Disposable =>
    vscode.commands.registerCommand(`contextRent.${name}`, async (...args: never[]) => {
      try {
        return await budget.within(() => run(...args));
      } catch (error) {
        if (error instanceof Error && error.name === 'AbortError') return undefined;
        if (!(error instanceof InputError)) log.error(error instanceof Error ? error : messageOf(error));
        return showFailure(error);
      }
    });
  return vscode.Disposable.from(...Object.entries(commands).map(register));
}

export function showFailure(error: unknown): void {
  const message = `Context Rent: ${notificationText(messageOf(error))}`;
  if (error instanceof TrustError)
    void vscode.window
      .showWarningMessage(message, vscode.l10n.t('Manage Workspace Trust'))
      .then((chosen) => chosen && vscode.commands.executeCommand('workbench.trust.manage'));
  else void vscode.window.showErrorMessage(message);
}

/** Notifications turn `[text](command:…)` into a link. */
export function notificationText(text: string): string {
  return oneLine(text).replaceAll('](', ']\u200b(');
}

/** Labels turn `$(name)` into an icon. */
export function labelText(text: string): string {
  return oneLine(text).replaceAll('$(', '$\u200b(');
}

export function rangeOf({ line, column, endLine, endColumn }: Location): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

class TrustError extends InputError {}

export function requireTrust(reason = vscode.l10n.t('Nothing is started or sent in Restricted Mode.')): void {
  if (!vscode.workspace.isTrusted) throw new TrustError(vscode.l10n.t('{0} Trust this workspace first.', reason));
}
