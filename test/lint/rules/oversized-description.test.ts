import { oversizedDescription } from '../../../src/lint/rules/oversized-description';
import { own, ruleTable, tool } from '../../support/ruleTable';

describe('oversized-description', () => {
  ruleTable(
    oversizedDescription,
    { 'a tool at the limit': [tool('a', 'x'.repeat(2048))] },
    {
      'a tool past it': [
        [own(tool('a', 'x'.repeat(2049)))],
        'info shop/a @ 1:16-1:2067: shop/a has a description of 2,049 characters. Over 2,048, keep what helps to choose it and move the rest to its parameters or results.',
      ],
      'a skill sooner': [
        [tool('a', 'x'.repeat(1025), {}, { kind: 'skill' })],
        'hint shop/a @ 3:5-3:11: shop/a has a description of 1,025 characters. Over 1,024, keep what helps to choose it and move the rest to its body.',
      ],
    },
  );
});
