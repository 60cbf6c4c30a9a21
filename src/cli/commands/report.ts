import { reportOf, serversOf, type Analysis } from '../../analysis/analysis';
import { declarationHint } from '../../analysis/undeclared';
import { unreadItems } from '../../analysis/unread';
import { unique } from '../../base/collections';
import { formatCompact, formatShare, oneLine, plural, shellWord, shortened } from '../../base/wording';
import { allClients } from '../../clients/registry';
import { GROUPS, plainItem } from '../../report/item';
import { totalOf } from '../../report/totals';
import { columnOf } from '../../views/comparison';
import { entriesOf } from '../../views/entries';
import {
  clientName,
  conditions,
  formatBound,
  formatTokens,
  formatTotal,
  headline,
  verdictOf,
} from '../../views/figures';
import { nextStepLine, readoutLines, readoutOf } from '../../views/readout';
import { brokenRows, remarkOf, rowsOf, unreadRows, type Row } from '../../views/rows';
import { findingLine, printJson, printLines, table } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface ReportOptions extends CommonOptions {
  readonly text?: boolean;
  readonly all?: boolean;
}

const MOST_ROWS = 10;
const MOST_FINDINGS = 5;

export async function run(dir: string | undefined, options: ReportOptions): Promise<void> {
  const workspace = new Workspace(dir, options);
  if (options.client === 'all') return compare(workspace, options);
  const analysis = await workspace.analyse();
  if (!options.json) return printLines(reportLines(analysis, options, await declarationHint(analysis)));
  const report = reportOf(analysis, options.text);
  const unread = unreadItems(analysis).map((item) => plainItem(item, options.text ?? false));
  printJson({ ...report, items: [...report.items, ...unread] }, analysis.place.cwd);
}

async function compare(workspace: Workspace, options: ReportOptions): Promise<void> {
  const { project, place, summary } = await workspace.session.analyse({
    ...workspace.request,
    client: undefined,
    clientVersion: undefined,
    profile: undefined,
  });
  const analyses = await workspace.analyseEach(
    allClients(project).map((client) => ({
      client: client.id,
      clientVersion: client.id === summary.client ? workspace.request.clientVersion : undefined,
      profile: client.profiles && workspace.request.profile,
    })),
  );
  if (options.json)
    return printJson({ version: 1, clients: analyses.map((it) => reportOf(it, options.text)) }, place.cwd);
  const columns = analyses.map(columnOf);
  const groups = GROUPS.filter((_, index) => columns.some((column) => column.groups[index]?.tokens !== 0));
  const rows = columns.map(({ summary, groups: own }) => [
    clientName(summary),
    formatTotal(summary),
    formatShare(summary.share),
    ...own.filter(({ group }) => groups.includes(group)).map(({ tokens }) => formatTokens(tokens, summary)),
    [
      summary.clientVersion,
      summary.model,
      `${formatCompact(summary.window)}${summary.windowAssumed ? ' assumed' : ''}`,
      summary.counter,
    ]
      .filter(Boolean)
      .join(', '),
  ]);
  const header = ['Agent', 'Total', 'Share', ...groups, 'Measured release, model, window, counter'];
  printLines(table([header, ...rows], `l${'r'.repeat(header.length - 2)}`));
}

function reportLines(analysis: Analysis, options: ReportOptions, hints: readonly string[]): string[] {
  const { summary, place } = analysis;
  const cells = [...brokenRows(analysis), ...rowsOf(analysis), ...unreadRows(analysis)].flatMap((row) =>
    rowCells(analysis, row, 0, options.all ?? false),
  );
  const serious = entriesOf(analysis.faults(), { choices: analysis.items.flatMap(({ choice }) => choice ?? []) });
  const isUnmeasured = serversOf(analysis, ({ tokens }) => tokens === null).length > 0;
  const readout = readoutOf(analysis);
  const command = (step: string): string =>
    `"context-rent ${step === 'measure' ? 'report --measure' : step}${options.client ? ` --client ${shellWord(options.client)}` : ''}"`;
  const paragraphs = [
    [`${clientName(summary)} sends ${headline(summary)}.`, ...verdictOf(summary)],
    [...readoutLines(readout), nextStepLine(readout, command)].map(oneLine),
    table([['Item', 'Tokens', 'Share', ''], ...cells], 'lrr'),
    table(conditions(summary), 'l'),
    [
      ...summary.notes,
      ...hints,
      ...unique(unreadItems(analysis).map(({ reader }) => `Add --client ${reader.id} to count for ${reader.label}.`)),
      ...(isUnmeasured && !options.measure ? ['Add --measure to start the MCP servers and count their tools.'] : []),
    ],
    serious.slice(0, MOST_FINDINGS).map((finding) => findingLine(finding, place.cwd)),
    [
      serious.length > MOST_FINDINGS
        ? `Run ${command('lint')} for ${plural(serious.length - MOST_FINDINGS, 'more finding')}, and to check the descriptions.`
        : `Run ${command('lint')} to check the descriptions.`,
    ],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index === 0 ? lines : ['', ...lines]));
}

function rowCells(analysis: Analysis, row: Row, depth: number, all: boolean): string[][] {
  const { summary } = analysis;
  const indent = '  '.repeat(depth);
  const figures =
    row.idle || row.whenUsed
      ? ['', '']
      : [formatBound(row.tokens, row.partial, summary), row.tokens ? formatShare(row.tokens / summary.window) : ''];
  const loadedTokens = row.loadedTokens?.();
  const remark =
    row.kind === 'broken'
      ? 'cannot be read; see below'
      : row.whenUsed
        ? `${formatTokens(row.tokens, summary)} when used`
        : remarkOf(row, loadedTokens ? formatTokens(loadedTokens, summary) : undefined, row.start?.());
  const opens = all || depth === 0 || row.kind === 'server' || row.kind === 'plugin';
  const most = all ? Infinity : depth === 0 ? MOST_ROWS : MOST_ROWS / 2;
  const children = opens ? (row.children?.(most) ?? []) : [];
  const shown = children.slice(0, most);
  const rest = children.slice(shown.length);
  return [
    [indent + shortened(row.label, 56), ...figures, remark],
    ...shown.flatMap((child) => rowCells(analysis, child, depth + 1, all)),
    ...(rest.length > 0
      ? [[`${indent}  and ${rest.length} more`, row.idle ? '' : formatTokens(totalOf(rest), summary), '', '']]
      : []),
  ];
}
