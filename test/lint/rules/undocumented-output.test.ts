import { undocumentedOutput } from '../../../src/lint/rules/undocumented-output';
import { ruleTable, tool } from '../../support/ruleTable';

const returning = (properties: object, description = 'Gets an order.') => [
  tool('a', description, {}, { outputSchema: { properties } }),
];

describe('undocumented-output', () => {
  ruleTable(
    undocumentedOutput,
    {
      'a described field': returning({ st: { description: 'Its state' } }),
      'a plain name': returning({ id: {} }),
      'a field that the description covers': returning({ eta: {} }, 'Gives the ETA in days.'),
    },
    {
      'a bare field': [
        returning({ st: { type: 'number' } }),
        'hint shop/a @ 3:5-3:11: shop/a does not explain st in its output schema.',
      ],
      'a nested one': [
        returning({ rows: { items: { properties: { st: {} } } } }),
        'hint shop/a @ 3:5-3:11: shop/a does not explain st in its output schema.',
      ],
    },
  );
});
