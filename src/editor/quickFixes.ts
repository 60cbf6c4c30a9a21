import * as vscode from 'vscode';
import { uniqueBy } from '../base/collections';
import type { PricedFix } from '../features/plan/prices';
import { ruleOf, type RuleId } from '../report/rules';
import { applyChanges, applyEdits } from './applyChanges';
import { labelText, rangeOf, registerCommands, type Parts } from './commands';
import type { Diagnostics } from './diagnostics';
import { CATALOG_SCHEME } from './documents';
import type { SentFinding } from './worker/findingService';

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
        for (const fix of await parts.core.findings.fixes(finding.id, finding.source.path))
          actions.push(actionOf(fix.title, diagnostic, 'applyFix', fix));
        const { catalog, rule, subjects } = finding;
        if (catalog !== undefined)
          actions.push(actionOf(t('Open the catalog of {0}', catalog), diagnostic, 'openCatalog', { server: catalog }));
        if (rule === 'stale-catalog')
          actions.push(actionOf(t('Measure it again'), diagnostic, 'measureServers', { server: subjects[0] }));
        last.push(actionOf(t('Dismiss "{0}" here, with a reason…', rule), diagnostic, 'dismiss', finding));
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
      dismiss: (finding: SentFinding) => dismiss(parts, finding),
      explainRule: (id: RuleId) => explain(parts, id),
    }),
  );
}

function actionOf(title: string, diagnostic: vscode.Diagnostic, command: string, argument: unknown): vscode.CodeAction {
  const action = new vscode.CodeAction(labelText(title), vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnostic];
  action.command = { title, command: `contextRent.${command}`, arguments: [argument] };
  return action;
}

async function explain({ context }: Parts, id: RuleId): Promise<void> {
  const [page = '', fragment] = ruleOf(id).docs.split('#');
  const uri = vscode.Uri.joinPath(context.extensionUri, page).with({ fragment });
  await vscode.commands.executeCommand('markdown.showPreview', uri);
}

async function dismiss({ core, budget }: Parts, { id, source }: SentFinding): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: vscode.l10n.t('Why is this fine?'),
    prompt: vscode.l10n.t('The reason goes into context-rent.yaml.'),
  });
  if (reason?.trim()) await applyChanges(budget, await core.findings.dismissal(id, source.path, reason.trim()));
}

async function applyFix({ budget }: Parts, { changes, refine }: PricedFix): Promise<void> {
  const [document] = await applyEdits(budget, changes);
  const added = changes[0]?.edits[0];
  if (refine === undefined || !document || !added) return;
  const start = document.getText().indexOf(refine, document.offsetAt(rangeOf(added.range).start));
  if (start < 0) return;
  await vscode.window.showTextDocument(document, {
    selection: new vscode.Range(document.positionAt(start), document.positionAt(start + refine.length)),
  });
}
