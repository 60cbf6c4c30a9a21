import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { accuracyOf, chanceOfFall, compareRuns } from '../../../src/features/evals/selection/compare';
import { interruptedEval } from '../../support/interruptedEval';
import { queryOf, startStandInModel } from '../../support/standInModel';
import { Scratch, skill, tool } from '../../support/workspace';

const TOOLS = [tool('parcel.track', 'Locates a parcel.'), tool('refund', 'Returns money for an order.')];
const CASES = [
  { id: 1, query: 'Where is my parcel?', expected: 'parcel.track' },
  { query: 'I want my money back', expected: ['refund', 'gone'] },
  { query: 'Good morning', expected: 'no tool' },
  { query: 'My parcel broke', expected: 'refund' },
];
const EVAL = ['eval', '--cases', 'cases.json', '--json'];

describe('selection eval', function () {
  this.timeout(120_000);
  let model: Awaited<ReturnType<typeof startStandInModel>> | undefined;
  afterEach(() => model?.close());

  async function shop(cases: object = CASES, options = {}) {
    model = await startStandInModel(options);
    const scratch = new Scratch({
      'context-rent.yaml':
        'version: 1\nclient: shop\nagents:\n  shop: { model: claude-opus-4-5-20251101, system: [system.md], tools: [tools.json] }\n',
      'system.md': 'You serve the customers of a shop.\n',
      'tools.json': TOOLS,
      'cases.json': cases,
    });
    scratch.env = model.env;
    return { scratch, requests: model.requests, url: model.url };
  }

  it("scores in the user's spelling, pays once, and reports a confusion until the state changes", async () => {
    const { scratch, requests } = await shop();
    const { json, stderr } = await scratch.cli(...EVAL);
    assert.match(stderr, /expected cost: 4 requests/);
    assert.deepEqual([json.accuracy, json.local], [0.75, true]);
    assert.deepEqual(
      json.cases.map(({ expected, chosen }: any) => [expected, chosen]),
      [
        ['parcel.track', 'parcel.track'],
        [['refund', 'gone'], 'refund'],
        ['no tool', null],
        ['refund', 'parcel.track'],
      ],
    );
    assert.equal(requests[0]!.body.model, 'claude-opus-4-5-20251101');
    assert.match(requests[0]!.body.system[0].text, /customers of a shop/);
    assert.doesNotMatch(scratch.read('.context-rent/evals.json'), /customers|127\.0|stand-in-key/);
    assert.match((await scratch.cli('eval', '--cases', 'cases.json')).stdout, /a model on this machine/);
    assert.equal(requests.length, 4);
    await scratch.cli(...EVAL, '--fresh');
    assert.equal(requests.length, 8);

    const overlaps = async () =>
      (await scratch.cli('lint', '--json')).json.findings.filter(({ rule }: any) => rule === 'overlap');
    assert.match((await overlaps())[0].message, /confused \S*refund with \S*parcel.track in 1 eval case/);
    scratch.write({ 'system.md': 'Changed.\n' });
    assert.deepEqual(await overlaps(), []);
  });

  const refusal = (message: string) => ({ status: 400, body: { error: { message } } });

  it('keeps to what OpenAI accepts: 128 tools, arrays with items, and tools on the Responses API', async () => {
    const others = Array.from({ length: 200 }, (_, index) => tool(`other_${index}`, 'Idles.'));
    const list = {
      name: 'refund',
      description: 'Returns money.',
      inputSchema: { type: 'object', properties: { ids: { type: 'array' } } },
    };
    const fault = ({ url, body }: any) => {
      if (body.tools.length > 128) return refusal('Too many tools.');
      if (JSON.stringify(body).includes('{"type":"array"}')) return refusal('An array has no items.');
      return url.endsWith('/responses') ? undefined : refusal('To use function tools, use /v1/responses.');
    };
    const { scratch, requests, url } = await shop([{ query: 'money', expected: 'refund', tools: [...others, list] }], {
      fault,
    });
    const { json } = await scratch.cli(...EVAL, '--openai-url', url, '--model', 'gpt-5.6-terra');
    assert.deepEqual([json.accuracy, requests.length, requests[0]!.body.tools.length], [1, 1, 128]);
    assert.match(json.caveats.join(), /at most 128 tools/);
    assert.deepEqual([requests[0]!.body.store, requests[0]!.body.tools[0].strict], [false, false]);
    assert.equal((await scratch.cli(...EVAL, '--openai-url', url, '--model', 'gpt-5.4')).json.accuracy, 1);
  });

  it('uses chat completions at a gateway that has no Responses API', async () => {
    const fault = ({ url }: any) => (url.endsWith('/responses') ? { status: 404, body: {} } : undefined);
    const { scratch, url } = await shop(CASES, { fault });
    assert.equal((await scratch.cli(...EVAL, '--openai-url', url, '--model', 'gpt-6-sol')).json.accuracy, 0.75);
  });

  const chat = (choice: object, usage?: object) => ({ choices: [{ message: { content: '' }, ...choice }], usage });
  const refusing = [{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }];
  for (const [cause, id, body] of [
    [/refused/, undefined, { content: [], stop_reason: 'refusal' }],
    [/window was exceeded/, undefined, { content: [], stop_reason: 'model_context_window_exceeded' }],
    [/refused to answer: No/, 'm', chat({ message: { content: null, refusal: 'No.' } })],
    [/content filter/, 'm', chat({ finish_reason: 'content_filter' })],
    [/cut the prompt/, 'm', chat({ finish_reason: 'stop' }, { prompt_tokens: 2050 })],
    [/refused/, 'gpt-6-sol', { status: 'completed', output: refusing }],
    [
      /content filter/,
      'gpt-6-sol',
      { status: 'incomplete', incomplete_details: { reason: 'content_filter' }, output: [] },
    ],
  ] as const)
    it(`neither scores nor caches ${cause} from ${id ?? 'Anthropic'}`, async () => {
      const fault = (_: unknown, count: number) => (count === 1 ? { body } : undefined);
      const { scratch, url } = await shop([CASES[2]], { fault });
      scratch.write({ 'system.md': 'You serve the customers of a shop.\n'.repeat(520) });
      const run = async () => (await scratch.cli(...EVAL, ...(id ? ['--openai-url', url, '--model', id] : []))).json;
      const { accuracy, cases } = await run();
      assert.equal(accuracy, null);
      assert.match(cases[0].error, cause);
      assert.equal((await run()).accuracy, 1);
    });

  it('gives a sweep the same tools', async () => {
    const { scratch, requests, url } = await shop([CASES[0]]);
    const inputSchema = { anyOf: [{ properties: { ids: { type: 'array' } } }] };
    scratch.write({
      'tools.json': [{ name: 'parcel.track', inputSchema }],
      'task.yaml': { version: 1, questions: [{ question: 'Who?', expected: 'me' }] },
    });
    for (const id of ['gpt-4o', 'gpt-6-sol']) {
      const where = ['--openai-url', url, '--model', id];
      await scratch.cli(...EVAL, ...where);
      await scratch.cli('sweep', '--task', 'task.yaml', '--out', id, '--lengths', '0', ...where);
      const prompt = createRequire(scratch.path('any.js'))(`./${id}/prompt.cjs`);
      const { tools, input, messages } = prompt({ vars: { question: 1, length: 0 } }).config.passthrough;
      assert.deepEqual(tools, requests.at(-1)!.body.tools);
      assert.equal((id === 'gpt-4o' ? messages : input).at(-1).content, 'Who?');
    }
    assert.match(scratch.read('gpt-6-sol/promptfooconfig.json'), /openai:responses:gpt-6-sol/);
  });

  it("sends a union at the top of a schema as one object with every branch's parameters", async () => {
    const text = { type: 'string' };
    const inputSchema = {
      anyOf: [{ properties: { order: text }, required: ['order'] }, { $ref: '#/$defs/byMail' }],
      $defs: { byMail: { properties: { mail: text } } },
    };
    const { scratch, requests } = await shop([
      { query: 'refund', expected: 'refund', tools: [{ name: 'refund', inputSchema }] },
    ]);
    await scratch.cli(...EVAL);
    const { anyOf, properties, required } = requests[0]!.body.tools[0].input_schema;
    assert.deepEqual([anyOf, properties, required], [undefined, { order: text, mail: text }, []]);
  });

  it('scores every case once through rate limits and an interruption', async function () {
    // Windows cannot send Ctrl+C to a child process.
    if (process.platform === 'win32') this.skip();
    const tools = [...TOOLS, tool('parcel_track', 'Lists lorries.')];
    const cases = Array.from({ length: 60 }, (_, index) => ({
      query: `${['money', 'lorries', 'locate'][index % 3]} ${index}`,
      expected: 'refund',
      tools,
    }));
    assert.ok((await interruptedEval(cases)).refused > 0);
  });

  it('leaves a failed request out of the accuracy, and stops at a refused or missing key', async () => {
    let status = 400;
    const fault = (request: any) => (/broke/.test(queryOf(request)) ? { status, body: {} } : undefined);
    const { scratch } = await shop(CASES, { fault });
    const failed = await scratch.cli(...EVAL);
    assert.deepEqual([failed.status, failed.json.accuracy, failed.json.errors], [0, 1, 1]);
    status = 401;
    const refused = await scratch.cli(...EVAL);
    assert.equal(refused.status, 2);
    assert.match(refused.stderr, /key was refused/);
    scratch.env = { ANTHROPIC_BASE_URL: scratch.env.ANTHROPIC_BASE_URL! };
    assert.match((await scratch.cli(...EVAL)).stderr, /ANTHROPIC_API_KEY is not set/);
  });

  it('compares with a commit and the baseline, across a consolidation', async () => {
    const merged = { query: 'Locate it', expected: { before: 'parcel.track', after: 'locate' } };
    const { scratch } = await shop([merged, CASES[1]]);
    await scratch.commit().cli('baseline');
    assert.match((await scratch.cli(...EVAL, '--base', 'baseline')).stderr, /no stored run/);
    scratch.write({ 'tools.json': [tool('locate', 'Locates anything.')] });
    for (const base of ['HEAD', 'baseline']) {
      const { comparison, cases } = (await scratch.cli(...EVAL, '--base', base)).json;
      assert.deepEqual([comparison.before.value, comparison.broke, comparison.tooFew], [1, [CASES[1]!.query], true]);
      assert.deepEqual([cases[0].chosen, cases[0].correct, cases[1].lost], ['locate', true, true]);
    }
  });

  it('offers skills to an OpenAI-compatible model, and compares with the plan', async () => {
    const { url, requests } = await shop();
    const scratch = new Scratch({
      '.claude/skills/notes/SKILL.md': skill('notes', 'Writes release notes.'),
      'cases.json': [{ query: 'Draft the release notes', expected: 'notes' }],
    });
    const { json } = await scratch.cli(...EVAL, '--openai-url', url, '--model', 'org/Small:8b', '--plan', 'all');
    assert.deepEqual([json.cases[0].chosen, json.comparison.paired], ['notes', 1]);
    assert.match(json.caveats[0], /own prompt/);
    const [{ url: path, body, headers }] = requests as any;
    assert.deepEqual([path, body.model, headers.authorization], ['/v1/chat/completions', 'org/Small:8b', undefined]);
  });

  it('finds the catalog size at which accuracy falls', async () => {
    const topics = Array.from({ length: 12 }, (_, index) => `topic${index}`);
    const { scratch } = await shop(topics.map((topic) => ({ query: topic, expected: `right_${topic}` })));
    const pairOf = (topic: string) => [tool(`right_${topic}`, 'Covers much else.'), tool(topic, topic)];
    scratch.write({ 'tools.json': topics.flatMap(pairOf) });
    const { json } = await scratch.cli(...EVAL, '--sizes', '1,99');
    assert.deepEqual(
      json.points.map(({ size, accuracy }: any) => [size, accuracy.value]),
      [
        [1, 1],
        [24, 0],
      ],
    );
    assert.equal(json.threshold, 24);
  });

  it('scaffolds without overwriting, checks coverage for free, and names a bad case', async () => {
    const { scratch, requests } = await shop([CASES[0], { query: 'Cancel it', expected: 'cancel' }]);
    await scratch.cli('cases', '--out', 'new.yaml');
    assert.equal((await scratch.cli('cases', '--out', 'new.yaml')).status, 2);
    assert.equal((await scratch.cli('cases', '--check', 'new.yaml', '--json')).json.uncovered.length, 2);
    const { lost, uncovered } = (await scratch.cli('cases', '--check', 'cases.json', '--json')).json;
    assert.deepEqual([lost.length, lost[0].query], [1, 'Cancel it']);
    assert.match(uncovered.join(), /^[^,]*refund$/);
    scratch.write({ 'bad.yaml': '- query: One\n  expected: none\n- query: Two\n' });
    assert.match((await scratch.cli('eval', '--cases', 'bad.yaml')).stderr, /bad.yaml:3: "1.expected" is missing/);
    assert.equal(requests.length, 0);
  });

  it("gives Wilson's interval and the sign test", () => {
    const run = (right: number) => ({
      cases: Array.from({ length: 10 }, (_, n) => ({ query: `${n}`, expected: [], chosen: null, correct: n < right })),
    });
    const { low, high } = accuracyOf(run(8).cases);
    assert.deepEqual([low.toFixed(3), high.toFixed(3)], ['0.490', '0.943']);
    assert.equal(chanceOfFall(compareRuns(run(8), run(3))).toFixed(5), (1 / 32).toFixed(5));
  });
});
