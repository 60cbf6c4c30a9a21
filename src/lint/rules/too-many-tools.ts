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
    const [severity, limit] = count > VERY_MANY ? (['warning', VERY_MANY] as const) : (['info', MANY] as const);
    const message = `${formatCount(count)} tools are in context, from ${shares}. As a heuristic, models choose worse past ${limit}; the real threshold depends on the model and the tools. Turn some off, or load them on demand.`;
    const subjects = servers.map(([name]) => name);
    return [{ rule: tooManyTools.id, severity, message, subjects, source: servers[0]?.[1][0].source }];
  },
};
