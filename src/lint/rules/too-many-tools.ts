import { groupBy } from '../../base/collections';
import { formatCount, listOf } from '../../base/wording';
import type { Rule } from '../rule';

const MANY = 30;
const VERY_MANY = 100;

export const tooManyTools: Rule = {
  id: 'too-many-tools',
  check({ toolsInContext }) {
    const count = toolsInContext.length;
    if (count <= MANY) return [];
    const servers = [...groupBy(toolsInContext, ({ group }) => group)].sort(([, a], [, b]) => b.length - a.length);
    const shares = listOf(servers.map(([name, tools]) => `${name} (${formatCount(tools.length)})`));
    return [
      {
        rule: tooManyTools.id,
        severity: count > VERY_MANY ? 'warning' : 'info',
        message: `${formatCount(count)} tools are in context, from ${shares}. As a heuristic, models choose worse past ${count > VERY_MANY ? VERY_MANY : MANY}; the real threshold depends on the model and the tools. Turn some off, or load them on demand.`,
        subjects: servers.map(([name]) => name),
        source: servers[0]?.[1][0].source,
      },
    ];
  },
};
