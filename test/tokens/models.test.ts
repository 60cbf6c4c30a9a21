import assert from 'node:assert/strict';
import { resolveModel } from '../../src/tokens/models';

describe('the model table', () => {
  for (const [written, id, tokenizer] of [
    ['claude-sonnet-4-5-20250929', 'claude-sonnet-4-5', 'claude-old'],
    ['anthropic/claude-sonnet-4.6', 'claude-sonnet-4-6', 'claude-old'],
    ['us.anthropic.claude-opus-4-1-20250805-v1:0', 'claude-opus-4-1', 'claude-old'],
    ['claude-haiku-4-5@20251001', 'claude-haiku-4-5', 'claude-old'],
    ['claude-3-5-haiku-latest', 'claude-3-5-haiku', 'claude-old'],
    ['claude-sonnet-4-0', 'claude-sonnet-4', 'claude-old'],
    ['claude-opus-4-7[1m]', 'claude-opus-4-7', 'claude-new'],
    ['opus', 'claude-opus-5-6', 'claude-new'],
    ['openai/gpt-4o-2024-08-06', 'gpt-4o', 'o200k'],
    ['models/gemini-3.1-pro-preview-customtools', 'gemini-3.1-pro', 'gemini'],
  ] as const)
    it(`reads ${written}`, () => {
      const model = resolveModel(written);
      assert.deepEqual([model.id, model.tokenizer, model.known], [id, tokenizer, true]);
    });

  it('makes 80,000 tokens 40% of one window and 8% of another', () => {
    const ids = ['claude-haiku-4-5', 'claude-opus-5', 'claude-sonnet-4-5[1m]'];
    assert.deepEqual(
      ids.map((id) => 80_000 / resolveModel(id).window),
      [0.4, 0.08, 0.08],
    );
    assert.ok(ids.every((id) => !resolveModel(id).windowAssumed));
  });

  it('has a window and a price for every model that an alias names', () => {
    for (const alias of ['opus', 'sonnet', 'haiku', 'fable']) {
      const { window, windowAssumed, price } = resolveModel(alias);
      assert.deepEqual([window, windowAssumed], [1_000_000, false], alias);
      assert.ok(price && price.cacheRead < price.input, alias);
    }
  });

  it("does not take the size at which a price doubles for the model's window", () => {
    const { window, surcharge } = resolveModel('gpt-6.2-sol');
    assert.deepEqual([window, surcharge], [1_050_000, { above: 272_000, factor: 2 }]);
  });

  it('counts a Bedrock profile as the model that it names, or else as an unknown Claude', () => {
    const account = 'arn:aws:bedrock:eu-west-1:123456789012';
    const named = resolveModel(`${account}:inference-profile/eu.anthropic.claude-sonnet-4-6`);
    assert.deepEqual([named.id, named.tokenizer, named.known], ['claude-sonnet-4-6', 'claude-old', true]);
    const hidden = resolveModel(`${account}:application-inference-profile/a1b2c3d4e5f6`);
    assert.deepEqual([hidden.tokenizer, hidden.known, hidden.preambleAssumed], ['claude-new', false, true]);
  });

  it('says what it assumes of an unknown model, and gives it no price', () => {
    const { window, windowAssumed, known, price, tokenizer } = resolveModel('claude-opus-9');
    assert.deepEqual([window, windowAssumed, known, price, tokenizer], [200_000, true, false, undefined, 'claude-new']);
  });
});
