import * as vscode from 'vscode';
import type { Parts } from '../commands';
import { Core } from '../core';
import { Disposables } from '../disposable';

/** The tokens that each item has gained since HEAD. Git blocks its thread, so it gets a worker of its own. */
export class Growth extends Disposables {
  byItem: Readonly<Record<string, number>> = {};
  private readonly changes = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changes.event;
  private history?: Core;
  private isRunning = false;
  private isStale = false;

  constructor(private readonly parts: Parts) {
    super();
    this.own({ dispose: () => this.stop() });
  }

  async update(): Promise<void> {
    const { budget, core, context, log } = this.parts;
    this.isStale = this.isRunning;
    if (this.isRunning) return;
    this.isRunning = true;
    const history = (this.history ??= new Core(context));
    const runsGit = vscode.workspace.isTrusted && budget.state.snapshot?.isInGit;
    try {
      const byItem = runsGit ? await history.changes.growth(await core.budget.request()) : {};
      if (!this.isStale && JSON.stringify(byItem) !== JSON.stringify(this.byItem)) {
        this.byItem = byItem;
        this.changes.fire();
      }
    } catch (error) {
      if (history === this.history) log.error(error as Error);
    }
    this.isRunning = false;
    if (this.isStale) await this.update();
  }

  /** Gives the worker's memory back while nobody looks. */
  stop(): void {
    this.history?.dispose();
    this.history = undefined;
    this.isStale = false;
  }
}
