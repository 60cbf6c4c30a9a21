import * as vscode from 'vscode';
import { formatShare, oneLine } from '../../base/wording';
import type { ClientColumn } from '../../views/comparison';
import { conditions, formatTokens, formatTotal } from '../../views/figures';
import { labelText, t } from '../messages';
import type { Parts } from '../commands';

type Node = ClientColumn | vscode.TreeItem;

/** The clients side by side. Each is analysed only while the view is open. */
export class ClientsView implements vscode.TreeDataProvider<Node> {
  readonly onDidChangeTreeData: vscode.Event<void> = (listener) => this.parts.budget.onDidChange(() => void listener());

  constructor(private readonly parts: Parts) {
    parts.own(vscode.window.registerTreeDataProvider('contextRent.clients', this));
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (!parent) return this.parts.budget.state.snapshot?.hasConfig ? this.parts.core.views.compare() : [];
    if (parent instanceof vscode.TreeItem) return [];
    const groups = parent.groups.filter(({ tokens }) => tokens !== 0);
    return groups.map(({ group, tokens }) =>
      Object.assign(new vscode.TreeItem(group), { description: formatTokens(tokens, parent.summary) }),
    );
  }

  getTreeItem(node: Node): vscode.TreeItem {
    if (node instanceof vscode.TreeItem) return node;
    const { summary, inUse } = node;
    const isChosen = summary.client === this.parts.budget.state.snapshot?.summary.client;
    const item = new vscode.TreeItem(labelText(summary.clientLabel), vscode.TreeItemCollapsibleState.Collapsed);
    const remarks = [summary.evidence === 'documentation' && t('from documentation'), inUse && t('used here')];
    item.id = summary.client;
    item.description = [formatTotal(summary), formatShare(summary.share), ...remarks].filter(Boolean).join(' · ');
    item.iconPath = new vscode.ThemeIcon(isChosen ? 'check' : 'hubot');
    item.tooltip = conditions(summary)
      .map(([label, value]) => `${label}: ${oneLine(value)}`)
      .join('\n');
    item.contextValue = 'client';
    return item;
  }
}
