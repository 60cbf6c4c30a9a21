import * as vscode from 'vscode';
import { AuditPanel } from './panels/auditPanel';
import { Budget } from './budget';
import { registerCatalogs } from './servers/catalogs';
import { registerChanges } from './panels/changes';
import { registerCeilings } from './panels/ceilings';
import { ClientsView } from './tree/clientsView';
import { registerCodeLenses } from './lenses/codeLens';
import type { Parts } from './commands';
import { Core } from './core';
import { registerCounters } from './status/counters';
import { Diagnostics } from './problems/diagnostics';
import { Disposables } from './disposable';
import { ConversationGauge } from './status/gauge';
import { registerModelLimits } from './status/modelLimits';
import { registerSectionMoves } from './lenses/moveSection';
import { Page } from './panels/page';
import { registerPickers } from './status/pickers';
import { PlanPanel } from './panels/planPanel';
import { Previews } from './edits/previews';
import { registerProjectFileCompletion } from './problems/projectFileCompletion';
import { registerQuickFixes } from './problems/quickFixes';
import { registerReportTool } from './models/reportTool';
import { registerSecondOpinion } from './models/secondOpinion';
import { registerServerCommands } from './servers/servers';
import { Settings } from './settings';
import { createStatusBar } from './status/statusBar';
import { registerTesting } from './models/testing';
import { CostTree } from './tree/tree';
import { registerWeighing } from './servers/weigh';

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
