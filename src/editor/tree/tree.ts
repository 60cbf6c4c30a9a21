import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { sum } from '../../base/collections';
import { formatShare, formatSigned } from '../../base/wording';
import { formatTokens } from '../../views/figures';
import type { ShownRow } from '../worker/viewService';
import { measureItem, needsMeasuring, readoutItems, rowItem, totalItem } from './treeItems';
import { logFailure, t } from '../messages';
import { rangeOf } from '../documents';
import { registerCommands, runCommand, type Parts } from '../commands';
import { Queue } from '../queue';

type Node = ShownRow | vscode.TreeItem;

/** Messages keep their order, so the window has handled all earlier ones when it answers. */
async function roundTrip(): Promise<void> {
  await nextTurn();
  await vscode.commands.executeCommand('setContext', 'contextRent.isLoaded', true);
}

export class CostTree implements vscode.TreeDataProvider<Node> {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<Node>;
  /** The items that the user has left out of a preview. No file is touched. */
  private readonly leftOut = new Set<string>();
  /** The tokens that each item has gained since HEAD. */
  private growth: Readonly<Record<string, number>> = {};
  /** The children of each open row, by its path. */
  private rows = new Map<string, Promise<ShownRow[]>>();
  /** Settles when the window has taken in its first rows. */
  private firstLoad?: Promise<unknown>;
  private readonly loads = new vscode.EventEmitter<void>();
  private readonly loaded = new Promise<void>((resolve) => this.loads.event(resolve));
  private filter = '';
  private shownFor = '';

  constructor(
    private readonly parts: Parts,
    onDidChangeUsage: vscode.Event<void>,
  ) {
    this.view = vscode.window.createTreeView('contextRent.items', { treeDataProvider: this, showCollapseAll: true });
    const toggle = (_: Parts, row: ShownRow): void => this.preview(() => this.toggle(row));
    registerCommands(parts, {
      showTree: () => this.focus(),
      leaveOut: toggle,
      putBack: toggle,
      endPreview: () => this.preview(() => this.leftOut.clear()),
      filter: (_, text?: unknown) => this.setFilter(text),
      clearFilter: () => this.setFilter(''),
      useReader: (_, { reader }: ShownRow) => runCommand('switchClient', reader?.id),
    });
    parts.own(this.view, this.changes, this.loads);
    parts.budget.onDidChange(() => this.update());
    onDidChangeUsage(() => this.reload());
    this.view.onDidChangeVisibility(() => this.updateGrowth().catch(logFailure));
    this.view.onDidCollapseElement(({ element }) => 'path' in element && this.rows.delete(element.path));
  }

  getChildren(parent?: Node): Promise<Node[]> {
    const children = this.childrenOf(parent);
    this.firstLoad ??= Promise.allSettled([children])
      .then(roundTrip)
      .then(() => this.loads.fire());
    return children;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { budget } = this.parts;
    if (node instanceof vscode.TreeItem) return node;
    if (!budget.state.snapshot) return new vscode.TreeItem('');
    const item = rowItem(node, budget.state.snapshot.summary, {
      isLeftOut: this.isLeftOut(node),
      grown: node.kind === 'part' ? 0 : sum(node.itemIds.map((id) => this.growth[id] ?? 0)),
    });
    item.command = node.source && {
      title: t('Open'),
      command: 'vscode.open',
      arguments: [budget.uriOf(node.source.path), { selection: rangeOf(node.source) }],
    };
    return item;
  }

  /** Until its first rows come, the view shows a placeholder, which takes the keyboard's focus away with it. */
  private async focus(): Promise<void> {
    await vscode.commands.executeCommand('contextRent.items.focus');
    await this.loaded;
    if (this.view.visible) await vscode.commands.executeCommand('contextRent.items.focus');
  }

  private async childrenOf(parent?: Node): Promise<Node[]> {
    const { snapshot } = this.parts.budget.state;
    if (!snapshot?.hasConfig) return [];
    // Of the rows that are plain items, only the total opens.
    if (parent instanceof vscode.TreeItem)
      return parent.collapsibleState ? readoutItems(await this.parts.core.views.readout()) : [];
    const rows = await this.rowsUnder(parent?.path ?? '');
    if (!parent) return [totalItem(snapshot.summary), ...rows];
    return needsMeasuring(parent) ? [measureItem(parent), ...rows] : rows;
  }

