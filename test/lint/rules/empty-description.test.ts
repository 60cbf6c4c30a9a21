import { emptyDescription } from '../../../src/lint/rules/empty-description';
import { own, ruleTable, tool } from '../../support/ruleTable';

describe('empty-description', () => {
  ruleTable(
    emptyDescription,
    {
      'a description': [tool('refund', 'Refunds an order.')],
      'a to-do tool': [tool('add', 'Todo: adds an item to the list')],
      Chinese: [tool('refund', '退款')],
    },
    {
      'a blank of the user': [
        [own(tool('refund', ' '))],
        'warning shop/refund @ 1:16-1:19: shop/refund has no description, so a model has only its name to go by.',
      ],
      'a placeholder': [
        [own(tool('refund', 'TODO'))],
        'warning shop/refund @ 1:16-1:22: shop/refund has no description, so a model has only its name to go by.',
      ],
      'a foreign server once': [
        [tool('a', ''), tool('b', '')],
        'hint shop/a shop/b @ 3:5-3:11: shop/a and shop/b have no description, so a model has only their names to go by.',
      ],
      'a saved catalog as foreign': [
        [own(tool('a', '', {}, { isForeign: true }))],
        'hint shop/a @ 1:16-1:18: shop/a has no description, so a model has only its name to go by.',
      ],
    },
  );
});
