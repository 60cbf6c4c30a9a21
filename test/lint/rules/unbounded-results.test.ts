import { unboundedResults } from '../../../src/lint/rules/unbounded-results';
import { own, ruleTable, tool } from '../../support/ruleTable';

describe('unbounded-results', () => {
  ruleTable(
    unboundedResults,
    {
      'a limit': [tool('list_orders', 'Lists the orders.', { maxResults: {} })],
      'nested paging': [tool('list_orders', 'Lists the orders.', { options: { properties: { cursor: {} } } })],
      'a stated bound': [tool('search_orders', 'Gives the top 10 orders.')],
      'a list as the object': [tool('create_list', 'Creates the list.')],
      'a small set': [tool('list_supported_currencies', 'Lists the currencies.')],
    },
    {
      'a search': [
        [own(tool('searchOrders', 'Searches the orders.', { query: {} }))],
        'info shop/searchOrders @ 1:16-1:38: shop/searchOrders has no limit or paging, so one large result can fill the context.',
      ],
    },
  );
});
