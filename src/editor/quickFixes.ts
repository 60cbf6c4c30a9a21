import * as vscode from 'vscode';
import { uniqueBy } from '../base/collections';
import { difference } from '../formats/text';
import type { PricedFix } from '../plan/trial';
import { applyChanges } from './applyChanges';
import { labelText, registerCommands, type Parts } from './commands';
import type { Diagnostics } from './diagnostics';

/** Each fix is priced by a fresh analysis, so a line with many findings offers only the first few. */
const MOST_FINDINGS = 4;

export function registerQuickFixes(parts: Parts, diagnostics: Diagnostics): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions({ uri }, range, _context, token) {
      const actions: vscode.CodeAction[] = [];
      for (const { finding, diagnostic } of diagnostics.at(uri, range).slice(0, MOST_FINDINGS)) {
        if (token.isCancellationRequested) return [];
        for (const fix of await parts.core.findings.fixes(finding.key))
          actions.push(actionOf(fix.title, diagnostic, 'applyFix', fix));
      }
      return uniqueBy(actions, ({ title }) => title);
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    registerCommands(parts, { applyFix: (fix: PricedFix) => applyFix(parts, fix) }),
  );
}

function actionOf(title: string, diagnostic: vscode.Diagnostic, command: string, argument: unknown): vscode.CodeAction {
  const action = new vscode.CodeAction(labelText(title), vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnostic];
  action.command = { title, command: `contextRent.${command}`, arguments: [argument] };
  return action;
}

async function applyFix({ budget }: Parts, { changes, refine }: PricedFix): Promise<void> {
  const [document] = await applyChanges(budget, changes);
  const [change] = changes;
  if (refine === undefined || !document || !change) return;
  const added = difference(change.before ?? '', change.after);
  const found = document.getText().indexOf(refine, added.start);
  const [start, end] =
    found < 0 ? [added.start + added.text.length, added.start + added.text.length] : [found, found + refine.length];
  await vscode.window.showTextDocument(document, {
    selection: new vscode.Range(document.positionAt(start), document.positionAt(end)),
  });
}
