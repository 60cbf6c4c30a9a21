import assert from 'node:assert/strict';
import { conditions } from '../../src/views/figures';
import { analyse } from '../support/analyse';
import { Scratch } from '../support/workspace';

const stating = (env: object) => ({
  '~/.claude/settings.json': { env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '32768', ...env } },
});
const ownCatalog = {
  '~/.codex/config.toml': 'model = "qwen3:8b"\nmodel_catalog_json = "models.json"\n',
  '~/.codex/models.json': {
    models: [
      { slug: 'qwen', context_window: 1 },
      { slug: 'qwen3', context_window: 40_000 },
    ],
  },
};
const twoProviders = (model: string) => ({
  'opencode.json': {
    model,
    provider: {
      far: { models: { qwen: { limit: { context: 262_144 } } } },
      near: { models: { qwen: { limit: { context: 16_384 } } } },
    },
  },
});
const listed = (id: string, family: string, vendor: string, maxInputTokens: number) => ({
  id,
  family,
  vendor,
  maxInputTokens,
});
const editor = {
  tools: [],
  inputs: {},
  models: [
    listed('auto', 'claude-opus-4.6', 'copilot', 1),
    listed('claude-opus-4-6', 'claude-opus-4-6', 'anthropic', 2),
    listed('claude-opus-4.6', 'claude-opus-4.6', 'copilot', 127_997),
    listed('qwen3:8b', 'qwen3:8b', 'ollama', 28_672),
  ],
};
const ownProvider = { COPILOT_PROVIDER_BASE_URL: 'http://127.0.0.1:1', COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '30000' };

describe('the window that a client uses', () => {
  for (const [name, client, window, isAssumed, { files = {}, env = {}, ...options }] of [
    ['a local model', 'claude-code', 32_768, false, { files: stating({ ANTHROPIC_MODEL: 'qwen3.5-35b' }) }],
    ["another maker's model", 'claude-code', 32_768, false, { files: stating({ ANTHROPIC_MODEL: 'gpt-5.5' }) }],
    ['the same with no figure', 'claude-code', 1_000_000, true, { model: 'gpt-5.5' }],
    ['a gateway model with [1m]', 'claude-code', 1_000_000, true, { files: stating({ ANTHROPIC_MODEL: 'glm[1m]' }) }],
    ['a Claude model', 'claude-code', 400_000, false, { files: stating({}) }],
    ['the same without compaction', 'claude-code', 32_768, false, { files: stating({ DISABLE_COMPACT: '1' }) }],
    ['the default model', 'copilot', 168_000, true, {}],
    ['a chosen model', 'copilot', 272_000, true, { model: 'gpt-5.5' }],
    [
      'the long context',
      'copilot',
      922_000,
      true,
      { model: 'gpt-5.5', files: { '~/.copilot/settings.json': { contextTier: 'long_context' } } },
    ],
    ["the user's own provider", 'copilot', 30_000, false, { env: ownProvider }],
    ['the Copilot provider', 'opencode', 200_000, true, { files: twoProviders('github-copilot/claude-sonnet-4.6') }],
    ['the maker', 'opencode', 1_000_000, false, { files: twoProviders('anthropic/claude-sonnet-4-6') }],
    ['one of two providers', 'opencode', 16_384, false, { files: twoProviders('near/qwen') }],
    ["a catalog of the user's own", 'codex', 38_000, false, { files: ownCatalog }],
    ['Gemma', 'gemini', 256_000, false, { model: 'gemma-4-31b-it' }],
    ['a chosen model', 'cursor', 1_000_000, true, { model: 'claude-opus-4-6' }],
    ['a chosen model', 'vscode-chat', 168_000, true, { model: 'claude-opus-4-6' }],
    ['a model that the editor lists', 'vscode-chat', 127_997, false, { model: 'claude-opus-4-6', editor }],
    ['a local one that it lists', 'vscode-chat', 28_672, false, { model: 'qwen3:8b', editor }],
  ] as [string, string, number, boolean, any][])
    it(`${client}: ${name}`, async () => {
      const scratch = new Scratch(files);
      Object.assign(scratch.env, env);
      const report = await analyse(scratch, { client, ...options });
      assert.deepEqual([report.window, report.windowAssumed], [window, isAssumed]);
    });

  it('gives a price where one is published, and says so where none is', async () => {
    const priceOn = async (model: string) =>
      new Map(conditions((await analyse({}, { client: 'codex', model })).analysis.summary)).get('Price per turn')!;
    assert.match(await priceOn('gpt-5.5'), /^\$/);
    assert.match(await priceOn('home-made'), /no published price/);
  });
});
