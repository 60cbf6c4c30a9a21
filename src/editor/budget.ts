import { join, relative } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../base/errors';
import { isInside } from '../files/paths';
import { isSourceFile } from '../source/languages';
import { CATALOG_PREFIX } from '../report/finding';
import type { Snapshot } from './worker/budgetService';
import type { Link } from './core';
import type { Settings } from './settings';
import { log, logFailure, t } from './messages';
import { catalogUri, isLocalFile, unsavedDocuments, visiblePaths } from './documents';
import { Queue } from './queue';

const TYPING_PAUSE_MS = 150;

export interface BudgetState {
  readonly folder?: vscode.WorkspaceFolder;
  /** Only where the window has several folders to tell apart. */
  readonly folderName?: string;
  readonly snapshot?: Snapshot;
  /** Why there is no snapshot. */
  readonly failure?: string;
}

function localFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(isLocalFile);
}

/** Only where the window has several folders to tell apart. */
export function folderNameOf(uri: vscode.Uri): string | undefined {
  return localFolders().length > 1 ? vscode.workspace.getWorkspaceFolder(uri)?.name : undefined;
}

function isSame(a: vscode.WorkspaceFolder | undefined, b: vscode.WorkspaceFolder | undefined): boolean {
  return a?.uri.toString() === b?.uri.toString();
}

/** Decides when to analyse. One analysis runs at a time, so an old result never replaces a newer one. */
export class Budget {
  private shown: BudgetState = {};
  private readonly byFolder = new Map<string, BudgetState>();
  /** How many analyses have finished. */
  refreshes = 0;
  private readonly changes = new vscode.EventEmitter<BudgetState>();
  readonly onDidChange = this.changes.event;
  /** The folder that was last active, or at first one that has agent files. */
  private folder?: vscode.WorkspaceFolder;
  private readonly queue = new Queue();
  private readonly edited = new Set<string>();
  private typingTimer?: NodeJS.Timeout;

