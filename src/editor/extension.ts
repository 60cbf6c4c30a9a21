import * as vscode from 'vscode';
import { AuditPanel } from './auditPanel';
import { Budget } from './budget';
import { registerCatalogs } from './catalogs';
import { registerChanges } from './changes';
import { registerCeilings } from './ceilings';
import { ClientsView } from './clientsView';
import { registerCodeLenses } from './codeLens';
import type { Parts } from './commands';
import { Core } from './core';
import { registerCounters } from './counters';
import { Diagnostics } from './diagnostics';
import { Disposables } from './disposable';
import { ConversationGauge } from './gauge';
import { registerModelLimits } from './modelLimits';
import { registerSectionMoves } from './moveSection';
import { Page } from './page';
import { registerPickers } from './pickers';
import { PlanPanel } from './planPanel';
import { Previews } from './previews';
import { registerProjectFileCompletion } from './projectFileCompletion';
import { registerQuickFixes } from './quickFixes';
import { registerReportTool } from './reportTool';
import { registerSecondOpinion } from './secondOpinion';
import { registerServerCommands } from './servers';
import { Settings } from './settings';
import { createStatusBar } from './statusBar';
import { registerTesting } from './testing';
import { CostTree } from './tree';
import { registerWeighing } from './weigh';

/** For this extension's own tests; not a stable interface. */
export interface Internals {
  readonly core: Core;
  readonly budget: Budget;
  readonly settings: Settings;
  readonly statusBar: vscode.StatusBarItem;
  readonly gauge: ConversationGauge;
  readonly tree: CostTree;
  readonly clients: ClientsView;
}

export function activate(context: vscode.ExtensionContext): Internals {
  const all = new Disposables();
  context.subscriptions.push(all);
  const log = all.own(vscode.window.createOutputChannel('Context Rent', { log: true }));
  const settings = new Settings(context);
  const core = all.own(new Core(context));
  const budget = all.own(new Budget(core, settings, log));
  const parts: Parts = { context, core, budget, settings, log, previews: all.own(new Previews()) };

  const statusBar = all.own(createStatusBar(parts));
  const gauge = all.own(new ConversationGauge(parts));
  const tree = all.own(new CostTree(parts, gauge.onDidRead));
  const diagnostics = all.own(new Diagnostics(parts));
  all.own(registerQuickFixes(parts, diagnostics));
  all.own(registerSecondOpinion(parts, diagnostics));
  const clients = all.own(new ClientsView(parts));
  all.own(registerCodeLenses(parts));
  all.own(registerCatalogs(parts));
  all.own(registerChanges(parts, all.own(new Page(parts, gauge.onDidRead))));
  all.own(registerCeilings(parts));
  all.own(registerPickers(parts));
  all.own(new PlanPanel(parts));
  all.own(new AuditPanel(parts));
  all.own(registerSectionMoves(parts));
  all.own(registerWeighing(parts));
  all.own(registerProjectFileCompletion(parts));
  all.own(registerReportTool(parts));
  all.own(registerTesting(parts));
  all.own(registerServerCommands(parts));
  all.own(registerCounters(parts));
  all.own(registerModelLimits(parts));
  return { core, budget, settings, statusBar: statusBar.item, gauge, tree, clients };
}
