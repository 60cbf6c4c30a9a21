import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import type { Html } from '../../views/page/html';
import type { Action, AppliedPlan, ShownPlan, Status, Undone } from '../../views/plan/data';
import { appliedPage, failurePage, renderPlanPage, reviewPage, waitingPage } from '../../views/plan/pages';
import { statusOf } from '../../views/plan/wording';
import { applyChanges } from '../edits/applyChanges';
import { textOnDisk } from '../edits/documentEdits';
import { createPanel, listenTo } from './panels';
import { isUndoneOnDisk, stateOf, undoChanges } from '../edits/restore';
import { watchUndo } from '../edits/undo';
import { logFailure, showFailure, t } from '../messages';
import { registerCommands, runCommand, type Parts } from '../commands';

const LAST_APPLIED = 'lastAppliedPlan';

type Applied = AppliedPlan & { readonly folderUri: string };

/** One drawing of the panel. Messages and results that belong to an earlier one are dropped. */
interface Shown {
  readonly nonce: string;
  readonly plan?: ShownPlan;
  readonly applied?: Applied;
  readonly undone?: Undone;
}

/** The slimming plan under review. A step is ticked whole, so moved text never leaves without its new file. */
export class PlanPanel {
  private panel?: vscode.WebviewPanel;
  private shown?: Shown;
  /** The ticks that differ from the proposal. They outlast planning again. */
  private readonly choices = new Map<string, boolean>();
  private recounts = 0;
  private isWriting = false;
  private hasApplied = false;
  private folderUri?: string;

  private readonly listener = (message: Record<string, unknown>): Promise<void> =>
    this.inFolder(() => this.receive(message));

  constructor(private readonly parts: Parts) {
    registerCommands(parts, { plan: () => this.open() });
    parts.budget.onDidChange(() => this.follow());
    const deserializeWebviewPanel = (panel: vscode.WebviewPanel): Promise<void> => Promise.resolve(this.revive(panel));
    parts.own(vscode.window.registerWebviewPanelSerializer('contextRent.plan', { deserializeWebviewPanel }));
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private async open(): Promise<void> {
    const { folder } = await this.parts.budget.current();
    if (this.folderUri !== folder.uri.toString()) this.choices.clear();
    this.folderUri = folder.uri.toString();
    const panel = this.panel ?? this.adopt(createPanel('plan', t('Slimming Plan'), this.listener));
    panel.reveal();
    await this.plan();
  }

  /** After a reload, the panel shows the last plan that was applied, if that can still be undone. */
  private revive(panel: vscode.WebviewPanel): void {
    const applied = this.lastApplied;
    if (this.panel || !applied) return void panel.dispose();
    this.folderUri = applied.folderUri;
    this.adopt(listenTo(panel, this.listener));
    this.showApplied(applied);
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    panel.onDidChangeViewState(() => this.follow());
    panel.onDidDispose(() => {
      this.panel = this.shown = undefined;
      this.choices.clear();
    });
    return (this.panel = panel);
  }

  private get lastApplied(): Applied | undefined {
    return this.parts.context.workspaceState.get(LAST_APPLIED);
  }

  /** The panel and the commands that it runs keep to its folder, whichever is active meanwhile. */
  private async inFolder(task: () => Promise<void>): Promise<void> {
    const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.toString() === this.folderUri);
    if (folder) return this.parts.budget.within(task, folder);
    this.panel?.dispose();
  }

  private follow(): void {
    if (this.panel?.visible) this.inFolder(() => this.recount()).catch(showFailure);
  }

  private show(body: Html, content?: Omit<Shown, 'nonce'>): Shown | undefined {
    if (!this.panel) return undefined;
    this.shown = { ...content, nonce: randomUUID() };
    this.panel.webview.html = renderPlanPage(body, this.shown.nonce);
    return this.shown;
  }

  private async plan(): Promise<void> {
    const { budget, core } = this.parts;
    const waiting = this.show(waitingPage());
    if (!waiting) return;
    try {
      await budget.current();
      const plan = { ...(await core.plan.plan()), folder: budget.state.folderName };
      const last = this.lastApplied;
      const canUndo = last?.folderUri === this.folderUri && !last?.changes.every(isUndoneOnDisk);
      if (this.shown === waiting) this.show(reviewPage(plan, this.choices, canUndo), { plan });
    } catch (error) {
      logFailure(error);
      if (this.shown === waiting) this.show(failurePage(messageOf(error)));
    }
  }

