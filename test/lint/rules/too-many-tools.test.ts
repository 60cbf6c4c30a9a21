import { tooManyTools } from '../../../src/lint/rules/too-many-tools';
import { ruleTable, tool } from '../../support/ruleTable';

const tools = (length: number) => Array.from({ length }, (_, index) => tool(`t${index}`, ''));

describe('too-many-tools', () => {
  ruleTable(
    tooManyTools,
    { '30 tools': { toolsInContext: tools(30) }, 'deferred tools': tools(200) },
    {
      '31': [
        { toolsInContext: tools(31) },
        'info shop @ 3:5-3:11: 31 tools are in context, from shop (31). As a heuristic, models choose worse past 30; the real threshold depends on the model and the tools. Turn some off, or load them on demand.',
      ],
      '100': [
        { toolsInContext: tools(100) },
        'info shop @ 3:5-3:11: 100 tools are in context, from shop (100). As a heuristic, models choose worse past 30; the real threshold depends on the model and the tools. Turn some off, or load them on demand.',
      ],
      '101': [
        { toolsInContext: tools(101) },
        'warning shop @ 3:5-3:11: 101 tools are in context, from shop (101). As a heuristic, models choose worse past 100; the real threshold depends on the model and the tools. Turn some off, or load them on demand.',
      ],
    },
  );
});