  constructor(
    private readonly link: Link,
    private readonly settings: Settings,
    readonly own: (...resources: vscode.Disposable[]) => void,
  ) {
    const { workspace, window } = vscode;
    const refresh = (): void => void this.refresh();
    // Starting the worker is kept out of the turn that activates the extension.
    void this.queue.run(nextTurn);
    link.onDidChangeFiles(refresh);
    own(
      this.changes,
      workspace.onDidGrantWorkspaceTrust(refresh),
      // There is no event for language-model tools, which come with extensions.
      vscode.extensions.onDidChange(refresh),
      workspace.onDidChangeWorkspaceFolders(() => {
        this.folder = localFolders().find((folder) => isSame(folder, this.folder));
        this.follow(window.activeTextEditor);
        refresh();
      }),
      window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      window.onDidChangeVisibleTextEditors(() => visiblePaths().some(isSourceFile) && refresh()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('contextRent') && refresh()),
      // Network and mounted folders may report no changes.
      window.onDidChangeWindowState(({ focused }) => focused && refresh()),
      // A save ends the typing, so the last of it is counted while the file is written.
      workspace.onWillSaveTextDocument(() => void this.refreshIfConcerned()),
      workspace.onDidSaveTextDocument((document) => this.onEdit(document, 0)),
      workspace.onDidCloseTextDocument((document) => this.onEdit(document, 0)),
      // This event also tells of a document that only became saved or unsaved.
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && this.onEdit(document, TYPING_PAUSE_MS),
      ),
      { dispose: () => clearTimeout(this.typingTimer) },
    );
    this.follow(window.activeTextEditor);
    refresh();
  }

  private get held(): vscode.WorkspaceFolder | undefined {
    return this.link.held.getStore()?.folder;
  }

  /** Of the folder that the running task keeps to, or else of the one that is shown. */
  get state(): BudgetState {
    const folder = this.held;
    return folder ? (this.byFolder.get(folder.uri.fsPath) ?? { folder }) : this.shown;
  }

  /** Runs a task for which this object and the worker keep to one folder: by default, the one that is active now. */
  async within<T>(task: () => T | PromiseLike<T>, folder = this.held ?? this.folder): Promise<T> {
    if (!folder || localFolders().length < 2) return task();
    const hold: { folder?: vscode.WorkspaceFolder } = { folder };
    try {
      return await this.link.held.run(hold, () => this.refreshAside(folder).then(task));
    } finally {
      // Timers that the task set must not stay with its folder.
      hold.folder = undefined;
    }
  }

  /** Resolves when an analysis that started after this call has been shown. */
  async refresh(): Promise<void> {
    const folder = this.held;
    await (folder ? this.link.held.run({}, this.refreshShown) : this.refreshShown());
    if (folder) await this.refreshAside(folder);
  }

  /** Only the shown folder is watched, so what is known of another may be old. */
  private async refreshAside(folder: vscode.WorkspaceFolder): Promise<void> {
    const isAside = (): boolean => !isSame(folder, this.shown.folder);
    if (isAside()) await this.queue.run(async () => isAside() && this.analyse(folder, 'refreshAside'));
  }

  private readonly refreshShown = this.queue.merging(async () => {
    const folder = this.folder ?? (await this.firstFolder());
    this.shown = folder ? await this.analyse(folder, 'refresh') : {};
    this.refreshes++;
    this.changes.fire(this.shown);
  });

  /** The state, once it includes everything typed so far. */
  async current(): Promise<Required<Pick<BudgetState, 'folder' | 'snapshot'>>> {
    await this.refresh();
    const { folder, snapshot, failure } = this.state;
    if (!folder || !snapshot) throw new InputError(failure ?? t('Open a folder first.'));
    return { folder, snapshot };
  }

  /** The analysis resolves links in the folder's path; the editor must not open a file under two names. */
  uriOf(path: string): vscode.Uri {
    if (path.startsWith(CATALOG_PREFIX)) return catalogUri(path.slice(CATALOG_PREFIX.length));
    const { folder, snapshot } = this.state;
    const isBelow = folder && snapshot && isInside(snapshot.realFolder, path);
    return vscode.Uri.file(isBelow ? join(folder.uri.fsPath, relative(snapshot.realFolder, path)) : path);
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    const active = editor && vscode.workspace.getWorkspaceFolder(editor.document.uri);
    if (!active || !isLocalFile(active) || isSame(active, this.folder)) return;
    this.folder = active;
    void this.refresh();
  }

  private async firstFolder(): Promise<vscode.WorkspaceFolder | undefined> {
    const folders = localFolders();
    const paths = folders.map(({ uri }) => uri.fsPath);
    const index = paths.length > 1 ? await this.link.core.budget.firstWithConfig(paths).catch(() => 0) : 0;
    // An editor may have become active meanwhile.
    return (this.folder ??= folders[index] ?? folders[0]);
  }

  private onEdit(document: vscode.TextDocument, pauseMs: number): void {
    if (!this.folder || !isLocalFile(document)) return;
    this.edited.add(document.uri.fsPath);
    clearTimeout(this.typingTimer);
    this.typingTimer = setTimeout(() => void this.refreshIfConcerned(), pauseMs);
  }

  private async refreshIfConcerned(): Promise<void> {
    const paths = [...this.edited];
    this.edited.clear();
    if (paths.length > 0 && (await this.link.core.budget.concerns(paths).catch(() => true))) await this.refresh();
  }

  private async analyse(folder: vscode.WorkspaceFolder, way: 'refresh' | 'refreshAside'): Promise<BudgetState> {
    let state: BudgetState = { folder, folderName: folderNameOf(folder.uri) };
    try {
      const request = await this.settings.requestFor(folder.uri);
      const overlay = Object.fromEntries(unsavedDocuments().map((unsaved) => [unsaved.uri.fsPath, unsaved.getText()]));
      const snapshot = await this.link.core.budget[way]({ ...request, overlay, openFiles: visiblePaths() });
      log().debug(`${snapshot.summary.client}: ${snapshot.summary.total} tokens`);
      state = { ...state, snapshot };
    } catch (error) {
      logFailure(error);
      state = { ...state, failure: messageOf(error) };
    }
    this.byFolder.set(folder.uri.fsPath, state);
    return state;
  }
}
