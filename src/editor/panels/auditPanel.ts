import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import type { Place } from '../../features/audit';
import { auditFailure, renderAuditPage } from '../../views/plan/audit';
import type { AuditAction } from '../../views/plan/data';
import { applyChanges } from '../edits/applyChanges';
import { folderNameOf } from '../budget';
import { handOver } from '../models/handOver';
import { createPanel } from './panels';
import type { Basis } from '../worker/auditService';
import { askRevision, confirm, copy, flash, logFailure, requireTrust, t } from '../messages';
import { registerCommands, type Parts } from '../commands';
import { Queue } from '../queue';

const POLL_MS = 1_000;

interface Open {
  readonly panel: vscode.WebviewPanel;
  readonly folder: vscode.Uri;
  timer?: NodeJS.Timeout;
  /** What the page was drawn from. */
  stamp?: string;
  root?: string;
  links: readonly Place[];
}

/** Hands the slimming to the user's agent, and shows what an edit by anyone did, as the files change. */
export class AuditPanel {
  private open?: Open;
  /** By folder. It outlasts the panel, and the agent's commits. */
  private readonly bases = new Map<string, Omit<Basis, 'request'>>();
  private readonly queue = new Queue();

  constructor(private readonly parts: Parts) {
    registerCommands(parts, { slim: () => this.slim(), audit: () => this.audit() });
  }

  dispose(): void {
    this.open?.panel.dispose();
  }

  /** True once the job is handed over. */
  private async slim(): Promise<boolean> {
    const job = await handOver(this.parts, t('Slim with My Agent'), async (command) => {
      const folder = this.parts.budget.state.folder?.uri;
      const { advice, ...job } = await this.parts.core.audit.job(command);
      const detail = t('The audit compares with the last commit, so it cannot show or restore text that is newer.');
      const mayStart = !advice || (await confirm('Warning', advice, detail, t('Go On Anyway')));
      return folder && mayStart ? { ...job, folder } : undefined;
    });
    if (!job) return false;
    this.bases.set(job.folder.fsPath, { revision: job.base, reasons: job.reasons });
    this.show(job.folder, true);
    return true;
  }

  private async audit(): Promise<void> {
    requireTrust(t('The audit runs git.'));
    this.show((await this.parts.budget.current()).folder.uri, false);
  }

  private show(folder: vscode.Uri, preserveFocus: boolean): void {
    this.open?.panel.dispose();
    const receive = (message: Record<string, unknown>): Promise<void> => this.receive(open, message);
    const panel = createPanel('audit', t('Audit'), receive, preserveFocus);
    const open: Open = { panel, folder, links: [] };
    this.open = open;
    panel.webview.html = renderAuditPage(randomUUID());
    panel.onDidDispose(() => {
      clearTimeout(open.timer);
      this.open = undefined;
    });
  }

  private async basisOf({ folder }: Open): Promise<Basis> {
    return {
      revision: 'HEAD',
      ...this.bases.get(folder.fsPath),
      request: await this.parts.settings.requestFor(folder),
    };
  }

  /** Draws the audit again if anything changed, and goes on looking. */
  private async follow(open: Open): Promise<void> {
    const { budget, core } = this.parts;
    await this.queue.run(async () => {
      if (this.open !== open || !open.panel.visible) return;
      const basis = await this.basisOf(open);
      const files = open.root && (await core.audit.stamp(open.root, basis).catch(messageOf));
      // The budget sees unsaved typing, and files that git ignores.
      const stamp = JSON.stringify([files, basis.revision, budget.refreshes]);
      if (stamp === open.stamp) return;
      const { body, ...shown } = await core.audit.show(basis, folderNameOf(open.folder)).catch((error: unknown) => {
        logFailure(error);
        return { body: auditFailure(messageOf(error)), links: [] };
      });
      if (this.open !== open) return;
      Object.assign(open, { stamp, ...shown });
      await open.panel.webview.postMessage(body);
    });
    clearTimeout(open.timer);
    if (this.open === open) open.timer = setTimeout(() => void this.follow(open), POLL_MS);
  }

  private async receive(open: Open, { action, value }: Record<string, unknown>): Promise<void> {
    const { budget, core } = this.parts;
    const basis = await this.basisOf(open);
    const place = open.links[Number(value)];
    switch (action as AuditAction) {
      case 'ready':
        open.stamp = undefined;
        return this.follow(open);
      case 'diff':
        return place && this.compare(basis, place);
      case 'open':
        return place && void (await vscode.window.showTextDocument(budget.uriOf(place.path), at(place.line)));
      case 'restore':
        await this.queue.run(() => this.restore(basis, String(value)));
        return this.follow(open);
      case 'copy':
        return copy(await core.audit.markdown(basis), t('Copied the summary as Markdown.'));
      case 'base': {
        const revision = await askRevision('HEAD');
        if (revision) this.bases.set(open.folder.fsPath, { reasons: basis.reasons, revision });
        return this.follow(open);
      }
    }
  }

  private async restore(basis: Basis, id: string): Promise<void> {
    const { budget, core } = this.parts;
    await budget.current();
    const changes = await core.audit.restore(basis, id);
    // Saved at once, since the agent may write the file again.
    await applyChanges(budget, changes, { alwaysSave: true });
    flash(t('Restored the passage in {0}.', basename(changes[0]?.path ?? '')));
  }

  private async compare(basis: Basis, place: Place): Promise<void> {
    const { budget, core, previews } = this.parts;
    const { before, line } = await core.audit.comparison(basis, place);
    const earlier = previews.uriOf(place.path, before);
    if (line === undefined) return void (await vscode.window.showTextDocument(earlier, at(place.line)));
    const title = t('{0} (before ↔ now)', basename(place.path));
    await vscode.commands.executeCommand('vscode.diff', earlier, budget.uriOf(place.path), title, at(line));
    // The command selects only on the right, where a lost passage is not.
    const left = vscode.window.visibleTextEditors.find(
      ({ document }) => document.uri.toString() === earlier.toString(),
    );
    if (!left) return;
    const { range } = left.document.lineAt(place.line - 1);
    left.selection = new vscode.Selection(range.start, range.end);
    left.revealRange(range, vscode.TextEditorRevealType.InCenter);
  }
}

function at(line: number): vscode.TextDocumentShowOptions {
  return { selection: new vscode.Range(line - 1, 0, line - 1, 0) };
}
