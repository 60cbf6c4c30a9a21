import { missingWhenToUse } from '../../../src/lint/rules/missing-when-to-use';
import { own, ruleTable, tool } from '../../support/ruleTable';

describe('missing-when-to-use', () => {
  ruleTable(
    missingWhenToUse,
    {
      'a situation': [tool('a', 'Refunds the order. Use when a customer returns goods.')],
      German: [tool('a', 'Erstattet eine Bestellung.')],
      Japanese: [tool('a', '注文を返金します。')],
    },
    {
      'a server once': [
        [tool('a', 'Refunds the order.'), tool('b', 'Ships the order.')],
        'hint shop/a shop/b @ 3:5-3:11: shop/a and shop/b do not say when to use them.',
      ],
      Spanish: [
        [own(tool('a', 'Devuelve el importe del pedido.'))],
        'hint shop/a @ 1:16-1:49: shop/a does not say when to use it.',
      ],
    },
  );
});
