import type { Analysis } from '../analysis/analysis';
import { oneLine } from '../base/wording';
import { clientName, conditions, formatTokens, headline } from './figures';
import { readoutLines, readoutOf } from './readout';
import { rowsOf } from './rows';

const MOST_ROWS = 5;

/** The report in a few lines, for a model: its answer is rent too. */
export function briefOf(analysis: Analysis): string {
  const { summary } = analysis;
  const groups = rowsOf(analysis)
    .filter(({ idle }) => !idle)
    .map(({ label, tokens, children }) => {
      const heaviest = (children?.() ?? [])
        .slice(0, MOST_ROWS)
        .map((row) => `${row.label} ${formatTokens(row.tokens, summary)}`);
      return `${label} ${formatTokens(tokens, summary)}: ${heaviest.join('; ')}`;
    });
  const warnings = analysis.findings().filter(({ severity }) => severity === 'error' || severity === 'warning');
  return [
    `${clientName(summary)} sends ${headline(summary)}`,
    readoutLines(readoutOf(analysis)).join(' '),
    conditions(summary)
      .map(([label, value]) => `${label}: ${value}`)
      .join('; '),
    ...groups,
    `Warnings: ${warnings.length}`,
    ...warnings.slice(0, MOST_ROWS).map(({ message }) => message),
  ]
    .map(oneLine)
    .join('\n');
}
