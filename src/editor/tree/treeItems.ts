import * as vscode from 'vscode';
import type { Summary } from '../../analysis/analysis';
import { formatCount, formatShare, oneLine } from '../../base/wording';
import { formatBound, formatTokens, formatTotal, headline, verdictOf } from '../../views/figures';
import { nextStepLine, readoutLines, type Readout } from '../../views/readout';
import { remarkOf } from '../../views/rows';
import { useLine } from '../../views/usage';
import type { ShownRow } from '../worker/viewService';
import { labelText, t } from '../messages';

const ICONS: Readonly<Record<ShownRow['kind'], string | undefined>> = {
  group: undefined,
  'not-loaded': undefined,
  broken: 'error',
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

const LEVEL_ICONS = {
  ok: ['pie-chart'],
  near: ['warning', 'list.warningForeground'],
  over: ['error', 'list.errorForeground'],
} as const;

export const STEP_COMMANDS = {
  slim: { title: t('Slim with My Agent'), command: 'contextRent.slim' },
  plan: { title: t('Slimming Plan'), command: 'contextRent.plan' },
  measure: { title: t('Measure MCP Servers'), command: 'contextRent.measureServers' },
} as const;

export interface Marks {
  readonly isLeftOut: boolean;
  /** Tokens gained since HEAD. */
  readonly grown: number;
}

function iconOf(id: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(id, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export function totalItem(summary: Summary): vscode.TreeItem {
  const item = new vscode.TreeItem(
    t('{0} tokens every turn', formatTotal(summary)),
    vscode.TreeItemCollapsibleState.Expanded,
  );
  const [icon, colour] = LEVEL_ICONS[summary.level];
  item.id = 'total';
  item.description = t('{0} of the window', formatShare(summary.share));
  item.iconPath = iconOf(icon, colour);
  item.tooltip = [oneLine(`${summary.clientLabel} sends ${headline(summary)}.`), ...verdictOf(summary)].join('\n');
  return item;
}

/** The rows under the total. Each starts with what matters most, since the view is narrow. */
export function readoutItems(readout: Readout): vscode.TreeItem[] {
  const { verdict, heaviest, next, standing } = readout;
  const sentence = nextStepLine(readout, (step) => STEP_COMMANDS[step].title);
  const tooltip = [...readoutLines(readout), sentence].map(oneLine).join('\n');
  const row = (id: string, icon: string, label: string, more: Partial<vscode.TreeItem>): vscode.TreeItem =>
    Object.assign(new vscode.TreeItem(labelText(label)), { id: `total/${id}`, iconPath: iconOf(icon), tooltip }, more);
  const command = next === 'slim' || next === 'plan' || next === 'measure' ? STEP_COMMANDS[next] : undefined;
  const isOptional = next === 'slim' && standing?.weight === 'middling';
  const step = command && (isOptional ? t('Optional: {0}', command.title) : t('Next: {0}', command.title));
  const open = { title: t('Open'), command: 'contextRent.openListed', arguments: ['heaviest'] };
  return [
    verdict && row('weight', 'dashboard', verdict.word, { description: verdict.rank }),
    heaviest &&
      row('heaviest', 'flame', t('Heaviest: {0}', heaviest.label), { description: heaviest.figure, command: open }),
    row('next', next === 'none' ? 'check' : 'arrow-right', step ?? sentence, { command }),
  ].filter((item) => item !== undefined);
}

/** What a server that has no fresh figure needs next, as a row of its own. */
export function measureItem({ id, server, failure }: ShownRow): vscode.TreeItem {
  const item = new vscode.TreeItem(failure ? t('Try again') : t('Measure it'));
  item.id = `${id}/measure`;
  item.iconPath = iconOf('play');
  item.description = failure && oneLine(failure);
  item.tooltip = failure ?? t('Starts the server, with your consent, and asks for its list of tools.');
  item.command = { title: t('Measure'), command: 'contextRent.measureServers', arguments: [{ server }] };
  return item;
}

export function needsMeasuring({ server, tokens, failure }: ShownRow): boolean {
  return server !== undefined && (tokens === null || failure !== undefined);
}

/** The figure comes first, so that no width of the view and no long name can hide it. */
export function rowItem(row: ShownRow, summary: Summary, { isLeftOut, grown }: Marks): vscode.TreeItem {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const isPath = ['instruction', 'rule', 'import', 'memory', 'broken'].includes(row.kind);
  const [, folder, name = row.label] = (isPath && /^(.*)\/([^/]+)$/.exec(row.label)) || [];
  const isOpen = row.kind === 'group' || row.id === 'unread' || row.id === 'source' || needsMeasuring(row);
  // A deferred tool is ranked, and split into parts, by what it costs once used, so that figure leads.
  const usedTokens = row.whenUsed ? row.tokens : row.kind === 'tool' && !row.idle ? row.loadedTokens : undefined;
  const whenUsed = usedTokens ? t('{0} when used', formatTokens(usedTokens, summary)) : undefined;
  const item = new vscode.TreeItem(
    labelText([whenUsed ?? figureOf(row, summary), name].filter(Boolean).join(' · ')),
    isOpen ? Expanded : row.hasChildren ? Collapsed : None,
  );
  const use = row.use && useLine(row.use);
  const remarks = [
    isLeftOut && t('left out of the preview'),
    whenUsed && !row.whenUsed && t('{0} every turn', figureOf(row, summary)),
    remarkOf(row, row.loadedTokens && !whenUsed ? formatTokens(row.loadedTokens, summary) : undefined, row.start),
    row.use?.uses === 0 && use,
    grown > 0 && t('{0} added since the last commit', formatCount(grown)),
  ].filter(Boolean);
  const share =
    row.tokens && !row.idle && !row.inSource && !whenUsed ? formatShare(row.tokens / summary.window) : undefined;
  const cost = share ? t('{0} tokens every turn, {1} of the window', figureOf(row, summary), share) : whenUsed;
  item.id = row.id;
  item.description = oneLine([row.kind === 'group' && share, ...remarks, folder].filter(Boolean).join(' · '));
  item.iconPath = isLeftOut ? iconOf('eye-closed') : stateIconOf(row);
  const reason = row.idle || row.inSource || row.tokens === null ? undefined : row.reason;
  item.tooltip = [row.label, cost, ...remarks, reason, row.use?.uses && use].filter(Boolean).join('\n');
  item.accessibilityInformation = { label: oneLine([row.label, cost, ...remarks].filter(Boolean).join(', ')) };
  item.contextValue = [
    row.server !== undefined && 'measurable',
    row.measuredAt !== undefined && 'measured',
    row.reader && 'unread',
    row.optionalIds.length > 0 && (isLeftOut ? 'leftOut' : 'optional'),
  ]
    .filter(Boolean)
    .join(' ');
  return item;
}

function figureOf(row: ShownRow, summary: Summary): string {
  if (row.kind === 'broken') return t('broken');
  if (row.tokens === null && row.failure) return t('failed');
  return row.idle ? '' : formatBound(row.tokens, row.partial, summary);
}

function stateIconOf({ kind, tokens, failure }: ShownRow): vscode.ThemeIcon | undefined {
  if (kind === 'broken' || (failure && tokens === null)) return iconOf(...LEVEL_ICONS.over);
  if (failure) return iconOf(...LEVEL_ICONS.near);
  const icon = tokens === null && kind !== 'group' ? 'question' : ICONS[kind];
  return icon === undefined ? undefined : iconOf(icon);
}
