import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { FileChange } from '../../files/write';

const SCHEME = 'context-rent-preview';

/** Read-only documents for text that exists in no file. */
export class Previews {
  private readonly texts = new Map<string, string>();
  private count = 0;

  constructor(own: (...resources: vscode.Disposable[]) => void) {
    const { workspace } = vscode;
    own(
      workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.texts.get(uri.query),
      }),
      workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query)),
    );
  }

  async showChanges(title: string, changes: readonly FileChange[]): Promise<void> {
    const sides = changes.map(({ path, before = '', after }) => [
      vscode.Uri.file(path),
      this.uriOf(path, before),
      this.uriOf(path, after),
    ]);
    await vscode.commands.executeCommand('vscode.changes', title, sides);
  }

  async showMarkdown(title: string, text: string): Promise<void> {
    await vscode.commands.executeCommand('markdown.showPreview', this.uriOf(`${basename(title)}.md`, text));
  }

  uriOf(path: string, text: string): vscode.Uri {
    const query = String(this.count++);
    this.texts.set(query, text);
    return vscode.Uri.file(path).with({ scheme: SCHEME, query });
  }
}
