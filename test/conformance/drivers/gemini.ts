import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asObject, mergeDeep, type JsonObject } from '../../../src/base/values';
import { tryParseJson } from '../../../src/formats/json';
import { DUMMY_KEY, PROMPT, type Driver, type Launch, type Run, type Variant } from '../driver';
import { GEMINI_WORKTREE } from '../fixtures/checkouts';
import { GEMINI_FIXTURES } from '../fixtures/gemini';
import { GEMINI_EXTENSION_FIXTURES } from '../fixtures/geminiExtensions';
import { json, ONLY_RESOURCES, serving } from '../fixtures/parts';
import { GEMINI_MANAGED } from '../fixtures/managed';
import { GEMINI_RELOCATED } from '../fixtures/relocated';
import { generateGemini } from '../generators/gemini';
import { DEV_CACHE } from '../install';
import type { Content } from '../request';

const TREE = /- \*\*Workspace Directories.*?\n\n\/.*?(?=\n\n)/s;
const QUIET = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

function withSettings(settings: JsonObject, files: Readonly<Record<string, string>> = {}): Variant {
  // In the home folder, since a file of the project would show in the folder tree.
  return { workspace: { files: { '~/.gemini/settings.json': json(settings), ...files } } };
}

export const gemini: Driver = {
  id: 'gemini',
  npm: { name: '@google/gemini-cli', version: '0.72.0' },
  launch,
  families: [['gemini-3.1-pro-preview', 'gemini-3.8-flash'], ['gemini-2.5-pro']],
  variants: {
    git: { workspace: { git: true }, ownText: TREE },
    noSkills: withSettings({ skills: { enabled: false } }),
    noPlanMode: withSettings({ tools: { exclude: ['enter_plan_mode'] } }),
    noAgents: withSettings({ experimental: { enableAgents: false } }),
    planMode: withSettings({ general: { defaultApprovalMode: 'plan' } }),
    noNarration: withSettings({ general: { topicUpdateNarration: false } }),
    tracker: withSettings({ experimental: { taskTracker: true } }),
    ownPrompt: {
      workspace: { files: { '~/prompt.md': 'Be brief.' }, env: { GEMINI_SYSTEM_MD: '~/prompt.md' } },
      ownText: /^Be brief\./m,
    },
    resources: withSettings(
      { mcpServers: { notes: { command: 'node', args: serving('../home/notes.json') } } },
      { '~/notes.json': json(ONLY_RESOURCES) },
    ),
  },
  lines,
  fixtures: [...GEMINI_FIXTURES, ...GEMINI_EXTENSION_FIXTURES, GEMINI_WORKTREE, ...GEMINI_MANAGED, ...GEMINI_RELOCATED],
  generate: generateGemini,
};

function launch({ installed, workspace, url, home, cwd, env }: Run): Launch {
  const folder = join(env.GEMINI_CLI_HOME ?? home, '.gemini');
  addTo(join(folder, 'settings.json'), QUIET);
  addTo(join(folder, 'acknowledgments', 'agents.json'), { [cwd]: agentHashes(join(cwd, '.gemini', 'agents')) });
  return {
    command: ['node', join(installed, 'bundle', 'gemini.js'), '--model', workspace.model, '-i', PROMPT],
    env: {
      GEMINI_API_KEY: DUMMY_KEY,
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      NODE_COMPILE_CACHE: join(DEV_CACHE, 'compiled'),
    },
  };
}

function addTo(path: string, values: JsonObject): void {
  const before = existsSync(path) ? asObject(tryParseJson(readFileSync(path, 'utf8'))) : {};
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, json(mergeDeep(before, values)));
}

/** The answer to the dialog in which the user accepts a project's subagents. */
function agentHashes(folder: string): JsonObject {
  const texts = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.md'))
    .map((name) => readFileSync(join(folder, name), 'utf8'));
  return Object.fromEntries(
    texts.map((text) => [/^name: (\S+)/m.exec(text)?.[1] ?? '', createHash('sha256').update(text).digest('hex')]),
  );
}

function lines({ texts }: Content): Record<string, string> {
  const entries = texts.join('\n').matchAll(/ *<(skill|subagent)>\s*<name>(.*?)<\/name>.*?<\/\1>\n/gs);
  const olderEntries = texts.join('\n').matchAll(/^- (\w+) -> .*?\n(?=- \w+ -> |\n)/gms);
  const tree = TREE.exec(texts.join('\n'))?.[0];
  if (!tree) throw new Error('the request has no folder tree where the driver expects one');
  return Object.fromEntries([
    ['tree', tree] as const,
    ...[...entries].map(([entry, kind, name]) => [`${kind}:${name}`, entry] as const),
    ...[...olderEntries].map(([entry, name]) => [`subagent:${name}`, entry] as const),
  ]);
}
