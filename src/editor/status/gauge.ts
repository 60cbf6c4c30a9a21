import * as vscode from 'vscode';
import { escapeMarkdown, formatCompact, formatCount, formatShare } from '../../base/wording';
import type { Gauge } from '../worker/budgetService';
import { conversationSize, firstTurnLine } from '../../views/usage';
import { LEVEL_STYLES } from './statusBar';
import { logFailure, t } from '../messages';
import type { Parts } from '../commands';
import { Queue } from '../queue';

/** Reading logs waits this long after a refresh, so that it never delays the figure. */
const READ_DELAY_MS = 250;

/** The running conversation's real share of the window. */
export class ConversationGauge {
  readonly item = vscode.window.createStatusBarItem('conversation', vscode.StatusBarAlignment.Left, -1);
  private readonly reads = new vscode.EventEmitter<void>();
  readonly onDidRead = this.reads.event;
  private timer?: NodeJS.Timeout;
  private readonly readInTurn = new Queue().merging(() => this.read());

  constructor(private readonly parts: Parts) {
    this.item.name = 'Context Rent: Conversation';
    this.item.command = 'contextRent.openPage';
    parts.budget.onDidChange(() => this.readIn(READ_DELAY_MS));
    parts.onDidChangeLogs(() => this.readIn(0));
    parts.own(this.item, this.reads, { dispose: () => clearTimeout(this.timer) });
  }

  private readIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.readInTurn().catch(logFailure), milliseconds);
  }

  private async read(): Promise<void> {
    const { budget, core, settings } = this.parts;
    const { snapshot } = budget.state;
    if (!snapshot) return this.item.hide();
    const gauge = await core.budget.readLogs(settings.personal('readLogs') !== false && snapshot.hasConfig);
    this.show(gauge);
    this.reads.fire();
    if (gauge.changesFigures) void budget.refresh();
  }

  private show({ conversation, firstTurn }: Gauge): void {
    const summary = this.parts.budget.state.snapshot?.summary;
    if (!conversation || !summary) return this.item.hide();
    const { tokens, share, level, idleAt } = conversation;
    const fixed = Math.min(tokens, summary.total);
    const { icon, background } = LEVEL_STYLES[level];
    const headline = t('This conversation holds {0}', conversationSize(conversation));
    const size = [...(share > 1 ? [] : [formatShare(share)]), formatCompact(tokens)].join(' · ');
    this.item.text = `$(${level === 'ok' ? 'comment-discussion' : icon}) ${t('{0} in conversation', size)}`;
    this.item.backgroundColor = background === undefined ? undefined : new vscode.ThemeColor(background);
    this.item.accessibilityInformation = { label: `Context Rent: ${headline}` };
    const paragraphs = [
      t('Fixed: {0}. Conversation: {1}.', formatCount(fixed), formatCount(tokens - fixed)),
      firstTurn && firstTurnLine(firstTurn),
      level === 'ok'
        ? t('From the usage in the log of {0}.', summary.clientLabel)
        : t('Models get worse from here on. Note what matters, and start afresh.'),
    ];
    this.item.tooltip = new vscode.MarkdownString(
      [`**${headline}**`, ...paragraphs.flatMap((text) => (text ? escapeMarkdown(text) : []))].join('\n\n'),
    );
    this.item.show();
    // One timer for the moment when it goes idle, in place of polling.
    this.readIn(Math.min(2 ** 31 - 1, Math.max(1000, idleAt - Date.now() + 1000)));
  }
}
