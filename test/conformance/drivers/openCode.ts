import { join } from 'node:path';
import type { JsonObject } from '../../../src/base/values';
import { DUMMY_KEY, PROMPT, type Driver, type Launch, type Run, type Variant } from '../driver';
import { OPENCODE_FIXTURES } from '../fixtures/openCode';
import { OPENCODE_AGENT_FIXTURES } from '../fixtures/openCodeAgents';
import { json, ONLY_RESOURCES, serving } from '../fixtures/parts';
import { OPENCODE_MANAGED } from '../fixtures/managed';
import { OPENCODE_RELOCATED } from '../fixtures/relocated';
import { generateOpenCode } from '../generators/openCode';
import { withOpenCodeSpeakers } from '../generators/speakers';
import type { Content } from '../request';

function withConfig(config: JsonObject, files: Readonly<Record<string, string>> = {}): Variant {
  return { workspace: { files: { 'opencode.json': json(config), ...files } } };
}

export const openCode: Driver = {
  id: 'opencode',
  npm: { name: `opencode-linux-${process.arch}`, version: '1.19.5' },
  launch,
  delegation: (name) => ({ name: 'task', input: { description: 'Work', prompt: PROMPT, subagent_type: name } }),
  families: [
    ['claude-sonnet-4-6', 'claude-opus-4-6', 'claude-opus-4-5', 'claude-sonnet-4-5', 'claude-haiku-4-5'],
    ['claude-opus-5', 'claude-opus-5-6', 'claude-sonnet-5-6', 'claude-sonnet-5'],
    ['gpt-5.6-terra', 'gpt-6.2-sol', 'gpt-5.3-codex', 'gpt-4.1', 'other'],
    ['gemini-3.1-pro'],
  ],
  variants: {
    denySkill: withConfig({ permission: { skill: 'deny' } }),
    webSearch: { workspace: { env: { OPENCODE_ENABLE_EXA: '1' } } },
    resources: withConfig(
      { mcp: { notes: { type: 'local', command: ['node', ...serving('notes.json')] } } },
      { 'notes.json': json(ONLY_RESOURCES) },
    ),
  },
  lines,
  fixtures: [...OPENCODE_FIXTURES, ...OPENCODE_AGENT_FIXTURES, ...OPENCODE_MANAGED, ...OPENCODE_RELOCATED],
  generate: (random, seed) => withOpenCodeSpeakers(generateOpenCode(random, seed), random, seed),
};

function launch({ installed, workspace: { model }, url }: Run): Launch {
  const id = { claude: 'anthropic', gpt: 'openai', gemini: 'google' }[model.split('-')[0] ?? ''] ?? 'mock';
  const provider = {
    ...(id === 'mock' && { npm: '@ai-sdk/openai-compatible' }),
    options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY },
    // Declaring the model makes it available even if the bundled catalog spells it otherwise.
    models: { [model]: {} },
  };
  const config = { enabled_providers: [id], provider: { [id]: provider }, share: 'disabled', autoupdate: false };
  return {
    command: [join(installed, 'bin', 'opencode'), '--model', `${id}/${model}`, '--prompt', PROMPT],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      npm_config_offline: 'true',
    },
  };
}

function lines({ texts, tools }: Content): Record<string, string> {
  const skills = texts.join('\n').matchAll(/ *<skill>\s*<name>(.*?)<\/name>.*?<\/skill>\n/gs);
  const task = tools.find(({ name }) => name === 'task')?.description ?? '';
  const agents = `${task.slice(task.lastIndexOf(':\n- '))}\n`.matchAll(/^- ([\w-]+): .*\n/gm);
  // The model's prompt, which an agent's own replaces, is all that comes before the line with the model's id.
  const prompt = /^.*?(?=^[^\n]*exact model ID)/ms.exec(texts.join('\n'))?.[0];
  if (!prompt) throw new Error('the request has no prompt where the driver expects one');
  return Object.fromEntries([
    ['prompt', prompt] as const,
    ...[...skills].map(([entry, name]) => [`skill:${name}`, entry] as const),
    ...[...agents].map(([line, name]) => [`agent:${name}`, line] as const),
  ]);
}
