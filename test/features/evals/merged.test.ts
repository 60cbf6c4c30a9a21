import assert from 'node:assert/strict';
import { expectationOf } from '../../../src/features/evals/selection/expectation';
import { score } from '../../../src/features/evals/selection/questions';
import { startStandInModel } from '../../support/standInModel';
import { Scratch, tool } from '../../support/workspace';

const TOOLS = [
  ...['north', 'south', 'east'].map((it) => tool(`get_${it}_sales`, `Gets the sales of the ${it} region.`, ['month'])),
  tool('refund', 'Returns money for an order.'),
];
const CASES = [
  { query: 'Sales in the north', expected: 'get_north_sales' },
  { query: 'Sales in the south', expected: 'tools/get_south_sales' },
  { query: 'I want my money back', expected: 'refund' },
];
const EVAL = ['eval', '--cases', 'cases.json', '--json'];

describe('evals of merged tools', function () {
  this.timeout(120_000);
  let model: Awaited<ReturnType<typeof startStandInModel>> | undefined;
  afterEach(() => model?.close());

  async function shop(options = {}) {
    model = await startStandInModel(options);
    const scratch = new Scratch({
      'context-rent.yaml': 'client: shop\nagents:\n  shop: { system: system.md, tools: tools.json }\n',
      'system.md': 'Start with get_north_sales.\n',
      'tools.json': TOOLS,
      'cases.json': CASES,
    });
    scratch.env = model.env;
    return { scratch, requests: model.requests };
  }

  it("compares with today's catalog, and scores the same cases once the merge is made", async () => {
    const { scratch, requests } = await shop();
    const { json } = await scratch.cli(...EVAL, '--merged');
    assert.deepEqual([json.comparison.before.value, json.comparison.after.value, requests.length], [1, 1, 6]);
    const { body } = requests.find(({ body }) => body.tools.length === 2)!;
    assert.match(body.system[0].text, /Start with get_sales\(kind=north\)\./);
    assert.equal(JSON.parse(scratch.read('.context-rent/evals.json')).runs.length, 1);

    scratch.write({ 'tools.json': [json.merges[0].tool, TOOLS[3]] });
    assert.equal((await scratch.cli(...EVAL)).json.accuracy, 1);
    assert.match((await scratch.cli(...EVAL, '--merged')).stderr, /no merge is worth proposing/);
  });

  for (const api of ['Anthropic', 'OpenAI'])
    it(`reads the selector from a reply of ${api}, and from the cache`, async () => {
      const [name, input] = ['get_sales', { kind: 'north', month: 'May' }];
      const message = { tool_calls: [{ function: { name, arguments: JSON.stringify(input) } }] };
      const reply = { body: { content: [{ type: 'tool_use', name, input }], choices: [{ message }] } };
      const { scratch } = await shop({ fault: ({ body }: any) => (body.tools.length === 2 ? reply : undefined) });
      const args = [...EVAL, ...(api === 'OpenAI' ? ['--openai-url', model!.url] : []), '--merged'];
      for (const { json } of [await scratch.cli(...args), await scratch.cli(...args)])
        assert.deepEqual([json.cases[0].correct, json.cases[1].chosen], [true, 'get_sales(kind=north)']);
    });

  it('takes the named tools as one', async () => {
    const { scratch } = await shop();
    const { json } = await scratch.cli(...EVAL, '--merged', 'refund', 'get_south_sales', '.');
    assert.deepEqual([json.merges[0].calls.length, json.accuracy], [2, 1]);
  });

  it('needs the right value of the selector, where the answer has one', () => {
    const inputSchema = { properties: { kind: { enum: ['north', 'south'] } }, required: ['kind'] };
    const name = 'get_sales';
    const offered = [{ subject: name, label: name, spellings: [name], tool: { name, inputSchema } }];
    const question: any = { prompt: {}, offered, expectation: expectationOf(CASES[0] as any, offered) };
    const results = [{ kind: 'north' }, { kind: 'south' }, undefined].map((values) =>
      score(question, { tool: name, values }),
    );
    assert.deepEqual(
      results.map(({ chosen, correct }) => [chosen, correct]),
      [
        ['get_north_sales', true],
        ['get_sales(kind=south)', false],
        ['get_north_sales', true],
      ],
    );
  });
});
