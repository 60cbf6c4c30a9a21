import * as vscode from 'vscode';
import type { Location } from '../formats/text';
import { CATALOG_PREFIX } from '../report/finding';

export const CATALOG_SCHEME = 'context-rent-catalog';

export function isLocalFile({ uri }: { readonly uri: vscode.Uri }): boolean {
  return uri.scheme === 'file';
}

export function catalogUri(server: string): vscode.Uri {
  return vscode.Uri.from({ scheme: CATALOG_SCHEME, path: `/${server}.json` });
}

export function serverOfCatalog(uri: vscode.Uri): string {
  return uri.path.slice(1, -'.json'.length);
}

/** The visible documents, as the analysis names them. */
export function visiblePaths(): string[] {
  return vscode.window.visibleTextEditors.flatMap(({ document: { uri } }) =>
    uri.scheme === CATALOG_SCHEME ? CATALOG_PREFIX + serverOfCatalog(uri) : isLocalFile({ uri }) ? uri.fsPath : [],
  );
}

export function unsavedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter((document) => document.isDirty && isLocalFile(document));
}

export function rangeOf({ line, column, endLine, endColumn }: Location): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}
