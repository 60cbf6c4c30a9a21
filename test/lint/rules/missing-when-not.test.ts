import assert from 'node:assert/strict';
import type { GuidanceVerdict } from '../../../src/lint/opinions';
import { missingWhenNot } from '../../../src/lint/rules/missing-when-not';
import type { Choice } from '../../../src/report/item';
import { analyse } from '../../support/analyse';
import { check, fixed, own, tool } from '../../support/ruleTable';
import { Scratch, skill } from '../../support/workspace';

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

const worded = async (...choices: Choice[]) => check(missingWhenNot, judged(choices))[0]!.fixes![0]!;

describe('missing-when-not', () => {
  for (const [description, sibling, sentence] of [
    ['Gets an order.', '', 'Do not use for ____.'],
    ['Query Monday.com boards', '', 'Do not use for ____.'],
    ['Merge a pull request', '', 'Do not use for ____.'],
    ['Busca un pedido por su número.', 'Voids a sale at the till.', 'No usar para ____.'],
    ['Busca um pedido pelo seu número.', '', 'Não use para ____.'],
    ['Lista pedidos', 'Anula una venta y devuelve el dinero al cliente.', 'No usar para ____.'],
    ['Lista pedidos', 'Cancela uma venda e devolve o dinheiro ao cliente.', 'Não use para ____.'],
    ['Recherche une commande par son numéro.', '', 'Ne pas utiliser pour ____.'],
    ['Sucht eine Bestellung.', '', 'Nicht für ____ verwenden.'],
    ['查询订单。', '', '不要用于____。'],
    ['获取 GitHub repository 的 pull request 列表', '', '不要用于____。'],
    ['注文を検索します。', '', '____には使用しないでください。'],
    ['주문을 조회합니다.', '', '____에는 사용하지 마세요.'],
    ['Находит заказ по номеру.', '', '____.'],
  ] as const) {
    it(`adds "${sentence}" to "${description}", and stays while it has a blank`, async () => {
      const choices = (text: string) => [own(tool('get_order', text)), tool('void_sale', sibling)];
      const { edits, blank } = await worded(...choices(description));
      assert.equal(blank!().sentences[0], sentence);
      assert.ok((edits[0] as any).text.endsWith(sentence));
      const [unfinished] = check(missingWhenNot, judged(choices(`${description} ${sentence}`)));
      assert.match(unfinished!.message, /still has a blank/);
      assert.deepEqual(unfinished!.fixes, []);
    });
  }

  it('offers the siblings after the plain sentence, nearest first, but not in JSON', async () => {
    const choices = [own(tool('get_order', 'Gets an order.')), tool('search', ''), tool('cancel_order', '')];
    const fix = await worded(...choices, tool('far_order', '', {}, { group: 'depot' }));
    assert.deepEqual(fix.blank!().sentences, [
      'Do not use for ____.',
      'For ____, use cancel_order instead.',
      'For ____, use "search" instead.',
    ]);
    assert.deepEqual(Object.keys(JSON.parse(JSON.stringify(fix))), ['title', 'refine', 'edits']);
  });

  it('writes the language of the description in JSON', async () => {
    const scratch = new Scratch({
      '.claude/skills/cajas/SKILL.md': skill('cajas', 'Prepara las cajas para una mudanza.'),
    });
    for (const command of ['report', 'lint']) {
      const { findings } = (await scratch.cli(command, '--json')).json;
      const { fixes } = findings.find(({ rule }: any) => rule === 'missing-when-not');
      assert.equal(fixes[0].edits[0].text, ' No usar para ____.');
    }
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
        /^Gets an order\. Not for \$\(a\) or \(b\), .c. in C:[/\\]new or .d.$/,
      );
    });
  }

  it('never takes a skill past 1,024 characters', async () => {
    const offers = [];
    for (const length of [900, 1000, 1010, 1100]) {
      const { findings } = await analyse({
        '.claude/skills/a/SKILL.md': skill('a', `${'Packs the parcels'.padEnd(length - 1, ' and boxes')}.`),
        '.claude/skills/sum-up/SKILL.md': skill('sum-up', 'Writes the weekly report.'),
      });
      const finding = findings.find(({ rule, subjects }) => rule === 'missing-when-not' && subjects[0] === 'a');
      offers.push(finding!.fixes![0]?.blank!().sentences);
    }
    assert.deepEqual(offers, [
      ['Do not use for ____.', 'For ____, use sum-up instead.'],
      ['Do not use for ____.'],
      undefined,
      undefined,
    ]);
  });
});
