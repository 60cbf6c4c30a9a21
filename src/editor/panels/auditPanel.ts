import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { AnalysisRequest } from '../../analysis/request';
import { messageOf } from '../../base/errors';
import { oneLine } from '../../base/wording';
import type { Place } from '../../features/audit';
import { auditFailure, renderAuditPage } from '../../views/plan/audit';
import type { AuditAction } from '../../views/plan/data';
import { applyChanges } from '../edits/applyChanges';
import { folderNameOf } from '../budget';
import { labelText, registerCommands, requireTrust, type Parts } from '../commands';
import { Disposables } from '../disposable';
import { handOver } from '../models/handOver';
import { createPanel } from './panels';
import type { Basis } from '../worker/auditService';

const POLL_MS = 1_000;
const MESSAGE_MS = 8_000;

interface Open {
  readonly panel: vscode.WebviewPanel;
  readonly folder: vscode.Uri;
  timer?: NodeJS.Timeout;
  /** What the page was drawn from. */
  stamp?: string;
  links: readonly Place[];
}

/** Hands the slimming to the user's agent, and shows what an edit by anyone did, as the files change. */
export class AuditPanel extends Disposables {
  private open?: Open;
  /** By folder. It outlasts the panel, and the agent's commits. */
  private readonly bases = new Map<string, Basis>();
  /** One audit or edit at a time, so that an old result never replaces a newer one. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: Parts) {
    super();
    this.own(registerCommands(parts, { slim: () => this.slim(), audit: () => this.audit() }));
    this.own({ dispose: () => void this.open?.panel.dispose() });
  }

  /** True once the job is handed over. */
  private async slim(): Promise<boolean> {
    const { t } = vscode.l10n;
    const job = await handOver(this.parts, t('Slim with My Agent'), async (command) => {
      const folder = this.parts.budget.state.folder?.uri;
      const { advice, ...job } = await this.parts.core.audit.job(command);
      const detail = t('The audit compares with the last commit, so it cannot show or restore text that is newer.');
      const mayStart =
        !advice ||
        (await vscode.window.showWarningMessage(oneLine(advice), { modal: true, detail }, t('Go On Anyway')));
      return folder && mayStart ? { ...job, folder } : undefined;
    });
    if (!job) return false;
    this.bases.set(job.folder.fsPath, { revision: job.base, reasons: job.reasons });
    this.show(job.folder, true);
    return true;
  }

  private async audit(): Promise<void> {
    requireTrust(vscode.l10n.t('The audit runs git.'));
    this.show((await this.parts.budget.current()).folder.uri, false);
  }

  private show(folder: vscode.Uri, preserveFocus: boolean): void {
    this.open?.panel.dispose();
    const receive = (message: Record<string, unknown>): Promise<void> => this.receive(open, message);
    const panel = createPanel('audit', vscode.l10n.t('Audit'), receive, preserveFocus);
    const open: Open = { panel, folder, links: [] };
    this.open = open;
    panel.webview.html = renderAuditPage(randomUUID());
    panel.onDidDispose(() => {
      clearTimeout(open.timer);
      this.open = undefined;
    });
  }

  private async subjectOf({ folder }: Open): Promise<[AnalysisRequest, Basis]> {
    return [await this.parts.settings.requestFor(folder), this.bases.get(folder.fsPath) ?? { revision: 'HEAD' }];
  }

  private inTurn(task: () => Promise<unknown>): Promise<unknown> {
    const done = this.queue.then(task);
    this.queue = done.catch(() => undefined);
    return done;
  }

  /** Draws the audit again if anything changed, and goes on looking. */
  private async follow(open: Open): Promise<void> {
    const { budget, core, log } = this.parts;
    await this.inTurn(async () => {
      if (this.open !== open || !open.panel.visible) return;
      const [request, basis] = await this.subjectOf(open);
      const files = await core.audit.stamp(request.folder, basis).catch(messageOf);
      // The budget sees unsaved typing, and files that git ignores.
      const stamp = JSON.stringify([files, basis, budget.refreshes]);
      if (stamp === open.stamp) return;
      const { body, links } = await core.audit
        .show(request, basis, folderNameOf(open.folder))
        .catch((error: unknown) => {
          log.error(error instanceof Error ? error : messageOf(error));
          return { body: auditFailure(messageOf(error)), links: [] };
        });
      if (this.open !== open) return;
      Object.assign(open, { stamp, links });
      await open.panel.webview.postMessage(body);
    });
    clearTimeout(open.timer);
    if (this.open === open) open.timer = setTimeout(() => void this.follow(open), POLL_MS);
  }

  private async receive(open: Open, { action, value }: Record<string, unknown>): Promise<void> {
    const { t } = vscode.l10n;
    const { budget, core } = this.parts;
    const subject = await this.subjectOf(open);
    const place = open.links[Number(value)];
    switch (action as AuditAction) {
      case 'ready':
        open.stamp = undefined;
        return this.follow(open);
      case 'diff':
        return place && this.compare(subject, place);
      case 'open':
        return place && void (await vscode.window.showTextDocument(budget.uriOf(place.path), at(place.line)));
      case 'restore':
        await this.inTurn(() => this.restore(subject, String(value)));
        return this.follow(open);
      case 'copy':
        await vscode.env.clipboard.writeText(await core.audit.markdown(...subject));
        return void vscode.window.setStatusBarMessage(t('Copied the summary as Markdown.'), MESSAGE_MS);
      case 'base': {
        const box = { title: t('Compare with'), prompt: t('A branch, tag or commit'), value: 'HEAD' };
        const revision = (await vscode.window.showInputBox(box))?.trim();
        if (revision) this.bases.set(open.folder.fsPath, { ...subject[1], revision });
        return this.follow(open);
      }
    }
  }

  private async restore(subject: [AnalysisRequest, Basis], id: string): Promise<void> {
    const { budget, core } = this.parts;
    await budget.current();
    const changes = await core.audit.restore(...subject, id);
    // Saved at once, since the agent may write the file again.
    await applyChanges(budget, changes, { alwaysSave: true });
    const name = basename(changes[0]?.path ?? '');
    vscode.window.setStatusBarMessage(labelText(vscode.l10n.t('Restored the passage in {0}.', name)), MESSAGE_MS);
  }

  private async compare(subject: [AnalysisRequest, Basis], place: Place): Promise<void> {
    const { budget, core, previews } = this.parts;
    const { before, line } = await core.audit.comparison(...subject, place);
    const earlier = previews.uriOf(place.path, before);
    if (line === undefined) return void (await vscode.window.showTextDocument(earlier, at(place.line)));
    const title = vscode.l10n.t('{0} (before ↔ now)', basename(place.path));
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
