import type * as vscode from 'vscode';
import { Budget } from './budget';
import { linkToWorker } from './core';
import { Previews } from './edits/previews';
import { registerCodeLenses } from './lenses/codeLens';
import { registerSectionMoves } from './lenses/moveSection';
import { log } from './messages';
import { registerReportTool } from './models/reportTool';
import { registerSecondOpinion } from './models/secondOpinion';
import { registerTesting } from './models/testing';
import { AuditPanel } from './panels/auditPanel';
import { setCeiling, writeSnapshot } from './panels/ceilings';
import { copyChanges, pinBaseline } from './panels/changes';
import { registerPage } from './panels/page';
import { PlanPanel } from './panels/planPanel';
import { registerDiagnostics } from './problems/diagnostics';
import { registerProjectFileCompletion } from './problems/projectFileCompletion';
import { registerQuickFixes } from './problems/quickFixes';
import { registerCatalogs } from './servers/catalogs';
import { forgetConsents, importCatalog, measureServers, weighServer } from './servers/servers';
import { Settings } from './settings';
import { registerCounters } from './status/counters';
import { ConversationGauge } from './status/gauge';
import { registerModelLimits } from './status/modelLimits';
import { registerPickers } from './status/pickers';
import { createStatusBar } from './status/statusBar';
import { ClientsView } from './tree/clientsView';
import { CostTree } from './tree/tree';
import { registerCommands, type Parts } from './commands';

/** For this extension's own tests; not a stable interface. */
export interface Internals extends Parts {
  readonly statusBar: vscode.StatusBarItem;
  readonly gauge: ConversationGauge;
  readonly tree: CostTree;
  readonly clients: ClientsView;
}

export function activate(context: vscode.ExtensionContext): Internals {
  const own: Parts['own'] = (...resources) => context.subscriptions.push(...resources);
  own(log());
  const settings = new Settings(context);
  const link = linkToWorker(context);
  const budget = new Budget(link, settings, own);
  const parts: Parts = { ...link, context, own, budget, settings, previews: new Previews(own) };

  const statusBar = createStatusBar(parts);
  const gauge = new ConversationGauge(parts);
  const diagnostics = registerDiagnostics(parts);
  const tree = new CostTree(parts, gauge.onDidRead);
  registerQuickFixes(parts, diagnostics);
  registerSecondOpinion(parts, diagnostics);
  registerCodeLenses(parts);
  registerCatalogs(parts);
  registerPage(parts, gauge.onDidRead);
  registerPickers(parts);
  own(new PlanPanel(parts), new AuditPanel(parts));
  registerSectionMoves(parts);
  registerProjectFileCompletion(parts);
  registerReportTool(parts);
  registerTesting(parts);
  registerCounters(parts);
  registerModelLimits(parts);
  registerCommands(parts, { setCeiling, writeSnapshot, copyChanges, pinBaseline });
  registerCommands(parts, { measureServers, importCatalog, weighServer, forgetConsents });
  return { ...parts, statusBar, gauge, tree, clients: new ClientsView(parts) };
}
