import * as vscode from 'vscode';
import type { Lens } from '../../views/lenses';
import { labelText, type Parts } from '../commands';

const SELECTOR: vscode.DocumentSelector = { scheme: 'file' };

export function registerCodeLenses({ core, budget, settings }: Parts): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: changes.event,
    async provideCodeLenses({ uri }) {
      if (!settings.showsCodeLens) return [];
      const lenses = await budget.within(
        () => (budget.state.snapshot?.hasConfig ? core.views.lenses(uri.fsPath) : []),
        vscode.workspace.getWorkspaceFolder(uri),
      );
      return lenses.map(
        (lens) =>
          new vscode.CodeLens(new vscode.Range(lens.line - 1, 0, lens.line - 1, 0), {
            ...commandOf(lens),
            tooltip: lens.tooltip,
          }),
      );
    },
  };
  return vscode.Disposable.from(
    changes,
    budget.onDidChange(() => changes.fire()),
    vscode.languages.registerCodeLensProvider(SELECTOR, provider),
  );
}

function commandOf({ title, action }: Lens): vscode.Command {
  if (action?.type === 'switch')
    return { title: labelText(title), command: 'contextRent.switchClient', arguments: [action.client] };
  if (action?.type === 'catalog')
    return { title: labelText(title), command: 'contextRent.openCatalog', arguments: [{ server: action.server }] };
  if (action?.type === 'edit')
    return { title: labelText(title), command: 'contextRent.applyFix', arguments: [{ changes: action.changes }] };
  if (action?.type !== 'measure') return { title: labelText(title), command: '' };
  return {
    title: vscode.l10n.t('{0} Measure it', labelText(title)),
    command: 'contextRent.measureServers',
    arguments: [{ server: action.server }],
  };
}
