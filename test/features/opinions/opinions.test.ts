import assert from 'node:assert/strict';
import { startLoopback } from '../../support/loopback';
import { partsIn, repliesTo, textReply } from '../../support/opinions';
import { ORDER_TOOLS } from '../../support/rivals';
import { Scratch, skill, tool } from '../../support/workspace';

const STORE = '.context-rent/opinions.json';
const TOOLS = [...ORDER_TOOLS, tool('post', 'Send a parcel\nby mail.'), tool('courier', 'Book a rider for today.')];
const RIVALS = [['shop/post', 'shop/courier']];

const lint = (scratch: Scratch, ...args: string[]) => scratch.cli('lint', '--catalog', 'shop.json', '--json', ...args);
const overlaps = ({ json }: { json: any }): string[] =>
  json.findings.filter(({ rule }: any) => rule === 'overlap').map(({ subjects }: any) => subjects.toSorted().join(' '));

async function questionsOf(scratch: Scratch): Promise<string> {
  await lint(scratch, '--questions', 'q.md');
  return scratch.read('q.md');
}

const answer = (scratch: Scratch, reply: string) => lint(scratch.write({ 'a.txt': reply }), '--answers', 'a.txt');

describe('a second opinion by hand', () => {
  it('adds and silences findings, under any path, server name and line ends', async () => {
    const scratch = new Scratch({ 'shop.json': TOOLS });
    assert.deepEqual(overlaps(await lint(scratch)), ['shop/find_order shop/get_order']);
    const sentences = { 'shop/post': 'For today, use courier.', 'shop/courier': 'For mail, use send_mail.' };
    const [reply] = repliesTo(await questionsOf(scratch), [...RIVALS, ['shop/post', 'shop/ghost']], sentences);
    const result = await answer(scratch, `\ufeffHere's "my" {answer}:\r\n\`\`\`json\r\n${reply}\r\n\`\`\`\r\nDone.`);
    assert.deepEqual(overlaps(result), ['shop/courier shop/post']);
    assert.match(result.stdout, /both send a parcel/);
    assert.match(result.stderr, /ignored 1 name.*shop\/ghost/);
    const stored = scratch.read(STORE);
    assert.match(stored, /For today, use courier/);
    assert.doesNotMatch(stored, /Book a rider|send_mail|shop/);
    await lint(scratch, '--answers', 'a.txt', '--fix');
    assert.equal(scratch.read(STORE), stored);
    assert.deepEqual(JSON.parse(scratch.read('shop.json')), TOOLS);

    const clone = new Scratch({
      [STORE]: stored.replaceAll('\n', '\r\n'),
      'store.json': JSON.stringify(TOOLS).replaceAll('\\n', '\\r\\n'),
      'context-rent.yaml': 'agents: { mine: { model: claude-opus-4-5, tools: store.json } }',
    });
    assert.deepEqual(overlaps(await clone.cli('lint', '--json')), ['store/courier store/post']);
  });

  it('expires only the verdicts of an edited definition, and asks only about it', async () => {
    const scratch = new Scratch({ 'shop.json': TOOLS });
    await answer(scratch, repliesTo(await questionsOf(scratch), RIVALS).join());
    assert.deepEqual(partsIn(await questionsOf(scratch)), []);
    scratch.write({ 'shop.json': scratch.read('shop.json').replace('or postcode', 'or its postcode') });
    assert.deepEqual(overlaps(await lint(scratch)).sort(), [
      'shop/courier shop/post',
      'shop/find_order shop/get_order',
    ]);

    const stored = scratch.read(STORE);
    const stale = await lint(scratch, '--answers', 'a.txt');
    assert.equal(stale.status, 2);
    assert.match(stale.stderr, /a\.txt: .*not about the definitions as they are now/);
    assert.equal(scratch.read(STORE), stored);

    const questions = await questionsOf(scratch);
    assert.deepEqual(partsIn(questions)[0]!.asked, ['shop/find_order']);
    assert.deepEqual(overlaps(await answer(scratch, repliesTo(questions).join())), ['shop/courier shop/post']);
  });

  it('keeps rivals together in a large setup, and takes its parts one at a time', async () => {
    const filler = Array.from({ length: 200 }, (_, n) => tool(`g${n}x`, `Adjusts w${n}a and w${n}b.`));
    const scratch = new Scratch({ 'shop.json': [...ORDER_TOOLS, ...filler] });
    const questions = await questionsOf(scratch);
    const parts = partsIn(questions);
    const index = parts.findIndex(({ asked }) => asked.includes('shop/get_order') && asked.includes('shop/find_order'));
    assert.ok(parts.length > 1 && index >= 0);
    const replies = repliesTo(questions);
    const partial = await answer(scratch, replies.toSpliced(index, 1).join('\nNext:\n'));
    assert.ok(overlaps(partial).includes('shop/find_order shop/get_order'));
    assert.deepEqual(partsIn(await questionsOf(scratch)), [parts[index]]);
    assert.ok(!overlaps(await answer(scratch, replies[index]!)).includes('shop/find_order shop/get_order'));
    assert.deepEqual(partsIn(await questionsOf(scratch)), []);
  });

  it('refuses an unusable reply by its name', async () => {
    const scratch = new Scratch({ 'shop.json': TOOLS });
    const questions = await questionsOf(scratch);
    const reply = repliesTo(questions, RIVALS).join();
    const bad = [
      '',
      'I cannot help.',
      questions,
      reply.slice(0, -20),
      reply.replace('false', '"no"'),
      reply.replaceAll('shop/', 'x/'),
      '{"a":'.repeat(100_000),
    ];
    for (const text of bad) {
      const { status, stderr } = await answer(scratch, text);
      assert.equal(status, 2);
      assert.match(stderr, /^context-rent: \S*a\.txt: .*nothing was stored\n$/);
    }
    assert.ok(!scratch.exists(STORE));
  });

  it('reports a broken or newer store, and never overwrites it', async () => {
    const scratch = new Scratch({ 'shop.json': TOOLS });
    const reply = repliesTo(await questionsOf(scratch)).join();
    for (const text of ['<<<<<<< HEAD', '{"version": 2}']) {
      scratch.write({ [STORE]: text });
      for (const { json } of [await lint(scratch), await scratch.cli('lint', '--json')])
        assert.deepEqual([json.findings[0].rule, json.findings[0].subjects], ['broken-file', [STORE]]);
      assert.equal((await answer(scratch, reply)).status, 2);
      assert.equal(scratch.read(STORE), text);
    }
  });
});

