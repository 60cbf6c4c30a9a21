import type { Summary } from '../analysis/analysis';
import { formatCount, plural } from '../base/wording';
import type { Cost, ToolCost } from '../features/servers/toolCosts';
import { formatBound } from './figures';

export const COST_HEADER = ['Tokens', 'Prose', 'Structure'];

export const COST_LEGEND =
  'Prose is the descriptions of a tool and of its parameters. Structure is the rest: names, types and allowed values.';

export function costCells(cost: Cost, isPartial: boolean, precision: Pick<Summary, 'exact'>): string[] {
  return [formatBound(cost.tokens, isPartial, precision), formatCount(cost.prose), formatCount(cost.structure)];
}

/** A header, and a row for each tool. */
export function toolRows(tools: readonly ToolCost[], precision: Pick<Summary, 'exact'>): string[][] {
  const rows = tools.map((tool) => [tool.name, ...costCells(tool, tool.partial !== undefined, precision)]);
  return [['Tool', ...COST_HEADER], ...rows];
}

/** `3 tools cost ≈410 tokens when sent in full: 250 of prose and 160 of structure.` */
export function totalSentence(count: number, [tokens, prose, structure]: readonly string[]): string {
  const verb = count === 1 ? 'costs' : 'cost';
  return `${plural(count, 'tool')} ${verb} ${tokens} tokens when sent in full: ${prose} of prose and ${structure} of structure.`;
}
