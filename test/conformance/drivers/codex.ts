import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogOf } from '../codexCatalog';
import { DUMMY_KEY, PROMPT, type Driver, type Launch, type Run } from '../driver';
import { CODEX_WORKTREE } from '../fixtures/checkouts';
import { CODEX_FIXTURES } from '../fixtures/codex';
import { CODEX_PLUGIN_FIXTURES } from '../fixtures/codexPlugins';
import { json } from '../fixtures/parts';
import { generateCodex } from '../generators/codex';
import type { Content } from '../request';

export const codex: Driver = {
  id: 'codex',
  npm: { name: '@openai/codex', version: '0.177.3' },
  launch,
  // `writeCodexRelease` takes the models from the release's own catalog.
  families: [],
  variants: {},
  lines,
  fixtures: [...CODEX_FIXTURES, ...CODEX_PLUGIN_FIXTURES, CODEX_WORKTREE],
  generate: generateCodex,
};

function launch({ installed, workspace, home, project, cwd, env, url }: Run): Launch {
  const folder = env.CODEX_HOME ?? join(home, '.codex');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'auth.json'), json({ auth_mode: 'apikey', OPENAI_API_KEY: DUMMY_KEY }));
  const trusted = [...new Set([project, cwd])].map((path) => `${JSON.stringify(path)}={trust_level="trusted"}`);
  const upgrades = catalogOf(installed).flatMap(({ slug, upgrade }) => (upgrade ? `"${slug}"="${upgrade.model}"` : []));
  const settings = [
    // Under this name a provider gets the same request as the built-in one, without first trying a WebSocket.
    `model_providers.mock={name="OpenAI",base_url="${url}/v1",wire_api="responses",requires_openai_auth=true}`,
    'model_provider="mock"',
    `projects={${trusted.join()}}`,
    // An older model would open with an offer to change to its successor.
    `notice.model_migrations={${upgrades.join()}}`,
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'feedback.enabled=false',
  ];
  const choice = workspace.profile ? ['--profile', workspace.profile] : ['--model', workspace.model];
  const options = [...choice, ...settings.flatMap((setting) => ['-c', setting])];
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
