import assert from 'node:assert/strict';
import { RULES } from '../../src/lint';
import type { Choice } from '../../src/report/item';
import { check, own, tool } from '../support/ruleTable';

const rulesOn = (choices: Choice[], unread: Choice['unread']) =>
  RULES.filter(
    (rule) =>
      check(rule, { choices: choices.map((it) => ({ ...own(it), unread })), abilities: ['read files'] }).length > 0,
  ).map(({ id }) => id);

describe('parts that are only known at run time', () => {
  it('raises no finding on half a description', () => {
    const choices = [
      tool('ship', ''),
      tool('weigh', 'Helper.'),
      tool('pack', 'Warning: slow. '.repeat(200)),
      tool('get_order', 'Get an order by its id.'),
      tool('find_order', 'Find an order by its id.'),
    ];
    assert.ok(rulesOn(choices, []).length >= 7);
    assert.deepEqual(rulesOn(choices, ['description']), []);
  });

  it('raises no finding on half a schema', () => {
    const choices = [
      tool('list_orders', 'Lists the orders of a customer.', { query: { type: 'string' } }),
      tool('wait', 'Waits for the parcel.', { tries: { default: 3, description: 'Defaults to 5.' } }),
      tool('read_file', 'Reads a file from the disk.', { path: { type: 'string' } }),
    ];
    const left = rulesOn(choices, ['parameters']);
    assert.deepEqual(
      rulesOn(choices, []).filter((id) => !left.includes(id)),
      ['duplicates-built-in', 'unbounded-results', 'schema-mismatch'],
    );
  });
});
