import { vagueDescription } from '../../../src/lint/rules/vague-description';
import { own, ruleTable, tool } from '../../support/ruleTable';

describe('vague-description', () => {
  ruleTable(
    vagueDescription,
    {
      'an action and its object': [tool('delete_branch', 'Delete a branch')],
      Chinese: [tool('refund', '退还订单款项')],
      'an empty one, which has its own rule': [tool('refund', '')],
    },
    {
      filler: [[own(tool('orders', 'A helper tool for various order tasks.'))], 'info shop/orders'],
      'Spanish filler': [[tool('datos', 'Gestiona los datos')], 'hint shop/datos'],
    },
  );
});
