import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { sum } from '../../base/collections';
import type { ShownRow } from '../worker/viewService';
import { rangeOf, registerCommands, type Parts } from '../commands';
import { Disposables } from '../disposable';
import { Growth } from './growth';
import { measureItem, needsMeasuring, readoutItems, rowItem, totalItem } from './treeItems';
import { WhatIf } from './whatIf';

type Node = ShownRow | vscode.TreeItem;

/** Messages keep their order, so the window has handled all earlier ones when it answers. */
async function roundTrip(): Promise<void> {
  await nextTurn();
  await vscode.commands.executeCommand('setContext', 'contextRent.isLoaded', true);
}

export class CostTree extends Disposables implements vscode.TreeDataProvider<Node> {
  private readonly changes = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<Node>;
  private readonly whatIf: WhatIf;
  private readonly growth: Growth;
  /** The children of each open row, by its path. */
  private rows = new Map<string, Promise<ShownRow[]>>();
  /** Settles when the window has taken in its first rows. */
  private firstLoad?: Promise<unknown>;
  private readonly loads = this.own(new vscode.EventEmitter<void>());
  private readonly loaded = new Promise<void>((resolve) => this.loads.event(resolve));
  private filter = '';
  private shownFor = '';

  constructor(
    private readonly parts: Parts,
    onDidChangeUsage: vscode.Event<void>,
  ) {
    super();
    this.whatIf = new WhatIf(parts);
    this.growth = this.own(new Growth(parts));
    this.view = this.own(
      vscode.window.createTreeView('contextRent.items', { treeDataProvider: this, showCollapseAll: true }),
    );
    const toggle = (row: ShownRow): void => this.preview(() => this.whatIf.toggle(row));
    this.own(
      registerCommands(parts, {
        showTree: () => this.focus(),
        leaveOut: toggle,
        putBack: toggle,
        endPreview: () => this.preview(() => this.whatIf.clear()),
        filter: (text?: unknown) => this.setFilter(text),
        clearFilter: () => this.setFilter(''),
        useReader: ({ reader }: ShownRow) => vscode.commands.executeCommand('contextRent.switchClient', reader?.id),
      }),
    );
    this.own(parts.budget.onDidChange(() => this.update()));
    this.own(onDidChangeUsage(() => this.reload()));
    this.own(this.growth.onDidChange(() => this.redraw()));
    this.own(this.view.onDidChangeVisibility(({ visible }) => (visible ? this.growth.update() : this.growth.stop())));
    this.own(this.view.onDidCollapseElement(({ element }) => 'path' in element && this.rows.delete(element.path)));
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
      isLeftOut: this.whatIf.isLeftOut(node),
      grown: node.kind === 'part' ? 0 : sum(node.itemIds.map((id) => this.growth.byItem[id] ?? 0)),
    });
    item.command = node.source && {
      title: vscode.l10n.t('Open'),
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

  /** The open rows are asked for at once, so that they are ahead of the linter and the logs in the worker's queue. */
  private reload(): void {
    const open = this.view.visible && this.parts.budget.state.snapshot ? [...this.rows.keys()] : [];
    this.rows = new Map();
    for (const path of open) this.rowsUnder(path).catch((error: Error) => this.parts.log.error(error));
    this.redraw();
  }

  private update(): void {
    const { folder, snapshot } = this.parts.budget.state;
    const shownFor = `${folder?.uri.toString()} ${snapshot?.summary.client}`;
    if (shownFor !== this.shownFor) {
      this.whatIf.clear();
      this.growth.byItem = {};
    }
    this.shownFor = shownFor;
    this.reload();
    this.showHeading();
    if (this.view.visible) void this.growth.update();
  }

  private preview(change: () => void): void {
    change();
    this.redraw();
    this.showHeading();
  }

  private async setFilter(given: unknown): Promise<void> {
    const title = vscode.l10n.t('Show only the items with this in their name');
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
    set('isFiltered', this.filter !== '');
    this.view.description = [folderName, snapshot?.hasConfig && snapshot.summary.clientLabel]
      .filter(Boolean)
      .join(' · ');
    const filtered = this.filter && vscode.l10n.t('Only items with "{0}" in their name are shown.', this.filter);
    this.whatIf.message().then(
      (preview) => {
        set('isPreviewing', preview !== undefined);
        this.view.message = failure ?? ([preview, filtered].filter(Boolean).join(' ') || undefined);
      },
      (error: Error) => this.parts.log.error(error),
    );
  }
}
