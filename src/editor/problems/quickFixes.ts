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
import type { Diagnostics, Entry } from './diagnostics';
import { CATALOG_SCHEME } from '../documents';
import { deleteNewFile } from '../edits/restore';
import type { SentFinding } from '../worker/findingService';
import { askReason, copy, flash, notificationText, showFailure, t } from '../messages';
import { codeActionOf, commandOf, registerCommands, type Parts } from '../commands';

/** Each fix is priced by a fresh analysis, so a line with many findings offers only the first few. */
const MOST_FINDINGS = 8;

export function registerQuickFixes(parts: Parts, diagnostics: Diagnostics): void {
  const lensesOf = (title: string, choose: (entries: readonly Entry[]) => Entry[]): vscode.CodeLensProvider => ({
    onDidChangeCodeLenses: diagnostics.onDidChange,
    provideCodeLenses: ({ uri }) =>
      choose(diagnostics.at(uri)).map(
        ({ diagnostic: { range } }) => new vscode.CodeLens(range, commandOf(title, 'showFixes', uri, range)),
      ),
  });
  // The editor has no Quick Fix menu in a read-only document, so a catalog gets a lens and a list of its own.
  const inCatalogs = lensesOf(t('Fix…'), (entries) =>
    uniqueBy(
      entries.filter(({ finding }) => finding.rule === 'overlap' || finding.severity !== 'hint'),
      ({ finding }) => finding.source.line,
    ),
  );
  const inFiles = lensesOf(t('Say when not to use it…'), (entries) =>
    entries.filter(({ finding }) => finding.offersWhenNot && parts.settings.showsCodeLens),
  );
  parts.own(
    vscode.languages.registerCodeActionsProvider(
      [{ scheme: 'file' }, { scheme: CATALOG_SCHEME }],
      { provideCodeActions: ({ uri }, range, _context, token) => actionsFor(parts, diagnostics.at(uri, range), token) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.languages.registerCodeLensProvider({ scheme: CATALOG_SCHEME }, inCatalogs),
    vscode.languages.registerCodeLensProvider({ scheme: 'file' }, inFiles),
  );
  registerCommands(parts, {
    async showFixes(_, uri?: vscode.Uri, range?: vscode.Range) {
      const editor = vscode.window.activeTextEditor;
      const file = uri ?? editor?.document.uri;
      const actions = file ? await actionsFor(parts, diagnostics.at(file, range ?? editor?.selection)) : [];
      if (actions.length === 0) return flash(t('This line has no fixes.'));
      const items = actions.map(({ title, command }) => ({ label: title, command }));
      const { command } = (await vscode.window.showQuickPick(items, { title: t('Quick Fix') })) ?? {};
      if (command) await vscode.commands.executeCommand(command.command, command.arguments?.[0]);
    },
    applyFix,
    copyBugReport: (_, text: string) => copy(text, t('Copied the summary.')),
    dismiss,
    previewMerge: async ({ core, previews }, subjects: readonly string[]) =>
      previews.showMarkdown(t('Merged tool'), await core.findings.mergePreview(subjects)),
    explainRule,
  });
}

async function actionsFor(
  { core }: Parts,
  entries: readonly Entry[],
  token?: vscode.CancellationToken,
): Promise<vscode.CodeAction[]> {
  const actions: vscode.CodeAction[] = [];
  const last: vscode.CodeAction[] = [];
  for (const { finding, diagnostic } of entries.slice(0, MOST_FINDINGS)) {
    if (token?.isCancellationRequested) return [];
    const offer = (title: string, command: string, argument?: unknown, list = actions): number =>
      list.push(codeActionOf(commandOf(title, command, argument), diagnostic));
    const { id, source, catalog, rule, subjects, bugReport, likeness } = finding;
    for (const fix of await core.findings.fixes(id, source.path)) offer(fix.title, 'applyFix', fix);
    if (bugReport !== undefined) offer(t('Copy a summary for a bug report'), 'copyBugReport', bugReport);
    if (catalog !== undefined) offer(t('Open the catalog of {0}', catalog), 'openCatalog', { server: catalog });
    if (rule === 'over-limit' || rule === 'over-ceiling') offer(t('See what to cut'), 'plan');
    if (likeness?.isSure === false && vscode.workspace.isTrusted)
      offer(t('Ask a model whether they compete…'), 'secondOpinion');
    if (rule === 'tool-family') offer(t('Preview them as one tool'), 'previewMerge', subjects);
    if (rule === 'stale-catalog') offer(t('Measure it again'), 'measureServers', { server: subjects[0] });
    offer(t('Dismiss "{0}" for {1}…', rule, finding.covered), 'dismiss', finding, last);
  }
  return uniqueBy([...actions, ...last], ({ title }) => title);
}

async function explainRule({ context }: Parts, id: RuleId): Promise<void> {
  const [page = '', fragment] = ruleOf(id).docs.split('#');
  const uri = vscode.Uri.joinPath(context.extensionUri, page).with({ fragment });
  await vscode.commands.executeCommand('markdown.showPreview', uri);
}

async function dismiss({ core, budget }: Parts, { id, source, rule, covered }: SentFinding): Promise<void> {
  const title = t('Why is "{0}" fine for {1}?', rule, covered);
  const reason = await askReason(title, t('The reason goes into context-rent.yaml.'));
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
        throw new InputError(t('{0} has changed since, so nothing was undone.', uri.fsPath));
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
  const [first] = documents;
  if (!first) return;
  const names = listOf(
    documents.map(({ uri }) => vscode.workspace.asRelativePath(uri)),
    Infinity,
  );
  const message = documents.some(({ isDirty }) => isDirty)
    ? t('Changed {0}, which is not saved yet.', names)
    : t('Wrote {0}.', names);
  if (documents.every((document) => document === vscode.window.activeTextEditor?.document)) return flash(message);
  void vscode.window
    .showInformationMessage(notificationText(message), t('Open'), ...(undo ? [t('Undo')] : []))
    .then(async (chosen) => {
      if (chosen === t('Undo')) await undo?.();
      else if (chosen) await vscode.window.showTextDocument(first.uri);
    })
    .then(undefined, showFailure);
}
