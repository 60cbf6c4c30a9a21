import * as vscode from 'vscode';
import { CATALOG_SCHEME, catalogUri, serverOfCatalog } from '../documents';
import { t } from '../messages';
import { registerCommands, type Parts } from '../commands';

/** Other people's catalogs, as read-only documents that carry the same diagnostics as a file. */
export function registerCatalogs(parts: Parts): void {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const provider: vscode.TextDocumentContentProvider = {
    onDidChange: changes.event,
    provideTextDocumentContent: async (uri) =>
      (await parts.core.findings.catalog(serverOfCatalog(uri))) ??
      JSON.stringify(t('This server is off, or has not been measured.')),
  };
  parts.budget.onDidChange(() => {
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === CATALOG_SCHEME) changes.fire(uri);
  });
  parts.own(changes, vscode.workspace.registerTextDocumentContentProvider(CATALOG_SCHEME, provider));
  registerCommands(parts, {
    openCatalog: (_, { server }: { server: string }) => vscode.window.showTextDocument(catalogUri(server)),
  });
}
