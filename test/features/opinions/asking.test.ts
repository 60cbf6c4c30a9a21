import assert from 'node:assert/strict';
import fs from 'node:fs';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { endpointReplier } from '../../../src/features/models/endpointReplier';
import { startLoopback, type Reply, type Request } from '../../support/loopback';
import { installAnsweringAgent, partsIn, repliesTo, textReply } from '../../support/opinions';
import { ORDER_TOOLS } from '../../support/rivals';
import { Scratch, skill, tool } from '../../support/workspace';

const STORE = '.context-rent/opinions.json';
const SKILLS = {
  '.claude/skills/post/SKILL.md': skill('post', 'Send a parcel by mail.'),
  '.claude/skills/courier/SKILL.md': skill('courier', 'Book a rider for today.'),
};
const pairsIn = (scratch: Scratch): unknown[] => JSON.parse(scratch.read(STORE)).rivals;
const events = (...all: object[]): Reply => ({
  headers: { 'content-type': 'text/event-stream' },
  body: all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
});

describe('the names in a reply', () => {
  const lint = (scratch: Scratch, ...args: string[]) =>
    scratch.cli('lint', '--catalog', 'shop.json', '--catalog', 'depot.json', '--json', ...args);
  const ask = async (scratch: Scratch, ...args: string[]) => {
    await lint(scratch, '--questions', 'q.md', ...args);
    return scratch.read('q.md');
  };
  const answer = (scratch: Scratch, reply: string) => lint(scratch.write({ 'a.txt': reply }), '--answers', 'a.txt');
  const project = () =>
    new Scratch({
      'shop.json': [...ORDER_TOOLS, tool('ship', 'Send a parcel.')],
      'depot.json': [tool('ship', 'Load a lorry.')],
    });

  it('may lack the server where that is unambiguous', async () => {
    const scratch = project();
    const reply = repliesTo(await ask(scratch), [['get_order', '`find_order`']]).join();
    const { stdout } = await answer(scratch, reply.replace('"shop/get_order":', '"get_order":'));
    assert.match(stdout, /both send a parcel/);
    assert.deepEqual(partsIn(await ask(scratch)), []);
  });

  for (const [pair, open] of [
    [['ship', 'get_order'], /ship/],
    [['getOrder', 'findOrder'], /_order/],
    [['get_order', 'get_order'], /get_order/],
  ] as const)
    it(`are not taken for "distinct" when they cannot be read: ${pair.join(' ')}`, async () => {
      const scratch = project();
      const overlaps = ({ json }: { json: any }) =>
        json.findings.filter(({ rule, subjects }: any) => rule === 'overlap' && subjects.includes('shop/get_order'));
      const before = overlaps(await lint(scratch));
      const result = await answer(scratch, repliesTo(await ask(scratch), [[...pair]]).join());
      assert.match(result.stderr, pair[0] === pair[1] ? /still to judge/ : /no single item has[^]*still to judge/);
      assert.ok(before.length > 0);
      assert.equal(overlaps(result).length, before.length);
      assert.match(partsIn(await ask(scratch))[0]!.asked.join(), open);
    });

  it('are not passed over under another key', async () => {
    const scratch = project();
    const reply = repliesTo(await ask(scratch), [['get_order', 'find_order']]).join();
    const { status } = await answer(scratch, reply.replace('"rivals":', '"rivals":[],"pairs":'));
    assert.deepEqual([status, scratch.exists('.context-rent/opinions.json')], [2, false]);
  });

  it('replace the stored verdicts with --again', async () => {
    const scratch = project();
    await answer(scratch, repliesTo(await ask(scratch)).join());
    await answer(scratch, repliesTo(await ask(scratch, '--again'), [['get_order', 'find_order']]).join());
    assert.equal(pairsIn(scratch).length, 1);
    assert.match((await lint(scratch, '--again')).stderr, /--again needs/);
  });

  it('are those that were asked about, even where they are now out of sight', async () => {
    const scratch = project();
    scratch.write({ 'a.txt': repliesTo(await ask(scratch), [['get_order', 'find_order']]).join() });
    assert.match((await scratch.cli('lint', '--answers', 'a.txt')).stderr, /on 4 descriptions and 1 confusable/);
    assert.match((await lint(scratch)).stdout, /both send a parcel/);
  });
});

describe('lint --with', () => {
  it('has the agent answer and store, with no workspace text in its prompt and no file left in the project', async function () {
    if (process.platform === 'win32') this.skip();
    const scratch = new Scratch(SKILLS, 'my shop');
    scratch.env.PATH = installAnsweringAgent(scratch);
    const { status, stdout, stderr } = await scratch.cli('lint', '--with', 'claude-code');
    assert.equal(status, 0, stderr);
    assert.match(stdout, /both send a parcel/);
    assert.doesNotMatch(scratch.read('~/prompt.txt'), /courier|parcel|my shop/);
    assert.deepEqual(fs.readdirSync(scratch.dir).sort(), ['.claude', '.context-rent']);
    assert.deepEqual(fs.readdirSync(scratch.path('.context-rent')), ['opinions.json']);
  });
});

