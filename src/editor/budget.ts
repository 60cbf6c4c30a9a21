import { join, relative } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../base/errors';
import { isInside } from '../files/paths';
import { isSourceFile } from '../source/languages';
import { CATALOG_PREFIX } from '../report/finding';
import type { Snapshot } from './worker/budgetService';
import type { Core } from './core';
import { Disposables } from './disposable';
import { catalogUri, isLocalFile, visiblePaths } from './documents';
import type { Settings } from './settings';

const TYPING_PAUSE_MS = 150;

type Way = 'refresh' | 'refreshAside';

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
export class Budget extends Disposables {
  private shown: BudgetState = {};
  private readonly byFolder = new Map<string, BudgetState>();
  /** How many analyses have finished. */
  refreshes = 0;
  private readonly changes = this.own(new vscode.EventEmitter<BudgetState>());
  readonly onDidChange = this.changes.event;
  /** The folder that was last active, or at first one that has agent files. */
  private folder?: vscode.WorkspaceFolder;
  /** Starting the worker is kept out of the turn that activates the extension. */
  private running: Promise<void> = nextTurn();
  private queued?: Promise<void>;
  private readonly edited = new Set<string>();
  private typingTimer?: NodeJS.Timeout;

  constructor(
    private readonly core: Core,
    private readonly settings: Settings,
    private readonly log: vscode.LogOutputChannel,
  ) {
    super();
    const { workspace, window } = vscode;
    const refresh = (): void => void this.refresh();
    this.own(core.onDidChangeFiles(refresh));
    this.own(workspace.onDidGrantWorkspaceTrust(refresh));
    // There is no event for language-model tools, which come with extensions.
    this.own(vscode.extensions.onDidChange(refresh));
    this.own(
      workspace.onDidChangeWorkspaceFolders(() => {
        this.folder = localFolders().find((folder) => isSame(folder, this.folder));
        this.follow(window.activeTextEditor);
        refresh();
      }),
    );
    this.own(window.onDidChangeActiveTextEditor((editor) => this.follow(editor)));
    this.own(window.onDidChangeVisibleTextEditors(() => visiblePaths().some(isSourceFile) && refresh()));
    this.own(workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('contextRent') && refresh()));
    // Network and mounted folders may report no changes.
    this.own(window.onDidChangeWindowState(({ focused }) => focused && refresh()));
    this.own(workspace.onDidSaveTextDocument((document) => this.onEdit(document, 0)));
    this.own(workspace.onDidCloseTextDocument((document) => this.onEdit(document, 0)));
    // This event also tells of a document that only became saved or unsaved.
    this.own(
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && this.onEdit(document, TYPING_PAUSE_MS),
      ),
    );
    this.own({ dispose: () => clearTimeout(this.typingTimer) });
    this.follow(window.activeTextEditor);
    refresh();
  }

  /** Of the folder that the running task keeps to, or else of the one that is shown. */
  get state(): BudgetState {
    const { folder } = this.core.held;
    return folder ? (this.byFolder.get(folder.uri.fsPath) ?? { folder }) : this.shown;
  }

  /** Runs a task for which this object and the worker keep to one folder: by default, the one that is active now. */
  async within<T>(task: () => T | PromiseLike<T>, folder = this.core.held.folder ?? this.folder): Promise<T> {
    if (!folder || localFolders().length < 2) return task();
    return this.core.held.during(folder, async () => {
      // Only the shown folder is watched, so what is known of another may be old.
      if (!isSame(folder, this.shown.folder)) await this.refreshAside(folder);
      return task();
    });
  }

  /** Resolves when an analysis that started after this call has been shown. */
  async refresh(): Promise<void> {
    const { folder } = this.core.held;
    await this.core.held.without(() => this.refreshShown());
    if (folder && !isSame(folder, this.shown.folder)) await this.refreshAside(folder);
  }

  private async refreshAside(folder: vscode.WorkspaceFolder): Promise<void> {
    await (this.running = this.running.then(async () => {
      if (!isSame(folder, this.shown.folder)) await this.analyse(folder, 'refreshAside');
    }));
  }

  private refreshShown(): Promise<void> {
    this.queued ??= this.running = this.running.then(async () => {
      this.queued = undefined;
      const folder = this.folder ?? (await this.firstFolder());
      this.shown = folder ? await this.analyse(folder, 'refresh') : {};
      this.refreshes++;
      this.changes.fire(this.shown);
    });
    return this.queued;
  }

  /** The state, once it includes everything typed so far. */
  async current(): Promise<Required<Pick<BudgetState, 'folder' | 'snapshot'>>> {
    await this.refresh();
    const { folder, snapshot, failure } = this.state;
    if (!folder || !snapshot) throw new InputError(failure ?? vscode.l10n.t('Open a folder first.'));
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
    const index = paths.length > 1 ? await this.core.budget.firstWithConfig(paths).catch(() => 0) : 0;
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
    if (await this.core.budget.concerns(paths).catch(() => true)) await this.refresh();
  }

  private async analyse(folder: vscode.WorkspaceFolder, way: Way): Promise<BudgetState> {
    const result = await this.snapshotOf(folder, way).then(
      (snapshot) => ({ snapshot }),
      (error: unknown) => {
        this.log.error(error instanceof Error ? error : messageOf(error));
        return { failure: messageOf(error) };
      },
    );
    const state = { folder, folderName: folderNameOf(folder.uri), ...result };
    this.byFolder.set(folder.uri.fsPath, state);
    return state;
  }

  private async snapshotOf(folder: vscode.WorkspaceFolder, way: Way): Promise<Snapshot> {
    const request = await this.settings.requestFor(folder.uri);
    const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && isLocalFile(document));
    const overlay = Object.fromEntries(unsaved.map((document) => [document.uri.fsPath, document.getText()]));
    const started = performance.now();
    const snapshot = await this.core.budget[way]({ ...request, overlay, openFiles: visiblePaths() });
    this.log.debug(
      `${snapshot.summary.client}: ${snapshot.summary.total} tokens, in ${Math.round(performance.now() - started)} ms`,
    );
    return snapshot;
  }
}
