import { oversizedDescription } from '../../../src/lint/rules/oversized-description';
import { own, ruleTable, tool } from '../../support/ruleTable';

describe('oversized-description', () => {
  ruleTable(
    oversizedDescription,
    { 'a tool at the limit': [tool('a', 'x'.repeat(2048))] },
    {
      'a tool past it': [[own(tool('a', 'x'.repeat(2049)))], 'info shop/a'],
      'a skill sooner': [[tool('a', 'x'.repeat(1025), {}, { kind: 'skill' })], 'hint shop/a'],
    },
  );
});
