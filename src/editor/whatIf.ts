import * as vscode from 'vscode';
import { formatShare, formatSigned } from '../base/wording';
import type { ShownRow } from './worker/viewService';
import { formatTokens } from '../views/figures';
import type { Parts } from './commands';

/** The items that the user has unticked in the tree. No file is touched. */
export class WhatIf {
  private readonly off = new Set<string>();

  constructor(private readonly parts: Parts) {}

  checkboxOf({ optionalIds }: ShownRow): vscode.TreeItemCheckboxState | undefined {
    if (optionalIds.length === 0) return undefined;
    return optionalIds.every((id) => this.off.has(id))
      ? vscode.TreeItemCheckboxState.Unchecked
      : vscode.TreeItemCheckboxState.Checked;
  }

  set({ optionalIds, serverId }: ShownRow, state: vscode.TreeItemCheckboxState): void {
    if (state === vscode.TreeItemCheckboxState.Unchecked) for (const id of optionalIds) this.off.add(id);
    // A tool cannot come back without its server.
    else for (const id of [...optionalIds, serverId ?? '']) this.off.delete(id);
  }

  async message(): Promise<string | undefined> {
    const summary = this.parts.budget.state.snapshot?.summary;
    if (this.off.size === 0 || !summary) return undefined;
    const change = await this.parts.core.plan.changeWithout([...this.off]);
    const total = summary.total + change;
    return vscode.l10n.t(
      'What if: {0} tokens ({1}), {2} of the window. No file is changed.',
      formatTokens(total, summary),
      formatSigned(change),
      formatShare(total / summary.window),
    );
  }
}
