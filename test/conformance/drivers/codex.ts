import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DUMMY_KEY, PROMPT, type Driver, type Launch, type Run, type Variant } from '../driver';
import { CODEX_WORKTREE } from '../fixtures/checkouts';
import { CODEX_FIXTURES } from '../fixtures/codex';
import { CODEX_PLUGIN_FIXTURES } from '../fixtures/codexPlugins';
import { json } from '../fixtures/parts';
import { generateCodex } from '../generators/codex';
import type { Content } from '../request';

function withConfig(config: string): Variant {
  return { workspace: { files: { '.codex/config.toml': config } } };
}

export const codex: Driver = {
  id: 'codex',
  npm: { name: '@openai/codex', version: '0.177.3' },
  launch,
  families: [
    [
      'gpt-6.2-sol',
      'gpt-6.3-astra',
      'gpt-6.2-astra',
      'gpt-6.1-sol',
      'gpt-6.1-terra',
      'gpt-6-astra',
      'gpt-6-sol',
      'gpt-6-luna',
      'gpt-5.6-sol',
      'gpt-5.6-terra',
    ],
    ['gpt-5.6-luna'],
    ['gpt-5.5'],
    ['other'],
  ],
  variants: {
    withDescriptions: withConfig('features.omit_skill_descriptions = false'),
    withoutDescriptions: withConfig('features.omit_skill_descriptions = true'),
    noAgents: { ...withConfig('agents.enabled = false'), perModel: true },
    'role:sample': withConfig('agents.sample.description = "Sample."'),
  },
  lines,
  fixtures: [...CODEX_FIXTURES, ...CODEX_PLUGIN_FIXTURES, CODEX_WORKTREE],
  generate: generateCodex,
};

function launch({ installed, workspace, home, project, cwd, env, url }: Run): Launch {
  const folder = env.CODEX_HOME ?? join(home, '.codex');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'auth.json'), json({ auth_mode: 'apikey', OPENAI_API_KEY: DUMMY_KEY }));
  const trusted = [...new Set([project, cwd])].map((path) => `${JSON.stringify(path)}={trust_level="trusted"}`);
  const settings = [
    // Under this name a provider gets the same request as the built-in one, without first trying a WebSocket.
    `model_providers.mock={name="OpenAI",base_url="${url}/v1",wire_api="responses",requires_openai_auth=true}`,
    'model_provider="mock"',
    `projects={${trusted.join()}}`,
    // An older model would open with an offer to change to its successor.
    `notice.model_migrations={"${workspace.model}"="gpt-6-${workspace.model.endsWith('luna') ? 'luna' : 'sol'}"}`,
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'feedback.enabled=false',
  ];
  const options = ['--model', workspace.model, ...settings.flatMap((setting) => ['-c', setting])];
  return { command: [process.execPath, join(installed, 'bin', 'codex.js'), ...options, PROMPT], env: {} };
}

function lines({ texts }: Content): Record<string, string> {
  const listing = texts.find((text) => text.startsWith('<skills_instructions>'));
  if (!listing) throw new Error('the request has no skill listing where the driver expects one');
  const skills = [...listing.matchAll(/^- ([\w-]+): .*\(file: .*\n/gm)];
  return {
    prompt: texts[0] ?? '',
    listing,
    ...Object.fromEntries(skills.map(([line, name]) => [`skill:${name}`, line] as const)),
  };
}
