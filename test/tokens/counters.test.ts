import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import coefficients from '../../src/tokens/coefficients.json';
import { FEATURE_COUNT, visitFeatures } from '../../src/tokens/features';
import { resolveModel } from '../../src/tokens/models';
import { offlineCounter } from '../../src/tokens/offline';
import { countRequest } from '../../src/tokens/request';
import { renderTool } from '../../src/tokens/toolFormats';

const counterFor = (id: string) => offlineCounter(resolveModel(id));
const tiny = (name: string) => ({ name, description: 'Rings.', inputSchema: { type: 'object' } });
const JAPANESE_RULE =
  '変更を提出する前に、必ずテストを実行してください。失敗した場合は原因を調べて報告します。\n'.repeat(25);

describe('offline counters', () => {
  it('names what does the counting', async () => {
    const estimate = await counterFor('claude-opus-5');
    const exact = await offlineCounter(resolveModel('claude-opus-5'), () => 7);
    assert.deepEqual([estimate.name, estimate.exact], ['estimate', false]);
    assert.deepEqual([exact.name, exact.exact, exact.text('a')], ['vocabulary', true, 7]);
    assert.match((await counterFor('gpt-5')).label, /o200k/);
  });

  it('gives nothing for empty text and at least one whole token for any other', async () => {
    for (const id of ['claude-opus-5', 'claude-haiku-4-5', 'gemini-3-pro', 'gpt-5']) {
      const counter = await counterFor(id);
      assert.equal(counter.text(''), 0);
      const isCounted = (text: string) => Number.isInteger(counter.text(text)) && counter.text(text) >= 1;
      fc.assert(fc.property(fc.string({ unit: 'binary', minLength: 1 }), isCounted), { seed: 1 });
    }
  });

  it('has a coefficient for the features of every character', () => {
    let highest = 0;
    const everyUnit = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join('');
    visitFeatures(everyUnit, (feature) => (highest = Math.max(highest, feature)));
    assert.ok(highest < FEATURE_COUNT);
    for (const tokenizer of ['claude-new', 'claude-old', 'gemini'] as const)
      assert.equal(coefficients[tokenizer].length, FEATURE_COUNT);
  });

  it('does not count Japanese as a quarter of its characters', async () => {
    assert.equal((await counterFor('gpt-5')).text(JAPANESE_RULE), countTokens(JAPANESE_RULE));
    const perCharacter = (await counterFor('claude-opus-5')).text(JAPANESE_RULE) / JAPANESE_RULE.length;
    assert.ok(perCharacter > 0.7 && perCharacter < 1.1, String(perCharacter));
  });

  it('counts an accent the same whether it is composed or not', async () => {
    const counter = await counterFor('claude-opus-5');
    const rule = 'Revisa la configuración después de cada migración.';
    assert.equal(counter.text(rule.normalize('NFD')), counter.text(rule));
  });

  it('counts long text in slices as o200k counts it whole', async () => {
    const text = 'Don\'t   skip `npm test`.\n\n  - "Why?" It takes 12345 ms, or less.\n'.repeat(200);
    assert.equal((await counterFor('gpt-5')).text(text), countTokens(text));
  });

  it('reads special tokens as plain text', async () => {
    assert.ok((await counterFor('gpt-5')).text('<|endoftext|>') > 1);
  });

  it('counts the same content once, and reads an unchanged schema once', async () => {
    let [counted, read] = [0, 0];
    const counter = await offlineCounter(resolveModel('claude-opus-5'), (text) => (counted++, text.length));
    const inputSchema = {
      get type() {
        read++;
        return 'object';
      },
    };
    const first = counter.tool({ name: 'ring', inputSchema });
    const readAtFirst = read;
    assert.equal(counter.tool({ name: 'ring', inputSchema }), first);
    assert.equal(counter.tool({ name: 'ring', inputSchema: { type: 'object' } }), first);
    assert.deepEqual([counted, read], [1, readAtFirst]);
    assert.ok(counter.tool({ name: 'ring', description: 'Rings.', inputSchema }) > first);
  });
});

describe('tools and requests', () => {
  const model = resolveModel('claude-sonnet-4-5');
  const byLength = () => offlineCounter(model, (text) => text.length);
  const user = { role: 'user', content: 'Hi' };

  it('gives each tool a cost of its own, and the request one preamble', async () => {
    const counter = await offlineCounter(model);
    const properties = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`field${n}`, { type: 'string' }]));
    assert.ok(counter.tool({ ...tiny('ring'), inputSchema: { properties } }) > 5 * counter.tool(tiny('ring')));
    const tools = Array.from({ length: 10 }, (_, n) => tiny(`ring${n}`));
    const rows = tools.reduce((total, tool) => total + counter.tool(tool), counter.preamble());
    assert.equal(countRequest({ tools }, model, counter) - countRequest({}, model, counter), rows);
  });

  it('charges for a forced choice and for the name in it', async () => {
    const counter = await byLength();
    const count = (choice: object) => countRequest({ tools: [tiny('ring')], tool_choice: choice }, model, counter);
    assert.equal(count({ type: 'any' }) - count({ type: 'auto' }), 92);
    assert.equal(count({ type: 'tool', name: 'ring' }) - count({ type: 'any' }), 2 + 'ring'.length);
  });

  it('frames turns, not messages', async () => {
    const counter = await byLength();
    const reply = { ...user, role: 'assistant' };
    const counts = [[user], [user, user], [user, reply], [user, reply, user]].map((messages) =>
      countRequest({ messages }, model, counter),
    );
    assert.deepEqual(counts, [9, 12, 11, 19]);
  });

  it("writes a tool in each vendor's format", () => {
    const tool = {
      name: 'ring',
      description: 'Sí',
      inputSchema: { type: 'object', properties: { n: { type: 'integer' } } },
    };
    assert.equal(
      renderTool(tool, 'claude-new'),
      '<function>{"description": "Sí", "name": "ring", "parameters": {"properties": {"n": {"type": "integer"}}, "type": "object"}}</function>\n',
    );
    assert.match(renderTool(tool, 'claude-ascii'), /"S\\u00ed"/);
    assert.equal(renderTool(tool, 'o200k'), '// Sí\nring = (_: { n?: number }) => any;\n\n');
    assert.equal(
      renderTool(tool, 'gemini'),
      '\tdeclaration:ring{description:\tSí\t,parameters:{properties:{n:{type:\tinteger\t}},type:\tobject\t}}\t',
    );
  });
});
