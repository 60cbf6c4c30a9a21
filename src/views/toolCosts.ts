import type { Summary } from '../analysis/analysis';
import { formatCount, plural } from '../base/wording';
import { heaviestFirst, type Cost, type ToolCost } from '../features/servers/toolCosts';
import type { Part } from '../report/parts';
import { totalOf } from '../report/totals';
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

const HEAVY_TOOL = 500;
const MOST_HEAVY_TOOLS = 5;
const MOST_PARTS = 10;

/** A table for each of the heaviest tools, which says where its tokens go. */
export function heavyToolTables(tools: readonly ToolCost[]): string[][][] {
  const rowsOf = (parts: readonly Part[], indent: string): string[][] => {
    const sorted = heaviestFirst(parts);
    const rest = sorted.length > MOST_PARTS + 1 ? sorted.splice(MOST_PARTS) : [];
    const others = rest.length > 0 ? [{ name: `${rest.length} more`, tokens: totalOf(rest), parts: [] }] : [];
    return [...sorted, ...others].flatMap(({ name, tokens, parts: inner }) => [
      [indent + name, formatCount(tokens)],
      ...rowsOf(inner, `${indent}  `),
    ]);
  };
  return tools
    .filter(({ tokens }) => tokens >= HEAVY_TOOL)
    .slice(0, MOST_HEAVY_TOOLS)
    .map(({ name, tokens, parts }) => [[`Inside ${name}`, formatCount(tokens)], ...rowsOf(parts, '  ')]);
}

/** `3 tools cost ≈410 tokens when sent in full: 250 of prose and 160 of structure.` */
export function totalSentence(count: number, [tokens, prose, structure]: readonly string[]): string {
  const verb = count === 1 ? 'costs' : 'cost';
  return `${plural(count, 'tool')} ${verb} ${tokens} tokens when sent in full: ${prose} of prose and ${structure} of structure.`;
}
