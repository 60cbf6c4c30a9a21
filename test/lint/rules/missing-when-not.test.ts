import assert from 'node:assert/strict';
import { parse } from 'yaml';
import type { GuidanceVerdict } from '../../../src/lint/opinions';
import { missingWhenNot } from '../../../src/lint/rules/missing-when-not';
import type { Choice } from '../../../src/report/item';
import { analyse } from '../../support/analyse';
import { check, fixed, own, tool } from '../../support/ruleTable';
import { skill } from '../../support/workspace';

const judged = (choices: Choice[], verdict?: GuidanceVerdict, areRivals = false) => ({
  choices,
  opinions: {
    rivalries: areRivals
      ? [{ a: choices[0]!, b: choices[1]!, isSure: true, reason: 'so', interchangeable: false }]
      : [],
    hasCompared: () => true,
    guidanceOf: () => verdict,
  },
});
const after = (input: ReturnType<typeof judged>): string =>
  JSON.parse(fixed(missingWhenNot, input, input.choices[0]!.site!.file.text)).description;

describe('missing-when-not', () => {
  for (const [description, opening] of [
    ['Gets an order.', 'For ____, use ____ instead.'],
    ['Busca un pedido por su número.', 'Para ____, usa'],
    ['Busca um pedido pelo seu número.', 'Para ____, use'],
    ['Recherche une commande par son numéro.', 'Pour ____'],
    ['Sucht eine Bestellung.', 'Für ____'],
    ['查询订单。', '对于____'],
    ['注文を検索します。', '____には'],
    ['주문을 조회합니다.', '____에는'],
    ['Находит заказ по номеру.', '____ → ____'],
  ] as const) {
    it(`stays on "${description}" until both blanks are filled`, () => {
      const input = (text: string) => judged([own(tool('get_order', text)), tool('void_sale', 'Voids a sale.')]);
      const stays = (text: string) => check(missingWhenNot, input(text))[0]?.subjects[0] === 'shop/get_order';
      const blank = after(input(description));
      assert.ok(blank.slice(description.length).trim().startsWith(opening), blank);
      const half = blank.replace('____', 'refunds');
      assert.deepEqual([blank, half, half.replace('____', 'void_sale')].map(stays), [true, true, false]);
      assert.deepEqual(check(missingWhenNot, input(blank))[0]!.fixes, []);
    });
  }

  it('offers the siblings as a choice, nearest first and in the quoting of the file, but not in JSON', () => {
    const choices = [own(tool('get_order', 'Gets an order.')), tool('search', ''), tool('cancel_order', '')];
    const [fix] = check(missingWhenNot, judged([...choices, tool('far_order', '', {}, { group: 'depot' })]))[0]!.fixes!;
    assert.equal(
      fix!.snippet,
      String.raw` For $\{1:____}, use $\{2|cancel_order,\\"search\\"|} instead.`.replaceAll('$\\', '$'),
    );
    assert.deepEqual(Object.keys(JSON.parse(JSON.stringify(fix))), ['title', 'refine', 'edits']);
  });

  it('only rules a use out where there is no sibling', () => {
    const [fix] = check(missingWhenNot, [own(tool('get_order', 'Gets an order'))])[0]!.fixes!;
    assert.equal(fix!.snippet, '. Do not use for ${1:____}.');
  });

  for (const [description, parameter, sentence] of [
    ['Looks up a customer by email or phone.', 'email', 'To look up by email, use lookup_customer instead.'],
    ['Finds the customers near a point.', 'lat', 'For ____, use lookup_customer instead.'],
    ['Finds the customers sorted by city.', 'city', 'For ____, use lookup_customer instead.'],
    ['Finds a customer by number, not by email.', 'email', 'For ____, use lookup_customer instead.'],
    ['Invites a customer by email.', 'email', 'For ____, use lookup_customer instead.'],
    ['Finds a customer by account.', 'account', 'For ____, use lookup_customer instead.'],
  ] as const) {
    it(`states only what "${description}" shows`, () => {
      const mine = own(tool('get_customer', 'Gets a customer.', { account_number: {} }));
      const rival = tool('lookup_customer', description, { [parameter]: {} });
      assert.equal(after(judged([mine, rival], undefined, true)), `Gets a customer. ${sentence}`);
    });
  }

  it("follows a model's verdict either way, names it, and offers its sentence", () => {
    const guided = own(tool('get_order', 'Gets an order. Do not use for refunds.'));
    const verdict = { judge: 'reader', saysWhenNot: false, sentence: 'Not for "drafts".' };
    const [finding] = check(missingWhenNot, judged([guided], verdict));
    assert.match(finding!.message, /Judged by reader\.$/);
    assert.ok(finding!.fixes!.every(({ safe }) => !safe));
    assert.equal(after(judged([guided], verdict)), `${guided.description} Not for "drafts".`);
    const bare = own(tool('get_order', 'Gets an order.'));
    assert.deepEqual(check(missingWhenNot, judged([bare], { judge: 'reader', saysWhenNot: true })), []);
  });

  for (const [file, literal] of [
    ['a.py', 'f"Gets an order."'],
    ['a.py', 'r"""Gets an order."""'],
    ['a.ts', '`Gets an order.`'],
  ] as const) {
    it(`keeps a model's sentence text inside ${literal}`, async () => {
      const report = await analyse({
        'context-rent.yaml': `sources: [${file}]`,
        [file]: `tools = [{"name": "get_order", "description": ${literal}, "inputSchema": {}}]\n`,
      });
      const sentence = 'Not for ${a} or {b},\n`c` in C:\\new or "d"';
      const input = judged([...report.analysis.lintInput().choices], { judge: 'reader', saysWhenNot: false, sentence });
      const { analysis } = await report.apply(check(missingWhenNot, input)[0]!.fixes![0]!.edits);
      assert.match(
        analysis.lintInput().choices[0]!.description,
        /^Gets an order\. Not for \$\(a\) or \(b\), .c. in C:\/new or .d.$/,
      );
    });
  }

  it('quotes a plain YAML value only inside brackets', async () => {
    let report = await analyse({
      'context-rent.yaml': 'agents:\n  mine: { tools: tools.yaml }\n',
      'tools.yaml':
        '- name: pack\n  description: Packs a box # Kept.\n- { name: weigh, description: Weighs a crate }\n',
    });
    for (const title of [/^In pack/, /^In weigh/]) report = await report.fix('missing-when-not', title);
    const text = report.scratch.read('tools.yaml');
    assert.match(text, /description: Packs a box\. For ____, use ____ instead\. # Kept/);
    assert.equal(parse(text)[1].description, 'Weighs a crate. For ____, use ____ instead.');
  });

  it('never takes a skill past 1,024 characters', async () => {
    const snippets = [];
    for (const length of [900, 1000, 1010, 1100]) {
      const { findings } = await analyse({
        '.claude/skills/a/SKILL.md': skill('a', `${'Packs the parcels'.padEnd(length - 1, ' and boxes')}.`),
        '.claude/skills/sum-up/SKILL.md': skill('sum-up', 'Writes the weekly report.'),
      });
      const finding = findings.find(({ rule, subjects }) => rule === 'missing-when-not' && subjects[0] === 'a');
      snippets.push(finding!.fixes![0]?.snippet);
    }
    assert.deepEqual(snippets, [
      ' For ${1:____}, use ${2:sum-up} instead.',
      ' Do not use for ${1:____}.',
      undefined,
      undefined,
    ]);
  });
});
