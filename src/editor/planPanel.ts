import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Html } from '../views/page/html';
import type { Action, Outcome, ShownPlan, Status } from '../views/plan/data';
import { appliedPage, failurePage, renderPlanPage, reviewPage, waitingPage } from '../views/plan/pages';
import { statusOf } from '../views/plan/wording';
import { applyChanges } from './applyChanges';
import { registerCommands, type Parts } from './commands';
import { Disposables } from './disposable';
import { createPanel } from './panels';

/** One drawing of the panel. Messages and results that belong to an earlier one are dropped. */
interface Shown {
  readonly nonce: string;
  readonly plan?: ShownPlan;
  readonly written?: Outcome['changes'];
}

/** The slimming plan under review. A step is ticked whole, so moved text never leaves without its new file. */
export class PlanPanel extends Disposables {
  private panel?: vscode.WebviewPanel;
  private shown?: Shown;
  /** The ticks that differ from the proposal. They outlast planning again. */
  private readonly choices = new Map<string, boolean>();
  private recounts = 0;
  private isApplying = false;

  constructor(private readonly parts: Parts) {
    super();
    this.own(registerCommands(parts, { plan: () => this.open() }));
    this.own(parts.budget.onDidChange(() => void this.recount()));
    this.own({ dispose: () => void this.panel?.dispose() });
  }

  private async open(): Promise<void> {
    await this.parts.budget.current();
    this.panel ??= this.createPanel();
    this.panel.reveal();
    await this.plan();
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = createPanel('plan', vscode.l10n.t('Slimming Plan'), (message) => this.receive(message));
    panel.onDidChangeViewState(() => this.recount());
    panel.onDidDispose(() => {
      this.panel = this.shown = undefined;
      this.choices.clear();
    });
    return panel;
  }

  private show(body: Html, content?: Omit<Shown, 'nonce'>): Shown | undefined {
    if (!this.panel) return undefined;
    this.shown = { ...content, nonce: randomUUID() };
    this.panel.webview.html = renderPlanPage(body, this.shown.nonce);
    return this.shown;
  }

  private async plan(): Promise<void> {
    const { budget, core, log } = this.parts;
    const waiting = this.show(waitingPage());
    if (!waiting) return;
    try {
      await budget.current();
      const plan = await core.plan.plan();
      if (this.shown === waiting) this.show(reviewPage(plan, this.choices), { plan });
    } catch (error) {
      log.error(error instanceof Error ? error : messageOf(error));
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
    const run = (command: string): Thenable<unknown> => vscode.commands.executeCommand(`contextRent.${command}`);
    switch (action as Action) {
      case 'recount':
        return this.recount();
      case 'apply':
        return this.apply();
      case 'discard':
        return void this.panel?.dispose();
      case 'compare':
        return this.compare(shown.plan?.steps[Number(index)]?.id);
      case 'plan':
        return this.plan();
      case 'slim':
        // The agent is about to outdate the plan, and the audit takes its place.
        return void ((await run('slim')) && this.panel?.dispose());
      case 'audit':
        return void (await run('audit'));
      case 'ask':
        return void (await run('planOpinion'));
      case 'measure':
        await run('measureServers');
        return this.plan();
      case 'move':
        return (await run('moveSection')) ? this.plan() : undefined;
      case 'ceiling':
        return void (await run('setCeiling'));
      case 'open': {
        const file = shown.written?.[Number(index)];
        return void (file && (await vscode.window.showTextDocument(this.parts.budget.uriOf(file.path))));
      }
    }
  }

  private get ticked(): string[] {
    const steps = this.shown?.plan?.steps ?? [];
    return steps.filter(({ id, optional }) => this.choices.get(id) ?? !optional).map(({ id }) => id);
  }

  private async recount(): Promise<void> {
    const { shown, ticked } = this;
    if (!shown?.plan || !this.panel?.visible || this.isApplying) return;
    const recount = ++this.recounts;
    const hasNewAnswers = await this.parts.core.plan.hasNewAnswers().catch(() => false);
    if (hasNewAnswers && this.shown === shown) return this.plan();
    if (shown.plan.steps.length === 0) return;
    const status = await this.parts.core.plan.outcome(ticked).then(
      (outcome) => statusOf(shown.plan as ShownPlan, ticked.length, outcome),
      (error: unknown): Status => ({
        saving: vscode.l10n.t('These steps cannot be applied now'),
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
    await this.parts.previews.showChanges(vscode.l10n.t('Planned changes'), changes);
  }

  private async apply(): Promise<void> {
    const { budget, core } = this.parts;
    const { ticked } = this;
    const plan = this.shown?.plan;
    if (!plan || ticked.length === 0 || this.isApplying) return;
    this.isApplying = true;
    try {
      await budget.current();
      const outcome = await core.plan.outcome(ticked);
      // The plan may have been discarded or made again in the meantime.
      if (this.shown?.plan !== plan) return;
      await applyChanges(budget, outcome.changes, { alwaysSave: true });
      this.choices.clear();
      this.show(appliedPage(plan, outcome), { written: outcome.changes });
    } finally {
      this.isApplying = false;
      await this.recount();
    }
  }
}
