import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { asObject } from '../../base/values';
import type { RenderedPage } from '../worker/changeService';
import { rangeOf, registerCommands, type Parts } from '../commands';
import { Disposables } from '../disposable';

/** The one page. It is opened on request, and drawn again only while it is visible. */
export class Page extends Disposables {
  private panel?: vscode.WebviewPanel;
  private shown?: RenderedPage;
  private chosenBase?: string;
  private draws = 0;
  private readonly nonce = randomUUID();

  constructor(
    private readonly parts: Parts,
    onDidChangeUsage: vscode.Event<void>,
  ) {
    super();
    this.own(registerCommands(parts, { openPage: () => this.open(), exportPage: () => this.export() }));
    this.own(parts.budget.onDidChange(() => this.follow()));
    this.own(onDidChangeUsage(() => this.follow()));
    this.own({ dispose: () => void this.panel?.dispose() });
  }

  /** `base` is a revision or `baseline`, and holds until the page is closed. */
  async open(base?: string): Promise<void> {
    await this.parts.budget.current();
    this.chosenBase = base ?? this.chosenBase;
    this.panel ??= this.createPanel();
    this.panel.reveal();
    await this.draw();
    // The comparison comes first, and a page that was open keeps its scroll position.
    if (base !== undefined) void this.panel?.webview.postMessage('top');
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel('contextRent.page', 'Context Rent', vscode.ViewColumn.Active, {
      enableScripts: true,
      enableForms: false,
      enableFindWidget: true,
      localResourceRoots: [],
    });
    panel.webview.onDidReceiveMessage((message: unknown) => this.openSource(asObject(message).open));
    panel.onDidChangeViewState(() => this.follow());
    panel.onDidDispose(() => (this.panel = this.shown = this.chosenBase = undefined));
    return panel;
  }

  private follow(): void {
    if (this.panel?.visible) this.draw().catch((error: unknown) => this.parts.log.error(messageOf(error)));
  }

  private async draw(): Promise<void> {
    const draw = ++this.draws;
    const page = await this.parts.core.changes.page(this.chosenBase, this.nonce);
    if (!this.panel || draw !== this.draws) return;
    // Loading the same page again would lose the keyboard's place.
    if (page.html !== this.shown?.html) this.panel.webview.html = page.html;
    this.shown = page;
  }

  private openSource(index: unknown): void {
    const source = typeof index === 'number' ? this.shown?.sources[index] : undefined;
    if (!source) return;
    const isFirst = this.panel?.viewColumn === vscode.ViewColumn.One;
    void vscode.commands.executeCommand('vscode.open', this.parts.budget.uriOf(source.path), {
      selection: rangeOf(source),
      viewColumn: isFirst ? vscode.ViewColumn.Beside : vscode.ViewColumn.One,
    });
  }

  private async export(): Promise<void> {
    const { folder } = await this.parts.budget.current();
    const target = await vscode.window.showSaveDialog({
      defaultUri: vscode.Uri.joinPath(folder.uri, 'context-rent.html'),
      filters: { HTML: ['html'] },
    });
    if (!target) return;
    const { html } = await this.parts.core.changes.page(this.chosenBase);
    await vscode.workspace.fs.writeFile(target, Buffer.from(html));
  }
}
