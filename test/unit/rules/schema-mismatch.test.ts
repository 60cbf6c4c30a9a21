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
      'a default': [[find('The limit defaults to 10.')], 'warning shop/find'],
      'a bound on results': [[find('Returns up to 50 results.')], 'warning shop/find'],
      Spanish: [[find('', 'Por defecto 10')], 'warning shop/find'],
      'foreign text': [[{ ...find('', 'Max: 1,000'), site: undefined }], 'hint shop/find'],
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
