import type { Analysis } from '../../analysis/analysis';
import { listOf } from '../../base/wording';
import type { SentTool } from '../../tokens/counter';

interface FixedContext {
  readonly system: string;
  readonly tools: readonly SentTool[];
  /** Where it departs from what the agent sends. */
  readonly caveats: readonly string[];
}

export function contextOf({ items, summary }: Analysis): FixedContext {
  const tools = items.flatMap(({ tool, load }) => (tool && load === 'always' ? [tool] : []));
  const unmeasured = items.filter(({ tokens }) => tokens === null).map(({ name }) => name);
  return {
    system: items
      .flatMap(({ text, tool, load }) => (text && load !== 'never' && !(tool && load === 'always') ? [text] : []))
      .join('\n\n'),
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
