import * as vscode from 'vscode';
import type { Lens } from '../../views/lenses';
import { labelText, t } from '../messages';
import { commandOf, type Parts } from '../commands';

export function registerCodeLenses({ core, budget, settings, own }: Parts): void {
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: (listener) => budget.onDidChange(() => void listener()),
    async provideCodeLenses({ uri }) {
      if (!settings.showsCodeLens) return [];
      const lenses = await budget.within(
        () => (budget.state.snapshot?.hasConfig ? core.views.lenses(uri.fsPath) : []),
        vscode.workspace.getWorkspaceFolder(uri),
      );
      return lenses.map((lens) => {
        const range = new vscode.Range(lens.line - 1, 0, lens.line - 1, 0);
        return new vscode.CodeLens(range, { ...commandOfLens(lens), tooltip: lens.tooltip });
      });
    },
  };
  own(vscode.languages.registerCodeLensProvider({ scheme: 'file' }, provider));
}

function commandOfLens({ title, action }: Lens): vscode.Command {
  if (action?.type === 'switch') return commandOf(title, 'switchClient', action.client);
  if (action?.type === 'catalog') return commandOf(title, 'openCatalog', { server: action.server });
  if (action?.type === 'edit') return commandOf(title, 'applyFix', { changes: action.changes });
  if (action?.type !== 'measure') return { title: labelText(title), command: '' };
  return commandOf(t('{0} Measure it', title), 'measureServers', { server: action.server });
}
