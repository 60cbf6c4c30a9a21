import { caveatFirst } from '../../../src/lint/rules/caveat-first';
import { own, ruleTable, tool } from '../../support/ruleTable';

describe('caveat-first', () => {
  ruleTable(
    caveatFirst,
    {
      'a later caveat': [tool('a', 'Refunds an order. Warning: it is final.')],
      'a noun': [tool('a', 'Note taking for orders.')],
      'a stressed use': [tool('a', 'IMPORTANT: use this for refunds.')],
    },
    {
      'a label': [
        [own(tool('a', '⚠️ **WARNING**: final. Refunds an order.'))],
        'info shop/a @ 1:16-1:58: shop/a opens with a caveat. Say what it does first: the opening is what survives a cut listing.',
      ],
      'a prohibition': [
        [tool('a', 'Do not use for gifts. Refunds an order.')],
        'hint shop/a @ 3:5-3:11: shop/a opens with a caveat. Say what it does first: the opening is what survives a cut listing.',
      ],
    },
  );
});
