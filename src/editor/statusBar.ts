import * as vscode from 'vscode';
import { escapeMarkdown, formatCompact, formatShare, listOf, plural } from '../base/wording';
import type { Level } from '../report/report';
import type { Snapshot } from './worker/budgetService';
import { conditions, formatBound, formatTokens, headline, isOverCeiling, notesOf, verdictOf } from '../views/figures';
import type { BudgetState } from './budget';
import { labelText, rangeOf, registerCommands, type Parts } from './commands';

export const LEVEL_STYLES: Readonly<Record<Level, { icon: string; background?: string }>> = {
  ok: { icon: 'pie-chart' },
  near: { icon: 'warning', background: 'statusBarItem.warningBackground' },
  over: { icon: 'error', background: 'statusBarItem.errorBackground' },
};

export function createStatusBar(parts: Parts): { item: vscode.StatusBarItem } & vscode.Disposable {
  const { budget } = parts;
  const item = vscode.window.createStatusBarItem('budget', vscode.StatusBarAlignment.Left);
  item.name = 'Context Rent';
  item.command = 'contextRent.showTree';
  const listener = budget.onDidChange((state) => show(item, state));
  const commands = registerCommands(parts, {
    // A link holds a place in a list and never a path, so no name in the workspace can steer it.
    openListed(list: 'heaviest' | 'broken', index: number) {
      const source = budget.state.snapshot?.[list][index]?.source;
      return source && vscode.window.showTextDocument(budget.uriOf(source.path), { selection: rangeOf(source) });
    },
  });
  return { item, dispose: () => void vscode.Disposable.from(listener, commands, item).dispose() };
}

function show(item: vscode.StatusBarItem, { folderName, snapshot, failure }: BudgetState): void {
  if (!snapshot?.hasConfig && failure === undefined) return item.hide();
  const { icon, background } = LEVEL_STYLES[snapshot ? shownLevel(snapshot) : 'ok'];
  item.backgroundColor = background === undefined ? undefined : new vscode.ThemeColor(background);
  item.text = snapshot ? `$(${icon}) ${labelText(textOf(snapshot))}` : '$(circle-slash) Context Rent';
  item.tooltip = snapshot
    ? tooltipOf(snapshot)
    : withLinks([escapeMarkdown(failure ?? '')], { switchClient: vscode.l10n.t('Switch agent') });
  if (folderName)
    item.tooltip.value = `${vscode.l10n.t('Folder: {0}', escapeMarkdown(folderName))}\n\n${item.tooltip.value}`;
  const spoken = snapshot && [`${snapshot.summary.clientLabel} sends ${headline(snapshot.summary)}`, faultOf(snapshot)];
  item.accessibilityInformation = { label: `Context Rent: ${spoken?.filter(Boolean).join(', ') ?? failure ?? ''}` };
  item.show();
}

function faultOf({ summary, broken }: Snapshot): string | undefined {
  if (broken.length > 0) return vscode.l10n.t('broken file');
  return isOverCeiling(summary) ? vscode.l10n.t('over the ceiling') : undefined;
}

function shownLevel(snapshot: Snapshot): Level {
  return snapshot.summary.level === 'ok' && faultOf(snapshot) ? 'near' : snapshot.summary.level;
}

/** A share, a count and a name, with the one mark that matters most. The tooltip says the rest. */
function textOf(snapshot: Snapshot): string {
  const { complete, exact, share, total, clientLabel } = snapshot.summary;
  const fault = faultOf(snapshot);
  const [atLeast, about] = fault ? ['', ''] : !complete ? ['≥', ''] : ['', exact ? '' : '≈'];
  return [`${atLeast}${formatShare(share)}`, `${about}${formatCompact(total)}`, clientLabel, fault]
    .filter(Boolean)
    .join(' · ');
}