  private async receive({ page, action, index, ticked }: Record<string, unknown>): Promise<void> {
    const { shown } = this;
    if (!shown || page !== shown.nonce || !Array.isArray(ticked)) return;
    for (const [at, { id, optional }] of shown.plan?.steps.entries() ?? []) {
      if (ticked.includes(at) === !optional) this.choices.delete(id);
      else this.choices.set(id, ticked.includes(at));
    }
    switch (action as Action) {
      case 'recount':
        return this.recount();
      case 'apply':
        return this.writing(() => this.apply());
      case 'undo':
        return this.writing(() => this.undo());
      case 'applied':
        return this.lastApplied && this.showApplied(this.lastApplied);
      case 'discard':
        return void this.panel?.dispose();
      case 'compare':
        return this.compare(shown.plan?.steps[Number(index)]?.id);
      case 'plan':
        return this.plan();
      case 'slim':
        // The agent is about to outdate the plan, and the audit takes its place.
        return void ((await runCommand('slim')) && this.panel?.dispose());
      case 'audit':
        return void (await runCommand('audit'));
      case 'ask':
        return void (await runCommand('planOpinion'));
      case 'measure':
        await runCommand('measureServers');
        return this.plan();
      case 'move':
        return (await runCommand('moveSection')) ? this.plan() : undefined;
      case 'ceiling':
        return void (await runCommand('setCeiling'));
      case 'open': {
        const file = shown.applied?.changes[Number(index)];
        return void (file && (await vscode.window.showTextDocument(vscode.Uri.file(file.path))));
      }
    }
  }

  private get ticked(): string[] {
    const steps = this.shown?.plan?.steps ?? [];
    return steps.filter(({ id, optional }) => this.choices.get(id) ?? !optional).map(({ id }) => id);
  }

  private async recount(): Promise<void> {
    const { shown, ticked } = this;
    if (this.isWriting) return;
    if (shown?.applied) return this.showApplied(shown.applied);
    if (!shown?.plan || !this.panel?.visible) return;
    const recount = ++this.recounts;
    const hasNewAnswers = await this.parts.core.plan.hasNewAnswers().catch(() => false);
    if (hasNewAnswers && this.shown === shown) return this.plan();
    if (shown.plan.steps.length === 0) return;
    const status = await this.parts.core.plan.outcome(ticked).then(
      (outcome) => statusOf(shown.plan as ShownPlan, ticked.length, outcome),
      (error: unknown): Status => ({
        saving: t('These steps cannot be applied now'),
        figures: '',
        stale: messageOf(error),
        canApply: false,
      }),
    );
    if (recount === this.recounts) await this.panel?.webview.postMessage({ ...status, page: shown.nonce });
  }

  /** One step, or all that are ticked. */
  private async compare(id?: string): Promise<void> {
    const { changes } = await this.parts.core.plan.outcome(id === undefined ? this.ticked : [id]);
    await this.parts.previews.showChanges(t('Planned changes'), changes);
  }

  private async writing(write: () => Promise<void>): Promise<void> {
    if (this.isWriting) return;
    this.isWriting = true;
    try {
      await write();
    } finally {
      this.isWriting = false;
      await this.recount();
    }
  }

  private async apply(): Promise<void> {
    const { budget, context, core } = this.parts;
    const { ticked } = this;
    const plan = this.shown?.plan;
    if (!plan || ticked.length === 0) return;
    const { uri } = (await budget.current()).folder;
    const { after, changes } = await core.plan.outcome(ticked);
    // The plan may have been discarded or made again in the meantime.
    if (this.shown?.plan !== plan) return;
    const files = changes.map((change) => ({ ...change, path: budget.uriOf(change.path).fsPath }));
    await applyChanges(budget, changes, { alwaysSave: true });
    const saved = files.map(({ name, path, before, after }) => ({
      name,
      path,
      before,
      after: textOnDisk(path) ?? after,
    }));
    const { summary, before, folder } = plan;
    const applied = { summary, before, after, folder, folderUri: uri.toString(), changes: saved };
    this.hasApplied = true;
    this.choices.clear();
    await context.workspaceState.update(LAST_APPLIED, applied);
    this.showApplied(applied);
  }

  private async undo(): Promise<void> {
    const changes = this.shown?.applied?.changes;
    if (!changes || !(await undoChanges(changes))) return;
    // The editor's own undo can now take the text out of its source again, and a reload has ended the watch on that.
    if (!this.hasApplied) watchUndo(this.parts.budget, changes);
    await this.parts.context.workspaceState.update(LAST_APPLIED, undefined);
    if (this.shown?.applied) this.show(appliedPage(this.shown.applied, 'all'));
  }

  /** The files say how much is undone, since the editor's own undo and git can do that too. */
  private showApplied(applied: Applied): void {
    const { changes } = applied;
    const isStarted = changes.some((change) => stateOf(change) === 'undone');
    const undone = changes.every(isUndoneOnDisk) ? 'all' : isStarted ? 'some' : 'none';
    if (this.shown?.undone !== undone) this.show(appliedPage(applied, undone), { applied, undone });
  }
}
