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

/** The configuration is a file that may well be committed, so it holds only what git shares. */
export function contextOf(analysis: Analysis, mostTools: number): FixedContext {
  const { summary, sharing } = analysis;
  const items = analysis.items.filter((item) => sharing.of(item) === 'shared');
  const catalog = workspaceCatalog(analysis).filter(({ item }) => item && sharing.of(item) === 'shared');
  const tools = catalog.filter(({ item }) => item?.tool && item.load === 'always').map(({ tool }) => tool);
  const unmeasured = items.filter(({ tokens }) => tokens === null).map(({ name }) => name);
  return {
    system: systemPrompt({ items, sharing }, catalog),
    tools: tools.slice(0, mostTools),
    caveats: [
      ...(tools.length > mostTools ? [`The API takes at most ${mostTools} tools, so the others are left out.`] : []),
      ...(items.some(({ kind }) => kind === 'built-in')
        ? [`${summary.clientLabel}'s own prompt and tools are not reproduced.`]
        : []),
      ...(items.some(({ load }) => load === 'on-demand' || load === 'conditional')
        ? ['Each question gets one turn, so nothing is loaded on demand.']
        : []),
      ...(analysis.items.some((item) => (item.text || item.tool) && sharing.of(item) !== 'shared')
        ? ['Personal items, and text from outside the repository, are left out.']
        : []),
      ...(unmeasured.length > 0 ? [`Not measured, so left out: ${listOf(unmeasured)}.`] : []),
    ],
  };
}
