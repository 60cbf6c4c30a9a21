import type { Analysis } from '../../analysis/analysis';
import { usageOf } from '../../features/usage/index';
import { formatCount, plural, shortened } from '../../base/wording';
import type { Usage } from '../../features/usage/usage';
import type { Item } from '../../report/item';
import { conversationSize, firstTurnLine, useLine } from '../../views/usage';
import { printJson, printLines, table } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

const MOST_ROWS = 20;
const CLEARING = 'To clear old tool results, add this to each request, with the beta context-management-2025-06-27:';
const LEVEL_WORDS = { ok: '', near: ', near the limit', over: ', over the limit' } as const;

export async function run(dir: string | undefined, options: CommonOptions): Promise<void> {
  const workspace = new Workspace(dir, options);
  const { session } = workspace;
  const { seen } = await usageOf(session, await session.analyse(workspace.request));
  const analysis = await workspace.analyse({ seen });
  const usage = await usageOf(session, analysis);
  const notes = [...usage.notes, ...analysis.summary.notes];
  const hooks = analysis.items
    .filter(({ kind }) => kind === 'hook')
    .map(({ id, tokens, loadedTokens }) => ({ id, tokens, loadedTokens: loadedTokens?.() }));
  if (options.json) return printJson({ ...usage, hooks, notes });
  const paragraphs = [overview(usage, analysis), itemLines(usage), hookLines(hooks), resultLines(usage)];
  const clearing = usage.clearing ? [CLEARING, ...JSON.stringify(usage.clearing, undefined, 2).split('\n')] : [];
  printLines([...paragraphs, clearing, notes].flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1));
}

function overview({ conversation, conversations, firstTurn }: Usage, { summary }: Analysis): string[] {
  return [
    conversation
      ? `The conversation holds ${conversationSize(conversation)}${conversation.share > 1 ? '' : LEVEL_WORDS[conversation.level]}.`
      : 'No conversation is active.',
    `${summary.clientLabel} logged ${plural(conversations, 'conversation')} here in the last 30 days.`,
    ...(firstTurn ? [firstTurnLine(firstTurn)] : []),
  ];
}

function itemLines({ items, conversations }: Usage): string[] {
  if (conversations === 0) return [];
  const rows = [...items]
    .sort((a, b) => b.uses - a.uses)
    .map((item) => [
      shortened(item.id, 56),
      formatCount(item.uses),
      item.tokensPerUse === undefined ? '' : formatCount(item.tokensPerUse),
      item.uses === 0 ? (useLine(item) ?? '') : '',
    ]);
  return firstRows(['Item', 'Uses', 'Tokens paid per use', ''], rows, 'lrr');
}

function hookLines(hooks: readonly Pick<Item, 'id' | 'tokens' | 'loadedTokens'>[]): string[] {
  const rows = hooks.map(({ id, tokens, loadedTokens }) => [
    shortened(id, 56),
    tokens === null ? 'not measured' : `≈${formatCount(tokens)}`,
    loadedTokens === undefined ? '' : `≈${formatCount(loadedTokens)}`,
  ]);
  return firstRows(['Added by', 'To the first turn', 'On a later run'], rows, 'lrr');
}

function resultLines({ results }: Usage): string[] {
  const rows = results.map(({ tool, calls, median, largest, total }) => [
    shortened(tool, 56),
    formatCount(calls),
    ...[median, largest, total].map((tokens) => `≈${formatCount(tokens)}`),
  ]);
  return [
    ...firstRows(['Results of', 'Calls', 'Median', 'Largest', 'Total'], rows, 'lrrrr'),
    ...results.flatMap(({ tool, advice }) =>
      advice.length > 0 ? ['', tool, ...advice.map((line) => `  ${line}`)] : [],
    ),
  ];
}

function firstRows(header: readonly string[], rows: readonly string[][], alignment: string): string[] {
  if (rows.length === 0) return [];
  const rest = rows.length > MOST_ROWS ? [`and ${rows.length - MOST_ROWS} more, which --json lists`] : [];
  return [...table([header, ...rows.slice(0, MOST_ROWS)], alignment), ...rest];
}