describe('asking an endpoint', () => {
  let model: Awaited<ReturnType<typeof startLoopback>> | undefined;
  afterEach(() => model?.close());
  const replyTo = ({ body }: Request) => repliesTo(body.messages[0].content, [['post', 'courier']]).join();

  async function project(answer: (request: Request) => Reply) {
    model = await startLoopback(answer);
    const scratch = new Scratch({ ...SKILLS, '.claude/settings.json': { model: 'gpt-6.3-astra' } });
    scratch.env = { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: model.url };
    const ask = (...args: string[]) => scratch.cli('lint', '--ask', '--again', ...args);
    return { scratch, ask, url: model.url, asked: () => model!.requests.at(-1)!.body.model as string };
  }

  it("streams from a model of Anthropic's own, and records the one that answered", async () => {
    const { scratch, ask, asked } = await project((request) =>
      events(
        { type: 'message_start', message: { model: 'claude-dated-1', content: [] } },
        ...replyTo(request)
          .match(/.{1,9}/g)!
          .map((text) => ({ type: 'content_block_delta', delta: { type: 'text_delta', text } })),
        { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
      ),
    );
    assert.match((await ask()).stderr, /asking claude-sonnet-/);
    assert.equal(model!.requests[0]!.body.stream, true);
    assert.match(scratch.read(STORE), /"judge":"claude-dated-1"/);
    await ask('--model', 'opus');
    assert.match(asked(), /^claude-opus-/);
    await ask('--model', 'opus', '--judge', 'claude-other');
    assert.equal(asked(), 'claude-other');
  });

  it("takes a local server's only model, and otherwise offers its list", async () => {
    const ids = ['small:8b'];
    const { scratch, ask, url, asked } = await project((request) => {
      if (request.url === '/v1/models') return { body: { data: ids.map((id) => ({ id })) } };
      if (!ids.includes(request.body.model)) return { status: 404, body: 'No such model' };
      return events(
        { choices: [{ delta: { content: replyTo(request) } }] },
        { choices: [{ delta: {}, finish_reason: 'stop' }] },
      );
    });
    await ask('--openai-url', url);
    assert.deepEqual([asked(), pairsIn(scratch).length], ['small:8b', 1]);
    ids.push('large:70b');
    assert.match((await ask('--openai-url', url)).stderr, /--judge; the endpoint has small:8b, large:70b/);
    assert.match((await ask('--openai-url', url, '--judge', 'opus')).stderr, /404.*has small:8b, large:70b/);
  });

  it('asks without a stream where that is refused', async () => {
    const { scratch, ask, url } = await project((request) =>
      request.body.stream ? { status: 400, body: 'Unknown field stream_options' } : textReply(replyTo(request)),
    );
    await ask('--openai-url', url, '--judge', 'm');
    assert.equal(pairsIn(scratch).length, 1);
  });

  for (const [cause, ending] of [
    [
      /cut the prompt: it read 300 of at least/,
      [{ choices: [{ finish_reason: 'stop' }], usage: { prompt_tokens: 300 } }],
    ],
    [/content filter/, [{ choices: [{ finish_reason: 'content_filter' }] }]],
    [/reported an error: Out of memory/, [{ error: { message: 'Out of memory' } }]],
    [/connection ended/, []],
  ] as const)
    it(`stores nothing of a plausible reply after ${cause}`, async () => {
      const { scratch, ask, url } = await project((request) =>
        events({ choices: [{ delta: { content: replyTo(request) } }] }, ...ending),
      );
      const { status, stderr } = await ask('--openai-url', url, '--judge', 'm');
      assert.match(stderr, cause);
      assert.deepEqual([status, scratch.exists(STORE)], [2, false]);
    });

  it('waits for as long as the reply keeps coming', async () => {
    const server = http.createServer(async (_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (let count = 0; count < 30; count++) {
        response.write('data: {"choices": [{"delta": {"content": "a"}}]}\n\n');
        await sleep(100);
      }
      response.end('data: {"choices": [{"finish_reason": "stop"}]}\n\ndata: [DONE]\n\n');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    try {
      const replier = endpointReplier({ kind: 'openai', key: '', baseUrl, timeoutMs: 2500 }, 'm');
      assert.equal((await replier.reply('Go.', new AbortController().signal)).text, 'a'.repeat(30));
    } finally {
      server.close().closeAllConnections();
    }
  });
});
