import assert from 'node:assert/strict';
import { schemaMismatch } from '../../../src/lint/rules/schema-mismatch';
import { fixed, own, ruleTable, tool } from '../../support/ruleTable';

const find = (description: string, note = '') =>
  own(tool('find', description, { limit: { default: 20, maximum: 100, description: note }, query: {} }));

describe('schema-mismatch', () => {
  ruleTable(
    schemaMismatch,
    {
      'the same figures': [find('Set limit (default 20, max 100).')],
      'another parameter': [find('The query takes up to 5 terms.')],
      'another unit': [find('', 'Defaults to 2 minutes')],
      cases: [find('', 'Default 5, or default 20 with a query')],
    },
    {
      'a default': [
        [find('The limit defaults to 10.')],
        'warning shop/find @ 1:27-1:41: shop/find says that the default of limit is 10, but its schema says 20.',
      ],
      'a bound on results': [
        [find('Returns up to 50 results.')],
        'warning shop/find @ 1:25-1:33: shop/find says that the maximum of limit is 50, but its schema says 100.',
      ],
      Spanish: [
        [find('', 'Por defecto 10')],
        'warning shop/find @ 1:115-1:129: shop/find says that the default of limit is 10, but its schema says 20.',
      ],
      'foreign text': [
        [{ ...find('', 'Max: 1,000'), site: undefined }],
        'hint shop/find @ 1:16-1:18: shop/find says that the maximum of limit is 1,000, but its schema says 100.',
      ],
    },
  );

  for (const [wrong, right] of [
    [find('The limit defaults to 10.'), find('The limit defaults to 20.')],
    [find('', 'Max: 1,000'), find('', 'Max: 100')],
  ] as const) {
    it(`writes the schema's number into ${wrong.description || 'a parameter'}`, () => {
      assert.equal(fixed(schemaMismatch, [wrong], wrong.site?.file.text ?? ''), right.site?.file.text);
    });
  }
});
