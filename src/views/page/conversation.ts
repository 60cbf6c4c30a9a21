import { formatCount, formatShare } from '../../base/wording';
import { firstTurnLine } from '../usage';
import type { PageData, Section } from './data';
import { html, notes, table } from './html';
import { lineChart } from './lineChart';

const MOST_RESULTS = 10;

export function conversationSection({ usage, summary: { levels } }: PageData): Section | undefined {
  if (!usage?.conversation) return undefined;
  const { turns, window } = usage.conversation;
  const chart = lineChart({
    title: 'Input tokens of each turn',
    x: { label: 'Turn', format: (turn) => (Number.isInteger(turn) ? String(turn) : '') },
    y: { label: 'Tokens' },
    series: [{ label: 'In the window', points: turns.map((y, index) => ({ x: index + 1, y })) }],
    limit: { value: levels.over * window, label: `${formatShare(levels.over)} of the window` },
  });
  return {
    title: 'This conversation',
    body: html`${chart}${notes([usage.firstTurn && firstTurnLine(usage.firstTurn)])}`,
  };
}

export function resultsSection({ usage }: PageData): Section | undefined {
  if (!usage || usage.results.length === 0) return undefined;
  const heaviest = usage.results.slice(0, MOST_RESULTS);
  const rows = heaviest.map(({ tool, calls, median, largest, total }) => ({
    label: tool,
    cells: [calls, median, largest, total].map(formatCount),
  }));
  const advice = notes(heaviest.map(({ tool, advice }) => advice.length > 0 && `${tool}: ${advice.join(' ')}`));
  const figures = table(['Tool', 'Calls', 'Median', 'Largest', 'Total'], rows);
  return { title: 'Tokens that tool results add', body: html`${figures}${advice}` };
}
