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
      'a blank of the user': [[own(tool('refund', ' '))], 'warning shop/refund'],
      'a placeholder': [[own(tool('refund', 'TODO'))], 'warning shop/refund'],
      'a foreign server once': [[tool('a', ''), tool('b', '')], 'hint shop/a shop/b'],
      'a saved catalog as foreign': [[own(tool('a', '', {}, { isForeign: true }))], 'hint shop/a'],
    },
  );
});
