import type { BetaContextManagementConfig } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { percentile, sum } from '../../base/collections';
import { asObject } from '../../base/values';
import type { LogFormat } from '../../clients/logs';
import type { ScannedItem } from '../../report/item';
import { areCallsTo, type Calls } from './calls';
import type { HeavyResult } from './usage';

/** Tokens in one result from which advice is worth reading. */
const HEAVY = { median: 2_000, largest: 5_000 } as const;
const LIMITING = /limit|max|page|cursor|offset|count|top_?[kn]|^(first|last|head|tail)$/i;
const KEPT_TOOL_USES = 3;

/** The tools whose results added most, first. */
export function heavyResults(all: readonly Calls[], items: readonly ScannedItem[], format: LogFormat): HeavyResult[] {
  return all
    .filter(({ kind, results }) => kind === 'tool' && results.length > 0)
    .map((calls) => {
      const { name, count, results } = calls;
      const [median, largest] = [percentile(results, 0.5), percentile(results, 1)];
      const isHeavy = median >= HEAVY.median || largest >= HEAVY.largest;
      const advice = isHeavy ? adviceFor(calls, items, format) : [];
      return { tool: name, calls: count, median, largest, total: sum(results), advice };
    })
    .sort((a, b) => b.total - a.total);
}

function adviceFor(calls: Calls, items: readonly ScannedItem[], format: LogFormat): string[] {
  const item = items.find((each) => areCallsTo(calls, each, format));
  const schema = item?.choice?.inputSchema ?? item?.tool?.inputSchema;
  const limiting = Object.keys(asObject(schema?.properties)).find((name) => LIMITING.test(name));
  return [
    limiting && `Tell the agent to ask for less with "${limiting}".`,
    schema && !limiting && 'Give it a limit or paging: its schema has neither.',
    format.outputCap,
    'Call it from a subagent, so that only a summary enters the conversation.',
  ].filter((line) => typeof line === 'string');
}

/** The request field that clears old tool results from this size on. */
export function clearingAt(tokens: number): { context_management: BetaContextManagementConfig } {
  const edit = {
    type: 'clear_tool_uses_20250919',
    trigger: { type: 'input_tokens', value: Math.round(tokens) },
    keep: { type: 'tool_uses', value: KEPT_TOOL_USES },
    // Each clearing breaks the prompt cache, so it has to free enough to be worth that.
    clear_at_least: { type: 'input_tokens', value: Math.round(tokens / 10) },
  } as const;
  return { context_management: { edits: [edit] } };
}
