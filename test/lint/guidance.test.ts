import assert from 'node:assert/strict';
import {
  hasWhenNot,
  hasWhenToUse,
  routesBetween,
  saysHowToChoose,
  withoutGuidance,
} from '../../src/lint/language/guidance';
import { filled, nameIn, routingLine, wordingOf } from '../../src/lint/language/redirect';
import { sentencesOf } from '../../src/lint/language/sentences';
import { BLANK } from '../../src/report/finding';
import type { Choice } from '../../src/report/item';

function tool(name: string, description = '', parameters: string[] = [], group = 'shop'): Choice {
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter, { type: 'string' }]));
  return {
    subject: `${group}/${name}`,
    kind: 'tool',
    name,
    sentName: name,
    group,
    description,
    inputSchema: { properties },
  };
}

const NAMES = new Set(['get_order', 'find_order', 'search']);
const getOrder = (description: string) => tool('get_order', description, ['page_size']);

describe('guidance', () => {
  it('splits sentences, wrapped lines and list items', () => {
    assert.deepEqual(sentencesOf('Reads a file, e.g. a.txt,\nin full. Tips:\n- one\n读取。写入。'), [
      'Reads a file, e.g. a.txt, in full.',
      'Tips:',
      '- one',
      '读取。',
      '写入。',
    ]);
  });

  for (const text of [
    'For postcodes, use find_order.',
    'For postcodes see `find_order`.',
    'If you only have a name, try the search tool.',
    'Don’t use this for refunds.',
    'Do NOT use when the order is archived.',
    '**Not recommended for:** bulk exports',
    'When NOT to use:\n- refunds',
    'Lists orders, not for refunds.',
    'DEPRECATED: going away.',
    'Use list_refunds for refunds.',
    'This tool should not be used to cancel orders.',
    'Unlike find_order, it needs the number.',
    'Postcodes are handled by find_order.',
    'No lo uses para devoluciones.',
    'Para códigos postales, usa find_order.',
    'Não use para reembolsos.',
    "N'utilisez pas cet outil pour les remboursements.",
    'Nicht für Erstattungen verwenden.',
    '不要用于退款。',
    '返金には使用しないでください。',
    '환불에는 사용하지 마세요.',
    '우편번호 조회는 find_order가 담당한다.',
    'Для поиска по индексу есть find_order.',
    'Gebruik find_order voor postcodes.',
  ])
    it(`finds when-not guidance in ${JSON.stringify(text)}`, () => assert.ok(hasWhenNot(getOrder(text), NAMES)));

  for (const text of [
    'Do not call this tool more than twice.',
    'Call find_order first.',
    'Takes the number returned by find_order.',
    'Use find_order to get the order ID.',
    'Use page_size for long lists.',
    'Use page_size instead.',
    'Only works in the sandbox.',
    'Use this to search for an order.',
    'Returns an error when the order is not found.',
    'Finds deprecated packages.',
    'Llama primero a find_order para obtener el número.',
    '先调用 find_order 获取订单号。',
    'Use a more specific tool instead where there is one.',
  ])
    it(`finds none in ${JSON.stringify(text)}`, () => assert.ok(!hasWhenNot(getOrder(text), NAMES)));

  it('tells when to use from when not to', () => {
    assert.deepEqual(
      ['Use when an order is late.', 'Úsalo cuando falte un pedido.', 'Gets an order.', 'Do not use for refunds.'].map(
        hasWhenToUse,
      ),
      [true, true, false, false],
    );
  });

  it('drops guidance and keeps what the tool does', () => {
    assert.equal(
      withoutGuidance('Gets an order. Not for:\n- refunds\n- returns\n\nIt is quick.'),
      'Gets an order.\n\nIt is quick.',
    );
    assert.equal(withoutGuidance('Lists orders, not for refunds.'), 'Lists orders.');
  });

  for (const [text, other, expected] of [
    ['For postcodes use find_order.', tool('find_order'), true],
    ['Alias for find_order.', tool('find_order'), true],
    ['Deprecated.', tool('find_order'), true],
    ['For postcodes use find_order_lines.', tool('find_order'), false],
    ['Call find_order first.', tool('find_order'), false],
    ['Use this to search the orders.', tool('search'), false],
    ['For postcodes use search instead.', tool('search'), true],
    ['Use get_order for one order.', tool('get_order', '', [], 'depot'), false],
    ['For stock use get_order on depot.', tool('get_order', '', [], 'depot'), true],
  ] as const)
    it(`"${text}" ${expected ? 'settles' : 'leaves open'} the choice with ${other.subject}`, () =>
      assert.equal(saysHowToChoose(other, getOrder(text)), expected));

  it('reads routing lines', () => {
    const [a, b] = [tool('get_order'), tool('find_order', '', [], 'depot')];
    const lines = [
      'Prefer depot over shop.',
      'Never use get_order.',
      'Call find_order first, then get_order.',
      'We wrote get_order and find_order.',
    ];
    assert.deepEqual(
      lines.map((line) => routesBetween(line, a, b)),
      [true, true, false, false],
    );
  });
});

describe('redirect sentences', () => {
  const rivals = [
    tool('find_order'),
    tool('find_order', '', ['postcode']),
    tool('search'),
    tool('Order Desk'),
    tool('get_order', '', [], 'depot'),
    tool('주문조회'),
    tool('next-step', '', ['parameter_set']),
  ];
  for (const [description, opening] of [
    ['Gets an order.', /^For /],
    ['Busca un pedido por su número.', /en su lugar/],
    ['Busca um pedido pelo seu número.', /em vez disso/],
    ['Recherche une commande par son numéro.', /^Pour /],
    ['Sucht eine Bestellung.', /^Für /],
    ['查询订单。', /用/],
    ['注文を検索します。', /ください/],
    ['주문을 조회합니다.', /세요/],
    [`${'Gets an order. '.repeat(900)}The end.`, /^For /],
  ] as const) {
    it(`cures "${description.slice(0, 30)}" in its language and leaves no trace`, () => {
      const original = getOrder(description);
      const [redirect] = wordingOf(original, () => []);
      for (const rival of rivals) {
        const sentence = (cases: string) => filled(redirect, cases, nameIn(original, rival));
        const cured = getOrder(`${description} ${sentence('2019')}`);
        assert.match(sentence('2019'), opening);
        assert.ok(hasWhenNot(cured, new Set()) && saysHowToChoose(cured, rival), cured.description.slice(-80));
        assert.equal(withoutGuidance(cured.description), description);
        assert.ok(!saysHowToChoose(getOrder(`${description} ${sentence(BLANK)}`), rival), 'a blank settles nothing');
      }
    });
  }

  it('writes routing lines that it recognises', () => {
    for (const rival of rivals)
      assert.ok(routesBetween(routingLine(getOrder(''), rival), rival, getOrder('')), rival.name);
  });
});
