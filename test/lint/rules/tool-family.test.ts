import { toolFamily } from '../../../src/lint/rules/tool-family';
import { own, ruleTable, tool } from '../../support/ruleTable';

const sales = (region: string, rest = {}) =>
  tool(`get_${region}_sales`, `Gets the monthly sales for the ${region} region.`, { month: {} }, rest);

describe('tool-family', () => {
  ruleTable(
    toolFamily,
    {
      'a pair': [sales('north'), sales('south')],
      'other servers': [sales('north'), sales('south'), sales('east', { group: 'other' })],
      'other parameters': [sales('north'), sales('south'), sales('east', { inputSchema: {} })],
      'the queries of three products': [
        ['heron', 'Runs a Heron query against the depot, giving rows of crates, pallets and shelves.'],
        ['plover', 'Runs a Plover query against the depot, giving rows of triples, graphs and labels.'],
        ['wren', 'Runs a Wren query against the depot, giving rows of metrics, spans and alerts.'],
      ].map(([name, text]) =>
        own(
          tool(
            `${name}-query`,
            text!,
            {},
            { inputSchema: { properties: { query: {}, [name!]: {} }, required: ['query'] } },
          ),
        ),
      ),
      'different actions': ['get', 'update', 'delete'].map((verb) =>
        tool(`${verb}_order`, `${verb} one order by its id`, { id: {} }),
      ),
    },
    {
      'three variants': [
        ['north', 'south', 'east'].map((region) => own(sales(region))),
        'info shop/get_north_sales shop/get_south_sales shop/get_east_sales @ 1:16-1:62: shop/get_north_sales, shop/get_south_sales and shop/get_east_sales take the same parameters and do much the same. "context-rent merge" shows them as one tool with a parameter.',
      ],
    },
  );
});
