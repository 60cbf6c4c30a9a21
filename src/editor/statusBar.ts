import * as vscode from 'vscode';
import { escapeMarkdown, formatCompact, formatShare } from '../base/wording';
import type { Level } from '../report/report';
import type { Snapshot } from './worker/budgetService';
import { clientName, conditions, formatTokens, headline, notesOf } from '../views/figures';
import type { BudgetState } from './budget';
import { labelText, type Parts } from './commands';

export const LEVEL_STYLES: Readonly<Record<Level, { icon: string; background?: string }>> = {
  ok: { icon: 'pie-chart' },
  near: { icon: 'warning', background: 'statusBarItem.warningBackground' },
  over: { icon: 'error', background: 'statusBarItem.errorBackground' },
};

export function createStatusBar({ budget }: Parts): { item: vscode.StatusBarItem } & vscode.Disposable {
  const item = vscode.window.createStatusBarItem('budget', vscode.StatusBarAlignment.Left);
  item.name = 'Context Rent';
  item.command = 'contextRent.items.focus';
  const listener = budget.onDidChange((state) => show(item, state));
  return { item, dispose: () => void vscode.Disposable.from(listener, item).dispose() };
}

function show(item: vscode.StatusBarItem, { snapshot, failure }: BudgetState): void {
  if (!snapshot?.hasConfig && failure === undefined) return item.hide();
  const { icon, background } = LEVEL_STYLES[snapshot ? shownLevel(snapshot) : 'ok'];
  item.backgroundColor = background === undefined ? undefined : new vscode.ThemeColor(background);
  item.text = snapshot
    ? `$(${icon}) ${labelText(textOf(snapshot) + ceilingWarning(snapshot))}`
    : '$(circle-slash) Context Rent';
  item.tooltip = snapshot
    ? tooltipOf(snapshot)
    : withLinks([escapeMarkdown(failure ?? '')], { switchClient: vscode.l10n.t('Switch client') });
  item.accessibilityInformation = {
    label: `Context Rent: ${snapshot ? `${clientName(snapshot.summary)} sends ${headline(snapshot.summary)}${ceilingWarning(snapshot)}` : (failure ?? '')}`,
  };
  item.show();
}

function isOverCeiling({ ceiling }: Snapshot['summary']): boolean {
  return ceiling !== undefined && ceiling.used > ceiling.tokens;
}

function shownLevel({ summary }: Snapshot): Level {
  return summary.level === 'ok' && isOverCeiling(summary) ? 'near' : summary.level;
}

function ceilingWarning({ summary }: Snapshot): string {
  return isOverCeiling(summary) ? ` · ${vscode.l10n.t('over the ceiling')}` : '';
}

function textOf({ summary }: Snapshot): string {
  const { complete, exact, share, total, windowAssumed } = summary;
  const percent = `${complete ? '' : '≥'}${formatShare(share)}${windowAssumed ? '?' : ''}`;
  return `${percent} · ${exact ? '' : '≈'}${formatCompact(total)} · ${clientName(summary)}`;
}

function tooltipOf({ summary, groups, servers, unmeasuredServers }: Snapshot): vscode.MarkdownString {
  const { t } = vscode.l10n;
  const rows = groups.map(
    ({ label, tokens, partial }) =>
      `| ${label}&emsp; | ${partial && tokens !== null ? '≥ ' : ''}${formatTokens(tokens, summary)} | &emsp;${tokens ? formatShare(tokens / summary.window) : ''} |`,
  );
  const paragraphs = [
    `**${escapeMarkdown(`${summary.clientLabel} sends ${headline(summary)}`)}**`,
    [`| | ${t('Tokens')} | ${t('Share')} |`, '|:--|--:|--:|', ...rows].join('\n'),
    conditions(summary)
      .map(([label, value]) => `${label}: ${escapeMarkdown(value)}`)
      .join('  \n'),
    notesOf(summary).map(escapeMarkdown).join('  \n'),
  ];
  return withLinks(paragraphs, {
    switchClient: t('Switch client'),
    switchModel: t('Switch model'),
    ...(summary.start !== undefined && { chooseStart: t('Start elsewhere') }),
    ...(isOverCeiling(summary) && { setCeiling: t('Raise the ceiling') }),
    ...(summary.windowAssumed && { setWindow: t('Set the window') }),
    ...(servers > 0 &&
      vscode.workspace.isTrusted && {
        measureServers: unmeasuredServers > 0 ? t('Measure servers') : t('Measure servers again'),
      }),
    ...(summary.counter === 'estimate' &&
      summary.model.startsWith('claude') && { countExactly: t('Count exactly, offline') }),
  });
}

/** Only the commands that are linked here may run from the tooltip. */
function withLinks(paragraphs: readonly string[], links: Readonly<Record<string, string>>): vscode.MarkdownString {
  const line = Object.entries(links)
    .map(([name, title]) => `[${title}](command:contextRent.${name})`)
    .join(' · ');
  const markdown = new vscode.MarkdownString([...paragraphs, line].filter(Boolean).join('\n\n'));
  markdown.isTrusted = { enabledCommands: Object.keys(links).map((name) => `contextRent.${name}`) };
  return markdown;
}
