import type * as vscode from 'vscode';

/** Whoever creates a resource registers it in the same expression. */
export class Disposables implements vscode.Disposable {
  private readonly owned: vscode.Disposable[] = [];

  own<T extends vscode.Disposable>(resource: T): T {
    this.owned.push(resource);
    return resource;
  }

  dispose(): void {
    for (const resource of this.owned.splice(0).reverse()) resource.dispose();
  }
}
