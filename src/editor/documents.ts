import * as vscode from 'vscode';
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
