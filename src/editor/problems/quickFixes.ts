import * as vscode from 'vscode';
import { uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { listOf } from '../../base/wording';
import { rangeEditsOf, type RangeEdits } from '../../formats/rangeEdits';
import type { PricedFix } from '../../features/plan/prices';
import { ruleOf, type RuleId } from '../../report/rules';
import { applyChanges, applyEdits } from '../edits/applyChanges';
import { fillBlank } from './blank';
import type { Budget } from '../budget';
import { labelText, notificationText, registerCommands, showFailure, type Parts } from '../commands';
import type { Diagnostics } from './diagnostics';
import { CATALOG_SCHEME } from '../documents';
import { deleteNewFile } from '../edits/restore';
import type { SentFinding } from '../worker/findingService';

/** Each fix is priced by a fresh analysis, so a line with many findings offers only the first few. */
const MOST_FINDINGS = 8;
const STATUS_MS = 8_000;

export function registerQuickFixes(parts: Parts, diagnostics: Diagnostics): vscode.Disposable {
  const { t } = vscode.l10n;
  const actionsAt = async (
    uri: vscode.Uri,
    range: vscode.Range,
    token?: vscode.CancellationToken,
  ): Promise<vscode.CodeAction[]> => {
    const actions: vscode.CodeAction[] = [];
    const last: vscode.CodeAction[] = [];
    for (const { finding, diagnostic } of diagnostics.at(uri, range).slice(0, MOST_FINDINGS)) {
      if (token?.isCancellationRequested) return [];
      for (const fix of await parts.core.findings.fixes(finding.id, finding.source.path))
        actions.push(actionOf(fix.title, diagnostic, 'applyFix', fix));
      const { catalog, rule, subjects, bugReport } = finding;
      if (bugReport !== undefined)
        actions.push(actionOf(t('Copy a summary for a bug report'), diagnostic, 'copyBugReport', bugReport));
      if (catalog !== undefined)
        actions.push(actionOf(t('Open the catalog of {0}', catalog), diagnostic, 'openCatalog', { server: catalog }));
      if (rule === 'over-limit' || rule === 'over-ceiling')
        actions.push(actionOf(t('See what to cut'), diagnostic, 'plan', undefined));
      if (finding.likeness?.isSure === false && vscode.workspace.isTrusted)
        actions.push(actionOf(t('Ask a model whether they compete…'), diagnostic, 'secondOpinion', undefined));
      if (rule === 'tool-family')
        actions.push(actionOf(t('Preview them as one tool'), diagnostic, 'previewMerge', subjects));
      if (rule === 'stale-catalog')
        actions.push(actionOf(t('Measure it again'), diagnostic, 'measureServers', { server: subjects[0] }));
      last.push(actionOf(t('Dismiss "{0}" for {1}…', rule, finding.covered), diagnostic, 'dismiss', finding));
    }
    return uniqueBy([...actions, ...last], ({ title }) => title);
  };
  // The editor has no Quick Fix menu in a read-only document, so a catalog gets a lens and a list of its own.
  const lenses: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: diagnostics.onDidChange,
    provideCodeLenses: ({ uri, lineCount }) =>
      uniqueBy(
        diagnostics
          .at(uri, new vscode.Range(0, 0, lineCount, 0))
          .filter(({ finding }) => finding.rule === 'overlap' || finding.severity !== 'hint'),
        ({ finding }) => finding.source.line,
      ).map(
        ({ diagnostic: { range } }) =>
          new vscode.CodeLens(range, { title: t('Fix…'), command: 'contextRent.showFixes', arguments: [uri, range] }),
      ),
  };
  const whenNotLenses: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: lenses.onDidChangeCodeLenses,
    provideCodeLenses: ({ uri, lineCount }) =>
      (parts.settings.showsCodeLens ? diagnostics.at(uri, new vscode.Range(0, 0, lineCount, 0)) : [])
        .filter(({ finding }) => finding.offersWhenNot)
        .map(
          ({ diagnostic: { range } }) =>
            new vscode.CodeLens(range, {
              title: t('Say when not to use it…'),
              command: 'contextRent.showFixes',
              arguments: [uri, range],
            }),
        ),
  };
  const showFixes = async (
    uri = vscode.window.activeTextEditor?.document.uri,
    range: vscode.Range | undefined = vscode.window.activeTextEditor?.selection,
  ): Promise<void> => {
    const actions = uri && range ? await actionsAt(uri, range) : [];
    if (actions.length === 0) return void vscode.window.setStatusBarMessage(t('This line has no fixes.'), STATUS_MS);
    const items = actions.map(({ title, command }) => ({ label: title, command }));
    const { command } = (await vscode.window.showQuickPick(items, { title: t('Quick Fix') })) ?? {};
    if (command) await vscode.commands.executeCommand(command.command, command.arguments?.[0]);
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider(
      [{ scheme: 'file' }, { scheme: CATALOG_SCHEME }],
      { provideCodeActions: ({ uri }, range, _context, token) => actionsAt(uri, range, token) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.languages.registerCodeLensProvider({ scheme: CATALOG_SCHEME }, lenses),
    vscode.languages.registerCodeLensProvider({ scheme: 'file' }, whenNotLenses),
    registerCommands(parts, {
      showFixes,
      applyFix: (fix: PricedFix) => applyFix(parts, fix),
      copyBugReport,
      dismiss: (finding: SentFinding) => dismiss(parts, finding),
      previewMerge: async (subjects: readonly string[]) =>
        parts.previews.showMarkdown(t('Merged tool'), await parts.core.findings.mergePreview(subjects)),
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

async function copyBugReport(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(vscode.l10n.t('Copied the summary.'), STATUS_MS);
}

async function explain({ context }: Parts, id: RuleId): Promise<void> {
  const [page = '', fragment] = ruleOf(id).docs.split('#');
  const uri = vscode.Uri.joinPath(context.extensionUri, page).with({ fragment });
  await vscode.commands.executeCommand('markdown.showPreview', uri);
}

async function dismiss({ core, budget }: Parts, { id, source, rule, covered }: SentFinding): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: vscode.l10n.t('Why is "{0}" fine for {1}?', rule, covered),
    prompt: vscode.l10n.t('The reason goes into context-rent.yaml.'),
    validateInput: (text) => (text.trim() ? undefined : vscode.l10n.t('Give a reason.')),
  });
  if (!reason?.trim()) return;
  const changes = await core.findings.dismissal(id, source.path, reason.trim());
  await applyWithUndo(budget, changes.map(rangeEditsOf));
}

async function applyFix({ budget }: Parts, { changes }: Pick<PricedFix, 'changes'>): Promise<void> {
  const blank = changes[0]?.blank;
  if (blank) sayWhatChanged(await fillBlank(budget, blank));
  else await applyWithUndo(budget, changes);
}

/** The editor's own undo does not reach a file that is out of sight, so the message offers one. */
async function applyWithUndo(budget: Budget, changes: readonly RangeEdits[]): Promise<void> {
  const before = await Promise.all(
    changes.map(async ({ path, base }) =>
      base === undefined ? undefined : (await vscode.workspace.openTextDocument(budget.uriOf(path))).getText(),
    ),
  );
  const documents = await applyEdits(budget, changes);
  const files = documents.map((document, index) => ({
    uri: document.uri,
    before: before[index],
    after: document.getText(),
  }));
  sayWhatChanged(documents, async () => {
    for (const { uri, after } of files) {
      if ((await vscode.workspace.openTextDocument(uri)).getText() !== after)
        throw new InputError(vscode.l10n.t('{0} has changed since, so nothing was undone.', uri.fsPath));
    }
    await applyChanges(
      budget,
      files.flatMap(({ uri, before, after }) =>
        before === undefined ? [] : { path: uri.fsPath, before: after, after: before },
      ),
      // Moved text must be back on disk before its new file goes.
      { alwaysSave: files.length > 1 },
    );
    for (const { uri, before } of files) if (before === undefined) await deleteNewFile(uri.fsPath);
  });
}

/** A change in front of the user needs no pop-up. */
function sayWhatChanged(documents: readonly vscode.TextDocument[], undo?: () => Promise<void>): void {
  const { t } = vscode.l10n;
  const [first] = documents;
  if (!first) return;
  const names = listOf(
    documents.map(({ uri }) => vscode.workspace.asRelativePath(uri)),
    Infinity,
  );
  const message = documents.some(({ isDirty }) => isDirty)
    ? t('Changed {0}, which is not saved yet.', names)
    : t('Wrote {0}.', names);
  if (documents.every((document) => document === vscode.window.activeTextEditor?.document))
    return void vscode.window.setStatusBarMessage(labelText(message), STATUS_MS);
  void vscode.window
    .showInformationMessage(notificationText(message), t('Open'), ...(undo ? [t('Undo')] : []))
    .then(async (chosen) => {
      if (chosen === t('Undo')) await undo?.();
      else if (chosen) await vscode.window.showTextDocument(first.uri);
    })
    .then(undefined, showFailure);
}
