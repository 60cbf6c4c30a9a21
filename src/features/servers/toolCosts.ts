import { groupBy, sum } from '../../base/collections';
import { withoutKeywords } from '../../formats/jsonSchema';
import type { Location } from '../../formats/text';
import { toolParts, type Part } from '../../report/parts';
import { totalOf } from '../../report/totals';
import type { Counter, SentTool } from '../../tokens/counter';

/** `prose` is the descriptions, those of parameters included. With `structure`, it adds up to `tokens`. */
export interface Cost {
  readonly tokens: number;
  readonly prose: number;
  readonly structure: number;
}

/** What a tool costs when it is sent in full. */
export interface ToolCost extends Cost {
  readonly name: string;
  readonly server: string;
  readonly source?: Location;
  /** Its description, its parameters and the rest, heaviest first. They add up to `tokens`. */
  readonly parts: readonly Part[];
  /** Why the cost is only a lower bound. */
  readonly partial?: string;
  /** Why the agent does not send it at all. */
  readonly dropped?: string;
}

export interface Total extends Cost {
  readonly tools: number;
  readonly complete: boolean;
}

export interface ServerCost extends Total {
  readonly name: string;
}

/** `extraTokens` is the fixed text that a client adds to the definition. */
export function costOf(tool: SentTool, counter: Counter, extraTokens = 0): Cost & Pick<ToolCost, 'parts'> {
  const { offline } = counter;
  const tokens = counter.tool(tool) + extraTokens;
  const bare = { name: tool.name, inputSchema: withoutKeywords(tool.inputSchema, ['description']) };
  const prose = Math.max(0, Math.min(tokens, offline.tool(tool) - offline.tool(bare)));
  return { tokens, prose, structure: tokens - prose, parts: heaviestFirst(toolParts(tool, tokens, offline)) };
}

export function heaviestFirst<T extends Pick<Cost, 'tokens'>>(costs: readonly T[]): T[] {
  return costs.toSorted((a, b) => b.tokens - a.tokens);
}

export function totalCost(tools: readonly ToolCost[]): Total {
  const [tokens, prose] = [totalOf(tools), sum(tools.map((tool) => tool.prose))];
  const complete = tools.every(({ partial }) => partial === undefined);
  return { tools: tools.length, tokens, prose, structure: tokens - prose, complete };
}

export function serverCosts(tools: readonly ToolCost[]): ServerCost[] {
  return heaviestFirst([...groupBy(tools, ({ server }) => server)].map(([name, own]) => ({ name, ...totalCost(own) })));
}
