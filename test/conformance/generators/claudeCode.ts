import type { Random } from '../../../src/base/random';
import type { JsonObject } from '../../../src/base/values';
import { EMPTY_PLUGIN, json, withFrontMatter } from '../fixtures/parts';
import type { Workspace } from '../workspace';
import { catalog } from './catalog';
import { Draft } from './draft';
import { writeListed, writeSkills } from './listed';
import { markdown, sentences, writeInstructions } from './markdown';
import { cased, saved, savedJson, spelt } from './saving';

const MODELS = ['claude-opus-5-6', 'claude-opus-5-6', 'claude-sonnet-4-5'];
const SCOPES = [
  [],
  [],
  ['paths:', '  - "src/**"'],
  ['paths: src/**, test/**'],
  ['paths: **/*.ts'],
  ['paths:', '  - **/*.ts'],
  ['paths: "**"'],
  ['paths: []'],
  ['globs: "src/**/*.ts"', 'alwaysApply: false'],
];
const SKILL_FIELDS = [
  'disable-model-invocation: true',
  'user-invocable: false',
  'paths: src/**',
  'when_to_use: After a <release>',
  'context: fork',
];

/** Names that settings may refer to. */
interface Names {
  readonly skills: readonly string[];
  readonly agents: readonly string[];
  readonly tools: readonly string[];
}

export function generateClaudeCode(random: Random): Omit<Workspace, 'name'> {
  const draft = new Draft(random);
  const folders = (name: string): string[] =>
    draft.some(['~', '..', ...draft.chain]).map((folder) => `${folder}/.claude/${name}`);
  writeInstructionFiles(draft);
  for (const folder of folders('rules'))
    draft.several(1, 3, () => {
      const name = `${random.pick(['', 'deep/'])}${spelt(random, draft.unique('rule'))}.md`;
      writeInstructions(draft, cased(random, `${folder}/${name}`), 1, random.pick(SCOPES));
    });
  const names = {
    skills: [
      ...writeSkills(draft, [...folders('skills'), ...draft.some(['.agents/skills'])], SKILL_FIELDS),
      ...writeListed(draft, folders('commands'), ['disable-model-invocation: true', 'argument-hint: [issue]']),
    ],
    agents: writeListed(draft, folders('agents'), ['tools: Read, Bash', 'disallowedTools: Write', 'model: haiku']),
    tools: random.chance(0.4) ? writeServers(draft) : [],
  };
  const user = { ...settingsOf(draft, names), ...memory(draft), ...plugin(draft), enableAllProjectMcpServers: true };
  draft.write('~/.claude/settings.json', savedJson(random, user, ['strict']));
  for (const folder of draft.chain)
    for (const name of draft.some(['settings.json', 'settings.local.json']))
      draft.write(`${folder}/.claude/${name}`, savedJson(random, settingsOf(draft, names), ['strict']));
  if (random.chance(0.3)) draft.env.ENABLE_TOOL_SEARCH = random.pick(['false', 'false', 'true']);
  return draft.finish(random.pick(MODELS));
}

function writeInstructionFiles(draft: Draft): void {
  const { random } = draft;
  const own = random.chance(0.7) ? ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'] : [];
  const isLinked = random.chance(0.15);
  if (isLinked) draft.link('CLAUDE.md', 'AGENTS.md');
  else if (random.chance(0.15)) draft.write('CLAUDE.md', random.pick(['@AGENTS.md\n', 'AGENTS.md']));
  const paths = ['..', ...draft.chain, 'below'].flatMap((folder) =>
    [...own, 'AGENTS.md', '.claude/AGENTS.md'].map((name) => `${folder}/${name}`),
  );
  for (const path of draft.some(['~/.claude/CLAUDE.md', ...paths], 0.4)) writeInstructions(draft, cased(random, path));
}

function settingsOf(draft: Draft, { skills, agents, tools }: Names): JsonObject {
  const { random } = draft;
  const overrides = draft
    .some(skills, 0.08)
    .map((name) => [name, random.pick(['off', 'name-only', 'user-invocable-only', 'on'])] as const);
  return {
    claudeMdExcludes: draft.some(
      ['**/CLAUDE.local.md', '**/deep/**', '**/docs/*.md', 'CLAUDE.md', '**/AGENTS.md'],
      0.06,
    ),
    skillOverrides: Object.fromEntries(overrides),
    permissions: { deny: draft.some([...agents.map((name) => `Agent(${name})`), ...tools, 'WebFetch'], 0.08) },
    ...(random.chance(0.1) && { skillListingBudgetFraction: random.pick([0.003, 0.02]) }),
    ...(random.chance(0.1) && { skillListingMaxDescChars: 800 }),
    ...(random.chance(0.15) && outputStyle(draft)),
  };
}

function outputStyle(draft: Draft): JsonObject {
  const { random } = draft;
  const name = draft.unique('style');
  const fields = [...draft.some([`name: ${name}`, 'keep-coding-instructions: true']), 'description: A tone'];
  const path = `${random.pick(['~', '.'])}/.claude/output-styles/${name}.md`;
  draft.write(path, saved(random, withFrontMatter(fields, markdown(draft, path, 0))));
  return { outputStyle: random.pick([name, name, name, 'Explanatory', 'missing']) };
}

function memory(draft: Draft): JsonObject {
  const { random } = draft;
  if (random.chance(0.6)) return {};
  const facts = draft.several(0, random.pick([5, 300]), (index) =>
    index % 20 === 0 ? `- ${draft.marker('memory')}` : `- ${sentences(draft, 1)}`,
  );
  const path = '~/memory/MEMORY.md';
  draft.write(path, saved(random, `${markdown(draft, path, 1)}\n${facts.join('\n')}\n`));
  return { autoMemoryDirectory: '~/memory', autoMemoryEnabled: random.chance(0.85) };
}

function plugin(draft: Draft): JsonObject {
  const { random } = draft;
  if (random.chance(0.6)) return {};
  const manifest = { name: 'kit', ...(random.chance(0.5) && { skills: './more' }) };
  const files = { ...EMPTY_PLUGIN, '~/market/kit/.claude-plugin/plugin.json': json(manifest) };
  for (const [path, text] of Object.entries(files)) draft.write(path, text);
  writeSkills(draft, ['~/market/kit/skills', '~/market/kit/more'], SKILL_FIELDS);
  writeListed(draft, ['~/market/kit/agents', '~/market/kit/commands']);
  return { enabledPlugins: { 'kit@market': random.chance(0.85) } };
}

/** Gives names for deny rules. The user's file is always valid, so that there is a server to wait for. */
function writeServers(draft: Draft): string[] {
  const { random } = draft;
  return ['~/.claude.json', ...draft.some(draft.chain, 0.7).map((folder) => `${folder}/.mcp.json`)].flatMap((path) => {
    const { name, args, tools } = catalog(draft);
    const key = random.chance(0.25) ? 'common' : name;
    const config = {
      mcpServers: { [key]: { command: 'node', args, ...(random.chance(0.2) && { alwaysLoad: true }) } },
    };
    draft.write(path, path.startsWith('~') ? json(config) : savedJson(random, config));
    return [`mcp__${key}`, ...tools.map((tool) => `mcp__${key}__${tool.replace('.', '_')}`)];
  });
}
