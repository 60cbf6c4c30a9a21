import * as vscode from 'vscode';
import type { Parts } from '../commands';

/** Lets an agent in VS Code ask for the report. Some forks have no language-model API. */
export function registerReportTool({ budget, core, own }: Parts): void {
  const tool: vscode.LanguageModelTool<object> = {
    async invoke() {
      await budget.current();
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(await core.findings.brief())]);
    },
  };
  if (vscode.lm?.registerTool) own(vscode.lm.registerTool('context_rent_report', tool));
}
