import type { Analysis } from '../../../analysis/analysis';
import { listOf } from '../../../base/wording';
import type { SentTool } from '../../../tokens/counter';
import { systemPrompt, workspaceCatalog } from '../selection/catalog';

interface FixedContext {
  readonly system: string;
  readonly tools: readonly SentTool[];
  /** Where it departs from what the agent sends. */
  readonly caveats: readonly string[];
}

export function contextOf(analysis: Analysis): FixedContext {
  const { items, summary } = analysis;
  const catalog = workspaceCatalog(analysis);
  const tools = catalog.filter(({ item }) => item?.tool && item.load === 'always').map(({ tool }) => tool);
  const unmeasured = items.filter(({ tokens }) => tokens === null).map(({ name }) => name);
  return {
    system: systemPrompt(analysis, catalog),
    tools,
    caveats: [
      ...(items.some(({ kind }) => kind === 'built-in')
        ? [`${summary.clientLabel}'s own prompt and tools are not reproduced.`]
        : []),
      ...(items.some(({ load }) => load === 'on-demand' || load === 'conditional')
        ? ['Each question gets one turn, so nothing is loaded on demand.']
        : []),
      ...(unmeasured.length > 0 ? [`Not measured, so left out: ${listOf(unmeasured)}.`] : []),
    ],
  };
}
