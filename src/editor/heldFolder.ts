import { AsyncLocalStorage } from 'node:async_hooks';
import type * as vscode from 'vscode';

/** The folder that a task keeps to through all that it awaits, whichever editor becomes active meanwhile. */
export class HeldFolder {
  private readonly storage = new AsyncLocalStorage<{ folder?: vscode.WorkspaceFolder }>();

  get folder(): vscode.WorkspaceFolder | undefined {
    return this.storage.getStore()?.folder;
  }

  async during<T>(folder: vscode.WorkspaceFolder, task: () => Promise<T>): Promise<T> {
    const hold: { folder?: vscode.WorkspaceFolder } = { folder };
    try {
      return await this.storage.run(hold, task);
    } finally {
      // Timers that the task set must not stay with its folder.
      hold.folder = undefined;
    }
  }

  without<T>(task: () => T): T {
    return this.folder ? this.storage.run({}, task) : task();
  }
}
