import { unboundedResults } from '../../../src/lint/rules/unbounded-results';
import { own, ruleTable, tool } from '../../support/ruleTable';

const listing = (rest = {}) => ({ outputSchema: { properties: { result: { type: 'array', ...rest } } } });

describe('unbounded-results', () => {
  ruleTable(
    unboundedResults,
    {
      'a limit': [tool('find_orders', 'Finds the orders.', { query: {}, maxResults: {} })],
      'nested paging': [tool('find', 'Finds.', { query: {}, options: { properties: { cursor: {} } } })],
      'a stated bound': [tool('search_orders', 'Gives the top 10 orders.', { query: {} })],
      'a list as the object': [tool('archive_list', 'Archives the list.', { listId: {} })],
      'a bounded result': [tool('ids', 'Gives ids.', {}, listing({ maxItems: 50 }))],
    },
    {
      'a pattern that is read in batches': [
        [tool('scan_all_keys', 'Scans the keys.', { pattern: {}, batch_size: {} })],
        'hint shop/scan_all_keys @ 3:5-3:11: shop/scan_all_keys has no limit or paging, so one large result can fill the context.',
      ],
      'a list as the result': [
        [tool('ids', 'Gives ids.', {}, listing())],
        'hint shop/ids @ 3:5-3:11: shop/ids has no limit or paging, so one large result can fill the context.',
      ],
      'a search': [
        [own(tool('searchOrders', 'Searches the orders.', { query: {} }))],
        'hint shop/searchOrders @ 1:16-1:38: shop/searchOrders has no limit or paging, so one large result can fill the context.',
      ],
    },
  );
});