function tooltipOf(snapshot: Snapshot): vscode.MarkdownString {
  const { t } = vscode.l10n;
  const { summary, groups, heaviest, broken, servers, unmeasuredServers } = snapshot;
  const link = (list: string, index: number, label: string): string =>
    `[${escapeMarkdown(label)}](command:contextRent.openListed?${encodeURIComponent(JSON.stringify([list, index]))})`;
  const rows = groups.map(
    ({ label, tokens, partial }) =>
      `| ${label}&emsp; | ${formatBound(tokens, partial, summary)} | &emsp;${tokens ? formatShare(tokens / summary.window) : ''} |`,
  );
  const heavy = heaviest.map(
    ({ label, tokens }, index) => `${link('heaviest', index, label)} ${formatTokens(tokens, summary)}`,
  );
  const brokenFiles = listOf(broken.map(({ label }, index) => link('broken', index, label)));
  const paragraphs = [
    `**${escapeMarkdown(`${summary.clientLabel} sends ${headline(summary)}.`)}**`,
    brokenFiles && t('**{0} cannot be read**, so what is in it is missing from the total.', brokenFiles),
    [...verdictOf(summary), ...lastEditLine(snapshot)].map(escapeMarkdown).join('  \n'),
    heavy.length > 0 ? t('Heaviest of yours: {0}. [See what to cut](command:contextRent.plan)', heavy.join(', ')) : '',
    [`| | ${t('Tokens')} | &emsp;${t('Of the window')} |`, '|:--|--:|--:|', ...rows].join('\n'),
    [...marksInWords(snapshot), ...notesOf(summary)].map(escapeMarkdown).join(' '),
    conditions(summary)
      .map(([label, value]) => `${label}: ${escapeMarkdown(value)}`)
      .join('  \n'),
  ];
  return withLinks(paragraphs, {
    switchClient: t('Switch agent'),
    switchModel: t('Switch model'),
    ...(summary.start !== undefined && { chooseStart: t('Start elsewhere') }),
    ...(isOverCeiling(summary) && { setCeiling: t('Raise the ceiling') }),
    ...(summary.windowAssumed && { setWindow: t('Set the window') }),
    ...(servers > 0 && {
      measureServers: unmeasuredServers > 0 ? t('Measure servers') : t('Measure servers again'),
    }),
    ...(summary.counter === 'estimate' &&
      summary.model.startsWith('claude') && { countExactly: t('Count exactly, offline') }),
  });
}

function lastEditLine({ lastEdit }: Snapshot): string[] {
  if (!lastEdit?.tokens) return [];
  const { t } = vscode.l10n;
  const [names, tokens] = [listOf(lastEdit.names, 2), plural(Math.abs(lastEdit.tokens), 'token')];
  return [
    lastEdit.tokens > 0
      ? t('The last change, to {0}, added {1}.', names, tokens)
      : t('The last change, to {0}, saved {1}.', names, tokens),
  ];
}

function marksInWords({ summary, unmeasured, unmeasuredServers }: Snapshot): string[] {
  const { t } = vscode.l10n;
  return [
    !summary.exact && t('≈ marks an estimate.'),
    unmeasured.length > 0 &&
      t('≥ means "at least", since this is not measured: {0}.', listOf(unmeasured.map((name) => `"${name}"`))),
    unmeasuredServers > 0 &&
      !vscode.workspace.isTrusted &&
      t('Restricted Mode starts no server, so none can be measured.'),
  ].filter((sentence) => sentence !== false);
}

/** Only the commands that are linked here may run from the tooltip. */
function withLinks(paragraphs: readonly string[], links: Readonly<Record<string, string>>): vscode.MarkdownString {
  const line = Object.entries(links)
    .map(([name, title]) => `[${title}](command:contextRent.${name})`)
    .join(' · ');
  const markdown = new vscode.MarkdownString([...paragraphs, line].filter(Boolean).join('\n\n'));
  const enabled = [...Object.keys(links), 'openListed', 'plan'];
  markdown.isTrusted = { enabledCommands: enabled.map((name) => `contextRent.${name}`) };
  return markdown;
}
