import * as vscode from 'vscode';
import { formatShare, formatSigned } from '../../base/wording';
import type { ShownRow } from '../worker/viewService';
import { formatTokens } from '../../views/figures';
import type { Parts } from '../commands';

/** The items that the user has left out of a preview. No file is touched. */
export class WhatIf {
  private readonly off = new Set<string>();

  constructor(private readonly parts: Parts) {}

  isLeftOut({ optionalIds }: ShownRow): boolean {
    return optionalIds.length > 0 && optionalIds.every((id) => this.off.has(id));
  }

  toggle(row: ShownRow): void {
    if (!this.isLeftOut(row)) for (const id of row.optionalIds) this.off.add(id);
    // A tool cannot come back without its server.
    else for (const id of [...row.optionalIds, row.serverId ?? '']) this.off.delete(id);
  }

  clear(): void {
    this.off.clear();
  }

  async message(): Promise<string | undefined> {
    const summary = this.parts.budget.state.snapshot?.summary;
    if (this.off.size === 0 || !summary) return undefined;
    const change = await this.parts.core.plan.changeWithout([...this.off]);
    const total = summary.total + change;
    return vscode.l10n.t(
      'Preview without the items that you left out: {0} tokens ({1}), {2} of the window. No file is changed.',
      formatTokens(total, summary),
      formatSigned(change),
      formatShare(total / summary.window),
    );
  }
}
