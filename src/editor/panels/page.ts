import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { RenderedPage } from '../worker/changeService';
import { pickBase } from './changes';
import { createPanel } from './panels';
import { logFailure } from '../messages';
import { rangeOf } from '../documents';
import { registerCommands, type Parts } from '../commands';
import { Queue } from '../queue';

/** The one page. It is opened on request, and drawn again only while it is visible. */
export function registerPage(parts: Parts, onDidChangeUsage: vscode.Event<void>): void {
  const { budget, core } = parts;
  const nonce = randomUUID();
  let panel: vscode.WebviewPanel | undefined;
  let shown: RenderedPage | undefined;
  /** It holds until the page is closed. */
  let chosenBase: string | undefined;

  const draw = new Queue().merging(async () => {
    const page = await core.changes.page(chosenBase, nonce);
    if (!panel) return;
    // Loading the same page again would lose the keyboard's place.
    if (page.html !== shown?.html) panel.webview.html = page.html;
    shown = page;
  });
  const follow = (): void => void (panel?.visible && draw().catch(logFailure));
  const openSource = async ({ open: index }: Record<string, unknown>): Promise<void> => {
    const source = typeof index === 'number' ? shown?.sources[index] : undefined;
    if (!source) return;
    const viewColumn = panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    await vscode.commands.executeCommand('vscode.open', budget.uriOf(source.path), {
      selection: rangeOf(source),
      viewColumn,
    });
  };
  const open = async (base?: string): Promise<void> => {
    await budget.current();
    chosenBase = base ?? chosenBase;
    if (!panel) {
      panel = createPanel('page', 'Context Rent', openSource);
      panel.onDidChangeViewState(follow);
      panel.onDidDispose(() => (panel = shown = chosenBase = undefined));
    }
    panel.reveal();
    await draw();
    // The comparison comes first, and a page that was open keeps its scroll position.
    if (base !== undefined) void panel?.webview.postMessage('top');
  };
  budget.onDidChange(follow);
  onDidChangeUsage(follow);
  parts.own({ dispose: () => void panel?.dispose() });
  registerCommands(parts, {
    openPage: () => open(),
    showChanges: () => pickBase().then((base) => (base ? open(base) : undefined)),
    async exportPage() {
      const defaultUri = vscode.Uri.joinPath((await budget.current()).folder.uri, 'context-rent.html');
      const target = await vscode.window.showSaveDialog({ defaultUri, filters: { HTML: ['html'] } });
      if (target) await vscode.workspace.fs.writeFile(target, Buffer.from((await core.changes.page(chosenBase)).html));
    },
  });
}
