import * as vscode from 'vscode';
import { registerCommands, type Parts } from '../commands';
import { CATALOG_SCHEME, catalogUri, serverOfCatalog } from '../documents';

/** Other people's catalogs, as read-only documents that carry the same diagnostics as a file. */
export function registerCatalogs(parts: Parts): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const provider: vscode.TextDocumentContentProvider = {
    onDidChange: changes.event,
    provideTextDocumentContent: async (uri) =>
      (await parts.core.findings.catalogText(serverOfCatalog(uri))) ??
      JSON.stringify(vscode.l10n.t('This server is off, or has not been measured.')),
  };
  const reload = (): void => {
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === CATALOG_SCHEME) changes.fire(uri);
  };
  return vscode.Disposable.from(
    changes,
    parts.budget.onDidChange(reload),
    vscode.workspace.registerTextDocumentContentProvider(CATALOG_SCHEME, provider),
    registerCommands(parts, {
      openCatalog: ({ server }: { server: string }) => vscode.window.showTextDocument(catalogUri(server)),
    }),
  );
}
