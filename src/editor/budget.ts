import { join, relative } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../base/errors';
import { isInside } from '../files/paths';
import { isSourceFile } from '../formats/source/languages';
import { CATALOG_PREFIX } from '../report/finding';
import type { Snapshot } from './worker/budgetService';
import type { Core } from './core';
import { Disposables } from './disposable';
import { catalogUri, isLocalFile, visiblePaths } from './documents';
import type { Settings } from './settings';

const TYPING_PAUSE_MS = 150;

export interface BudgetState {
  readonly folder?: vscode.WorkspaceFolder;
  readonly snapshot?: Snapshot;
  /** Why there is no snapshot. */
  readonly failure?: string;
}

/** Decides when to analyse. One analysis runs at a time, so an old result never replaces a newer one. */
export class Budget extends Disposables {
  state: BudgetState = {};
  /** How many analyses have finished. */
  refreshes = 0;
  private readonly changes = this.own(new vscode.EventEmitter<BudgetState>());
  readonly onDidChange = this.changes.event;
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
    this.own(workspace.onDidChangeWorkspaceFolders(() => this.follow(window.activeTextEditor)));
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
  }

  /** Resolves when an analysis that started after this call has been shown. */
  refresh(): Promise<void> {
    this.queued ??= this.running.then(() => {
      this.queued = undefined;
      return (this.running = this.analyse());
    });
    return this.queued;
  }

  /** The state, once it includes everything typed so far. */
  async current(): Promise<Required<Omit<BudgetState, 'failure'>>> {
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
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(isLocalFile);
    const active = editor && vscode.workspace.getWorkspaceFolder(editor.document.uri);
    const find = (wanted: vscode.WorkspaceFolder | undefined): vscode.WorkspaceFolder | undefined =>
      folders.find(({ uri }) => uri.toString() === wanted?.uri.toString());
    const folder = find(active) ?? find(this.folder) ?? folders[0];
    if (folder?.uri.toString() === this.folder?.uri.toString()) return;
    this.folder = folder;
    void this.refresh();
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

  private async analyse(): Promise<void> {
    const { folder } = this;
    try {
      this.state = folder ? { folder, snapshot: await this.snapshotOf(folder) } : {};
    } catch (error) {
      this.log.error(error instanceof Error ? error : messageOf(error));
      this.state = { folder, failure: messageOf(error) };
    }
    this.refreshes++;
    this.changes.fire(this.state);
  }

  private async snapshotOf(folder: vscode.WorkspaceFolder): Promise<Snapshot> {
    const request = await this.settings.requestFor(folder.uri);
    const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && isLocalFile(document));
    const overlay = Object.fromEntries(unsaved.map((document) => [document.uri.fsPath, document.getText()]));
    const started = performance.now();
    const snapshot = await this.core.budget.refresh({ ...request, overlay, openFiles: visiblePaths() });
    this.log.debug(
      `${snapshot.summary.client}: ${snapshot.summary.total} tokens, in ${Math.round(performance.now() - started)} ms`,
    );
    return snapshot;
  }
}
