import * as vscode from 'vscode';
import { uniqueBy } from '../base/collections';
import { difference } from '../formats/text';
import type { PricedFix } from '../plan/prices';
import { applyChanges } from './applyChanges';
import { labelText, registerCommands, type Parts } from './commands';
import type { Diagnostics } from './diagnostics';
import { CATALOG_SCHEME } from './documents';

/** Each fix is priced by a fresh analysis, so a line with many findings offers only the first few. */
const MOST_FINDINGS = 4;

export function registerQuickFixes(parts: Parts, diagnostics: Diagnostics): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions({ uri }, range, _context, token) {
      const { t } = vscode.l10n;
      const actions: vscode.CodeAction[] = [];
      const last: vscode.CodeAction[] = [];
      for (const { finding, diagnostic } of diagnostics.at(uri, range).slice(0, MOST_FINDINGS)) {
        if (token.isCancellationRequested) return [];
        for (const fix of await parts.core.findings.fixes(finding.key))
          actions.push(actionOf(fix.title, diagnostic, 'applyFix', fix));
        const { catalog, rule, subjects, key } = finding;
        if (catalog !== undefined)
          actions.push(actionOf(t('Open the catalog of {0}', catalog), diagnostic, 'openCatalog', { server: catalog }));
        if (rule === 'stale-catalog')
          actions.push(actionOf(t('Measure it again'), diagnostic, 'measureServers', { server: subjects[0] }));
        last.push(actionOf(t('Dismiss "{0}" here, with a reason…', rule), diagnostic, 'dismiss', key));
      }
      return uniqueBy([...actions, ...last], ({ title }) => title);
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider([{ scheme: 'file' }, { scheme: CATALOG_SCHEME }], provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    registerCommands(parts, {
      applyFix: (fix: PricedFix) => applyFix(parts, fix),
      dismiss: (key: string) => dismiss(parts, key),
    }),
  );
}

function actionOf(title: string, diagnostic: vscode.Diagnostic, command: string, argument: unknown): vscode.CodeAction {
  const action = new vscode.CodeAction(labelText(title), vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnostic];
  action.command = { title, command: `contextRent.${command}`, arguments: [argument] };
  return action;
}

async function dismiss({ core, budget }: Parts, key: string): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: vscode.l10n.t('Why is this fine?'),
    prompt: vscode.l10n.t('The reason goes into context-rent.yaml.'),
  });
  if (reason?.trim()) await applyChanges(budget, await core.findings.dismissal(key, reason.trim()));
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
