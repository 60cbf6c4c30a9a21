import * as vscode from 'vscode';
import type { Summary } from '../analysis/analysis';
import { sum } from '../base/collections';
import { formatCount, formatShare, oneLine } from '../base/wording';
import type { ShownRow } from './worker/viewService';
import { clientName, formatTokens } from '../views/figures';
import { useLine } from '../views/usage';
import { labelText, rangeOf, type Parts } from './commands';
import { Disposables } from './disposable';
import { WhatIf } from './whatIf';

const ICONS: Readonly<Record<ShownRow['kind'], string | undefined>> = {
  group: undefined,
  'not-loaded': undefined,
  part: 'symbol-text',
  'built-in': 'hubot',
  preamble: 'symbol-ruler',
  wrapper: 'symbol-ruler',
  instruction: 'markdown',
  rule: 'law',
  import: 'references',
  memory: 'history',
  'output-style': 'paintcan',
  skill: 'lightbulb',
  command: 'terminal',
  subagent: 'organization',
  server: 'server',
  tool: 'tools',
  hook: 'zap',
  plugin: 'extensions',
};

export class CostTree extends Disposables implements vscode.TreeDataProvider<ShownRow> {
  private readonly changes = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<ShownRow>;

  private readonly whatIf: WhatIf;
  /** Tokens added since HEAD, by item. */
  private growth: Readonly<Record<string, number>> = {};

  constructor(
    private readonly parts: Parts,
    onDidChangeUsage: vscode.Event<void>,
  ) {
    super();
    this.whatIf = new WhatIf(parts);
    this.view = this.own(
      vscode.window.createTreeView('contextRent.items', {
        treeDataProvider: this,
        showCollapseAll: true,
        manageCheckboxStateManually: true,
      }),
    );
    this.own(
      this.view.onDidChangeCheckboxState(({ items }) => {
        for (const [row, state] of items) this.whatIf.set(row, state);
        this.update();
      }),
    );
    this.own(parts.budget.onDidChange(() => this.update()));
    this.own(onDidChangeUsage(() => this.changes.fire()));
  }

  async getChildren(parent?: ShownRow): Promise<ShownRow[]> {
    const { budget, core } = this.parts;
    if (!budget.state.snapshot?.hasConfig) return [];
    // Asked here, so that git runs only while the tree is on screen.
    if (!parent && vscode.workspace.isTrusted) this.growth = await core.changes.growth();
    return core.views.childRows(parent?.id);
  }

  getTreeItem(row: ShownRow): vscode.TreeItem {
    const { budget } = this.parts;
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(
      labelText(row.label),
      !row.hasChildren ? None : row.kind === 'group' ? Expanded : Collapsed,
    );
    const summary = budget.state.snapshot?.summary;
    const grown = row.kind === 'part' ? 0 : sum(row.itemIds.map((id) => this.growth[id] ?? 0));
    const use = row.use && useLine(row.use);
    const marks = [
      summary && figuresOf(row, summary),
      row.use?.uses === 0 && use,
      grown > 0 && vscode.l10n.t('▲ {0} since HEAD', formatCount(grown)),
    ];
    const figures = oneLine(marks.filter(Boolean).join(' · '));
    const icon = row.tokens === null && row.kind !== 'group' ? 'question' : ICONS[row.kind];
    const measured = row.measuredAt && vscode.l10n.t('Measured on {0}.', row.measuredAt.slice(0, 10));
    item.id = row.id;
    item.description = figures;
    item.checkboxState = this.whatIf.checkboxOf(row);
    item.iconPath = icon && new vscode.ThemeIcon(icon);
    item.tooltip = [row.label, row.idle ? '' : figures, row.reason, row.use?.uses && use, measured]
      .filter(Boolean)
      .join('\n');
    item.accessibilityInformation = { label: `${oneLine(row.label)}, ${figures}` };
    item.contextValue = row.server === undefined ? row.kind : 'measurable';
    item.command = row.source && {
      title: vscode.l10n.t('Open'),
      command: 'vscode.open',
      arguments: [budget.uriOf(row.source.path), { selection: rangeOf(row.source) }],
    };
    return item;
  }

  private update(): void {
    const { snapshot, failure } = this.parts.budget.state;
    this.view.description = snapshot?.hasConfig
      ? `${clientName(snapshot.summary)} · ${snapshot.summary.counter}`
      : undefined;
    this.whatIf.message().then(
      (message) => (this.view.message = failure ?? message),
      (error: Error) => this.parts.log.error(error),
    );
    this.changes.fire();
  }
}

function figuresOf(row: ShownRow, summary: Summary): string {
  if (row.idle) return row.reason ?? '';
  const tokens = `${row.partial && row.tokens !== null ? '≥ ' : ''}${formatTokens(row.tokens, summary)}`;
  const loaded = row.loadedTokens ? vscode.l10n.t('{0} once loaded', formatTokens(row.loadedTokens, summary)) : '';
  return [tokens, row.tokens ? formatShare(row.tokens / summary.window) : '', loaded].filter(Boolean).join(' · ');
}
