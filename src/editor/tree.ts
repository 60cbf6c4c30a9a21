import * as vscode from 'vscode';
import { sum } from '../base/collections';
import type { ShownRow } from './worker/viewService';
import { rangeOf, registerCommands, type Parts } from './commands';
import { Disposables } from './disposable';
import { Growth } from './growth';
import { measureItem, needsMeasuring, rowItem, totalItem } from './treeItems';
import { WhatIf } from './whatIf';

type Node = ShownRow | vscode.TreeItem;

export class CostTree extends Disposables implements vscode.TreeDataProvider<Node> {
  private readonly changes = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<Node>;
  private readonly whatIf: WhatIf;
  private readonly growth: Growth;
  /** The children of each open row, by its id. The root has none. */
  private rows = new Map<string | undefined, Promise<ShownRow[]>>();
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
    this.own(this.growth.onDidChange(() => this.changes.fire()));
    this.own(this.view.onDidChangeVisibility(({ visible }) => (visible ? this.growth.update() : this.growth.stop())));
    this.own(this.view.onDidCollapseElement(({ element }) => this.rows.delete(element.id)));
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    const { snapshot } = this.parts.budget.state;
    if (!snapshot?.hasConfig || parent instanceof vscode.TreeItem) return [];
    const rows = await this.rowsUnder(parent?.id);
    if (!parent) return [totalItem(snapshot.summary), ...rows];
    return needsMeasuring(parent) ? [measureItem(parent), ...rows] : rows;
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

  private rowsUnder(id: string | undefined): Promise<ShownRow[]> {
    const rows = this.rows.get(id) ?? this.parts.core.views.childRows(id, this.filter);
    this.rows.set(id, rows);
    return rows;
  }

  /** The open rows are asked for at once, so that they are ahead of the linter and the logs in the worker's queue. */
  private reload(): void {
    const open = this.view.visible && this.parts.budget.state.snapshot ? [...this.rows.keys()] : [];
    this.rows = new Map();
    for (const id of open) this.rowsUnder(id).catch((error: Error) => this.parts.log.error(error));
    this.changes.fire();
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
    this.changes.fire();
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
    const { snapshot, failure } = this.parts.budget.state;
    const set = (name: string, value: boolean): void =>
      void vscode.commands.executeCommand('setContext', `contextRent.${name}`, value);
    set('isEmpty', snapshot?.hasConfig === false);
    set('isFiltered', this.filter !== '');
    this.view.description = snapshot?.hasConfig ? snapshot.summary.clientLabel : undefined;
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
