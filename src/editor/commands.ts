import * as vscode from 'vscode';
import { InputError } from '../base/errors';
import type { Budget } from './budget';
import type { Link } from './core';
import type { Previews } from './edits/previews';
import type { Settings } from './settings';
import { labelText, logFailure, showFailure } from './messages';

/** The collaborators that every feature is handed. */
export interface Parts extends Link {
  readonly context: vscode.ExtensionContext;
  /** Keeps resources until the extension ends. Listeners of our own emitters end with those, and need no keeping. */
  readonly own: (...resources: vscode.Disposable[]) => void;
  readonly budget: Budget;
  readonly settings: Settings;
  readonly previews: Previews;
}

/**
 * Registers `contextRent.<name>` for each entry. A command stays with the folder that it started in.
 * A failure becomes one message, and a cancellation none.
 */
export function registerCommands(parts: Parts, all: Record<string, (parts: Parts, ...args: never[]) => unknown>): void {
  const onFailure = (error: unknown): void => {
    if (error instanceof Error && error.name === 'AbortError') return;
    if (!(error instanceof InputError)) logFailure(error);
    showFailure(error);
  };
  for (const [name, run] of Object.entries(all)) {
    const handler = (...args: never[]): unknown => parts.budget.within(() => run(parts, ...args)).catch(onFailure);
    parts.own(vscode.commands.registerCommand(`contextRent.${name}`, handler));
  }
}

export function runCommand(name: string, ...args: unknown[]): Thenable<unknown> {
  return vscode.commands.executeCommand(`contextRent.${name}`, ...args);
}

export function commandOf(title: string, name: string, ...args: unknown[]): vscode.Command {
  return { title: labelText(title), command: `contextRent.${name}`, arguments: args };
}

export function codeActionOf(command: vscode.Command, fixed?: vscode.Diagnostic): vscode.CodeAction {
  const kind = fixed ? vscode.CodeActionKind.QuickFix : vscode.CodeActionKind.RefactorExtract;
  return Object.assign(new vscode.CodeAction(command.title, kind), { command, diagnostics: fixed && [fixed] });
}
