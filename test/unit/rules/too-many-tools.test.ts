import { tooManyTools } from '../../../src/lint/rules/too-many-tools';
import { ruleTable, tool } from '../../support/ruleTable';

const tools = (length: number) => Array.from({ length }, (_, index) => tool(`t${index}`, ''));

describe('too-many-tools', () => {
  ruleTable(
    tooManyTools,
    { '30 tools': { toolsInContext: tools(30) }, 'deferred tools': tools(200) },
    {
      '31': [{ toolsInContext: tools(31) }, 'info shop'],
      '100': [{ toolsInContext: tools(100) }, 'info shop'],
      '101': [{ toolsInContext: tools(101) }, 'warning shop'],
    },
  );
});
