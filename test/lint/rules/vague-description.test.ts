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
      filler: [
        [own(tool('orders', 'A helper tool for various order tasks.'))],
        'info shop/orders @ 1:16-1:56: shop/orders has a description that adds nothing to its name. Say what it acts on and what comes back.',
      ],
      'Spanish filler': [
        [tool('datos', 'Gestiona los datos')],
        'hint shop/datos @ 3:5-3:11: shop/datos has a description that adds nothing to its name. Say what it acts on and what comes back.',
      ],
    },
  );
});
