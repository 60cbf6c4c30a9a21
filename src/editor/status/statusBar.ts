import * as vscode from 'vscode';
import { escapeMarkdown, formatCompact, formatShare, listOf, plural } from '../../base/wording';
import type { Excess } from '../../features/ceilings/exceeded';
import type { Level } from '../../report/report';
import type { Snapshot } from '../worker/budgetService';
import {
  conditions,
  formatBound,
  formatLeastShare,
  headline,
  isOverCeiling,
  notesOf,
  overCeiling,
  verdictOf,
} from '../../views/figures';
import { nextStepLine, type Readout } from '../../views/readout';
import type { BudgetState } from '../budget';
import { STEP_COMMANDS } from '../tree/treeItems';
import { labelText, logFailure, t } from '../messages';
import { rangeOf } from '../documents';
import { registerCommands, type Parts } from '../commands';

/** What is asked for once the figure is shown. */
interface Details {
  readonly shownFor: string;
  readonly readout: Readout;
  readonly excesses: readonly Excess[];
}

export const LEVEL_STYLES: Readonly<Record<Level, { icon: string; background?: string }>> = {
  ok: { icon: 'pie-chart' },
  near: { icon: 'warning', background: 'statusBarItem.warningBackground' },
  over: { icon: 'error', background: 'statusBarItem.errorBackground' },
};

export function createStatusBar(parts: Parts): vscode.StatusBarItem {
  const { budget, core } = parts;
  const item = vscode.window.createStatusBarItem('budget', vscode.StatusBarAlignment.Left);
  item.name = 'Context Rent';
  item.command = 'contextRent.showTree';
  let details: Details | undefined;
  budget.onDidChange(async (state) => {
    const { folder, snapshot } = state;
    const shownFor = `${folder?.uri.toString()} ${snapshot?.summary.client}`;
    // The figure never waits for the details. The last ones stay meanwhile, so that the colour does not flicker.
    if (details?.shownFor !== shownFor) details = undefined;
    show(item, state, details);
    if (!snapshot?.hasConfig) return;
    try {
      const [readout, excesses] = await Promise.all([core.views.readout(), core.budget.otherExcesses()]);
      if (budget.state === state) show(item, state, (details = { shownFor, readout, excesses }));
    } catch (error) {
      logFailure(error);
    }
  });
  registerCommands(parts, {
    // A link holds a place in a list and never a path, so no name in the workspace can steer it.
    openListed(_, list: 'heaviest' | 'broken', index: number) {
      const { source } = (list === 'heaviest' ? details?.readout.heaviest : budget.state.snapshot?.broken[index]) ?? {};
      return source && vscode.window.showTextDocument(budget.uriOf(source.path), { selection: rangeOf(source) });
    },
  });
  parts.own(item);
  return item;
}

function show(item: vscode.StatusBarItem, { folderName, snapshot, failure }: BudgetState, details?: Details): void {
  if (!snapshot?.hasConfig && failure === undefined) return item.hide();
  const fault = snapshot && faultOf(snapshot, details);
  const { icon, background } = LEVEL_STYLES[snapshot ? shownLevel(snapshot, fault) : 'ok'];
  item.backgroundColor = background === undefined ? undefined : new vscode.ThemeColor(background);
  item.text = snapshot ? `$(${icon}) ${labelText(textOf(snapshot, fault))}` : '$(circle-slash) Context Rent';
  item.tooltip = snapshot
    ? tooltipOf(snapshot, details)
    : withLinks([escapeMarkdown(failure ?? '')], { switchClient: t('Switch agent') });
  if (folderName) item.tooltip.value = `${t('Folder: {0}', escapeMarkdown(folderName))}\n\n${item.tooltip.value}`;
  const spoken = snapshot && [`${snapshot.summary.clientLabel} sends ${headline(snapshot.summary)}`, fault];
  item.accessibilityInformation = { label: `Context Rent: ${spoken?.filter(Boolean).join(', ') ?? failure ?? ''}` };
  item.show();
}

function faultOf({ summary, broken }: Snapshot, details?: Details): string | undefined {
  if (broken.length > 0) return t('broken file');
  if (isOverCeiling(summary)) return t('over the ceiling');
  const [excess] = details?.excesses ?? [];
  return excess && t('over the ceiling for {0}', excess.owner);
}

function shownLevel({ summary: { level } }: Snapshot, fault?: string): Level {
  return level === 'ok' && fault ? 'near' : level;
}

/** A share, a count and a name, with the one mark that matters most. The tooltip says the rest. */
function textOf(snapshot: Snapshot, fault?: string): string {
  const { complete, exact, share, total, clientLabel } = snapshot.summary;
  const shownShare = complete || fault ? formatShare(share) : formatLeastShare(share);
  const about = complete && !exact && !fault ? '≈' : '';
  return [shownShare, `${about}${formatCompact(total)}`, clientLabel, fault].filter(Boolean).join(' · ');
}

function link(list: string, index: number, label: string): string {
  return `[${escapeMarkdown(label)}](command:contextRent.openListed?${encodeURIComponent(JSON.stringify([list, index]))})`;
}

function readoutParagraph(readout: Readout): string {
  const { verdict, own, heaviest } = readout;
  const action = (step: keyof typeof STEP_COMMANDS): string =>
    `[${STEP_COMMANDS[step].title}](command:${STEP_COMMANDS[step].command})`;
  return [
    verdict && `**${verdict.word}:** ${verdict.rank}.`,
    escapeMarkdown(own.join(' ')),
    heaviest && t('Heaviest: {0}, at {1} tokens.', link('heaviest', 0, heaviest.label), heaviest.figure),
    `**${nextStepLine(readout, action)}**`,
  ]
    .filter(Boolean)
    .join('  \n');
}

function tooltipOf(snapshot: Snapshot, details?: Details): vscode.MarkdownString {
  const { summary, groups, broken, servers, unmeasuredServers } = snapshot;
  const rows = groups.map(
    ({ label, tokens, partial }) =>
      `| ${label}&emsp; | ${formatBound(tokens, partial, summary)} | &emsp;${tokens ? formatShare(tokens / summary.window) : ''} |`,
  );
  const brokenFiles = listOf(broken.map(({ label }, index) => link('broken', index, label)));
  const paragraphs = [
    `**${escapeMarkdown(`${summary.clientLabel} sends ${headline(summary)}.`)}**`,
    brokenFiles && t('**{0} cannot be read**, so what is in it is missing from the total.', brokenFiles),
    details?.excesses.map((excess) => escapeMarkdown(overCeiling(excess))).join('  \n') ?? '',
    [...verdictOf(summary), ...lastEditLine(snapshot)].map(escapeMarkdown).join('  \n'),
    details ? readoutParagraph(details.readout) : '',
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
  const [names, tokens] = [listOf(lastEdit.names, 2), plural(Math.abs(lastEdit.tokens), 'token')];
  return [
    lastEdit.tokens > 0
      ? t('The last change, to {0}, added {1}.', names, tokens)
      : t('The last change, to {0}, saved {1}.', names, tokens),
  ];
}

function marksInWords({ summary, unmeasured, unmeasuredServers }: Snapshot): string[] {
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
  const enabled = [...Object.keys(links), 'openListed', 'plan', 'slim', 'measureServers'];
  markdown.isTrusted = { enabledCommands: enabled.map((name) => `contextRent.${name}`) };
  return markdown;
}