  /** VS Code leaves open rows empty if a change overtakes its first load. Before that load, there is nothing to draw. */
  private redraw(): void {
    void this.firstLoad?.then(() => this.changes.fire());
  }

  private rowsUnder(path: string): Promise<ShownRow[]> {
    const rows = this.rows.get(path) ?? this.parts.core.views.childRows(path, this.filter);
    this.rows.set(path, rows);
    return rows;
  }

  /** The open rows are asked for at once, so that they are ahead of the logs in the worker's queue. */
  private reload(): void {
    const open = this.view.visible && this.parts.budget.state.snapshot ? [...this.rows.keys()] : [];
    this.rows = new Map();
    for (const path of open) this.rowsUnder(path).catch(logFailure);
    this.redraw();
  }

  private update(): void {
    const { folder, snapshot } = this.parts.budget.state;
    const shownFor = `${folder?.uri.toString()} ${snapshot?.summary.client}`;
    if (shownFor !== this.shownFor) {
      this.leftOut.clear();
      this.growth = {};
    }
    this.shownFor = shownFor;
    this.reload();
    this.showHeading();
    this.updateGrowth().catch(logFailure);
  }

  private readonly updateGrowth = new Queue().merging(async (isStale) => {
    const { budget, core } = this.parts;
    if (!this.view.visible) return;
    const growth = vscode.workspace.isTrusted && budget.state.snapshot?.isInGit ? await core.changes.growth() : {};
    if (isStale() || JSON.stringify(growth) === JSON.stringify(this.growth)) return;
    this.growth = growth;
    this.redraw();
  });

  private isLeftOut({ optionalIds }: ShownRow): boolean {
    return optionalIds.length > 0 && optionalIds.every((id) => this.leftOut.has(id));
  }

  private toggle(row: ShownRow): void {
    if (!this.isLeftOut(row)) for (const id of row.optionalIds) this.leftOut.add(id);
    // A tool cannot come back without its server.
    else for (const id of [...row.optionalIds, row.serverId ?? '']) this.leftOut.delete(id);
  }

  private async previewMessage(): Promise<string | undefined> {
    const summary = this.parts.budget.state.snapshot?.summary;
    if (this.leftOut.size === 0 || !summary) return undefined;
    const change = await this.parts.core.views.preview([...this.leftOut]);
    const total = summary.total + change;
    return t(
      'Preview without the items that you left out: {0} tokens ({1}), {2} of the window. No file is changed.',
      formatTokens(total, summary),
      formatSigned(change),
      formatShare(total / summary.window),
    );
  }

  private preview(change: () => void): void {
    change();
    this.redraw();
    this.showHeading();
  }

  private async setFilter(given: unknown): Promise<void> {
    const title = t('Show only the items with this in their name');
    const text = typeof given === 'string' ? given : await vscode.window.showInputBox({ title, value: this.filter });
    this.filter = text?.trim() ?? this.filter;
    this.reload();
    this.showHeading();
  }

  private showHeading(): void {
    const { folderName, snapshot, failure } = this.parts.budget.state;
    const set = (name: string, value: boolean): void =>
      void vscode.commands.executeCommand('setContext', `contextRent.${name}`, value);
    set('isEmpty', snapshot?.hasConfig === false);
    // After a failure the commands stay, since another agent or model may be the way out.
    set('hasFiles', snapshot?.hasConfig ?? failure !== undefined);
    set('hasServers', snapshot?.hasConfig === true && snapshot.servers > 0);
    set('isInGit', snapshot?.isInGit === true);
    set('isFiltered', this.filter !== '');
    this.view.description = [folderName, snapshot?.hasConfig && snapshot.summary.clientLabel]
      .filter(Boolean)
      .join(' · ');
    const filtered = this.filter && t('Only items with "{0}" in their name are shown.', this.filter);
    this.previewMessage().then((preview) => {
      set('isPreviewing', preview !== undefined);
      this.view.message = failure ?? ([preview, filtered].filter(Boolean).join(' ') || undefined);
    }, logFailure);
  }
}