describe('lint --ask', () => {
  const workspace = (url: string) => {
    const scratch = new Scratch({
      'CLAUDE.md': 'A private instruction.\n',
      '.claude/skills/post/SKILL.md': skill('post', 'Send a parcel by mail.', '', 'A private body.\n'),
      '.claude/skills/courier/SKILL.md': skill('courier', 'Book a rider for today.'),
    });
    scratch.env = { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: url };
    return scratch;
  };

  for (const api of ['messages', 'completions'])
    it(`sends only definitions, once, to ${api}`, async () => {
      const model = await startLoopback(({ body }) =>
        textReply(repliesTo(body.messages[0].content, [['post', 'courier']]).join()),
      );
      try {
        const scratch = workspace(model.url);
        const args = [
          'lint',
          '--ask',
          '--json',
          ...(api === 'messages' ? [] : ['--openai-url', model.url, '--judge', 'm']),
        ];
        const result = await scratch.cli(...args);
        assert.match(
          result.stderr,
          /^context-rent: asking \S+ at http:\/\/127\.0\.0\.1:\d+ about 2 descriptions: 1 request, ≈[\d,]+ input/,
        );
        assert.deepEqual(overlaps(result), ['courier post']);
        assert.match((await scratch.cli(...args)).stderr, /nothing to ask/);
        assert.deepEqual(
          model.requests.map(({ url }) => url.split('/').at(-1)),
          [api],
        );
        assert.doesNotMatch(JSON.stringify(model.requests[0]!.body), /private|SKILL\.md/);
      } finally {
        model.close();
      }
    });

  for (const [cause, reply] of [
    [/key was refused/, { status: 401, body: {} }],
    [/timed out/, undefined],
    [/no complete JSON/, textReply('No.')],
    [/cut short/, { body: { content: [], stop_reason: 'max_tokens' } }],
  ] as const)
    it(`stores nothing after ${cause}`, async () => {
      const model = await startLoopback(() => reply);
      try {
        const scratch = workspace(model.url);
        const { status, stderr } = await scratch.cli('lint', '--ask', '--timeout', reply ? '60' : '1');
        assert.equal(status, 2);
        assert.match(stderr, cause);
        assert.ok(!scratch.exists(STORE));
      } finally {
        model.close();
      }
    });
});
