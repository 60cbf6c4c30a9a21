import { join } from 'node:path';
import { DUMMY_KEY, PROMPT, type Driver, type Launch, type Run } from '../driver';
import { COPILOT_WORKTREE } from '../fixtures/checkouts';
import { COPILOT_FIXTURES } from '../fixtures/copilot';
import { COPILOT_PLUGIN_FIXTURES } from '../fixtures/copilot/plugins';
import { manyTools, server } from '../fixtures/copilot/parts';
import { json, withFrontMatter } from '../fixtures/parts';
import { COPILOT_MANAGED } from '../fixtures/managed';
import { COPILOT_RELOCATED } from '../fixtures/relocated';
import { generateCopilot } from '../generators/copilot';
import type { Content } from '../request';

/** The id is part of the request, and a random one costs a different number of tokens each time. */
const SESSION = '3f2b8c1e-7a4d-4e96-b05c-9d1e6f2a8b47';

export const copilot: Driver = {
  id: 'copilot',
  npm: { name: `@github/copilot-linux-${process.arch}`, version: '1.0.102' },
  launch,
  families: [
    ['claude-sonnet-4.6', 'claude-haiku-4.5'],
    ['claude-sonnet-5', 'claude-opus-5'],
    ['gpt-5.5', 'gpt-5-mini', 'other'],
  ],
  variants: {
    deferred: {
      workspace: {
        files: { 'sample.json': manyTools(20), '.mcp.json': json({ mcpServers: { sample: server('sample.json') } }) },
      },
      ownText: /^sample MCP server.*\n(- .*\n)+/m,
    },
    git: { workspace: { git: true }, ownText: /(?<=repository root: ).*/ },
    ruleTable: {
      workspace: { files: { '.claude/rules/a.md': withFrontMatter(['paths: a/**'], 'Be brief.') } },
      ownText: /^\| a\/.*\n/m,
    },
    folderTable: {
      workspace: { files: { 'a/AGENTS.md': 'Be brief.' }, env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: '%PROJECT%/a' } },
      ownText: /^\| a\/.*\n/m,
    },
  },
  lines,
  fixtures: [
    ...COPILOT_FIXTURES,
    ...COPILOT_PLUGIN_FIXTURES,
    COPILOT_WORKTREE,
    ...COPILOT_MANAGED,
    ...COPILOT_RELOCATED,
  ],
  generate: generateCopilot,
};

function launch({ installed, workspace: { model }, url }: Run): Launch {
  const provider: Record<string, string> = model.startsWith('claude')
    ? { COPILOT_PROVIDER_TYPE: 'anthropic', COPILOT_PROVIDER_BASE_URL: url }
    : {
        COPILOT_PROVIDER_WIRE_API: model.startsWith('gpt') ? 'responses' : 'completions',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      };
  return {
    command: [join(installed, 'copilot'), '--session-id', SESSION, '-i', PROMPT],
    env: {
      ...provider,
      COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
      COPILOT_MODEL: model,
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      // Answers the prompt for folder trust.
      COPILOT_ALLOW_ALL: 'true',
      // The binary unpacks itself on its first start, which is otherwise every start with a scratch home.
      COPILOT_PKG_CACHE_HOME: join(installed, 'unpacked'),
    },
  };
}

function lines({ texts }: Content): Record<string, string> {
  const skills = texts.join('\n').matchAll(/<skill>\s*<name>(.*?)<\/name>.*?<\/skill>\n/gs);
  const cwd = /(?<=working directory: ).*/.exec(texts.join('\n'))?.[0];
  if (!cwd) throw new Error('the request has no working folder where the driver expects one');
  return { cwd, ...Object.fromEntries([...skills].map(([entry, name]) => [`skill:${name}`, entry])) };
}
