import type { Random } from '../../../src/base/random';
import type { JsonObject } from '../../../src/base/values';
import type { Workspace } from '../workspace';
import { withBundles, writeOpenCodePlugins } from './bundles';
import { catalog } from './catalog';
import { Draft, type FileContent } from './draft';
import { writeListed, writeSkills } from './listed';
import { writeInstructions } from './markdown';
import { cased, savedJson, spelt } from './saving';

const MODELS = ['claude-sonnet-4-6', 'claude-sonnet-4-6', 'gpt-5.6-terra', 'gemini-3.1-pro'];
const USER = '~/.config/opencode';
const SKILL_FOLDERS = ['.opencode/skills', '.opencode/skill', '.claude/skills', '.agents/skills', '.github/skills'];
const SWITCHES = [
  'OPENCODE_DISABLE_CLAUDE_CODE',
  'OPENCODE_DISABLE_CLAUDE_CODE_PROMPT',
  'OPENCODE_DISABLE_CLAUDE_CODE_SKILLS',
  'OPENCODE_DISABLE_EXTERNAL_SKILLS',
];

export function generateOpenCode(random: Random, seed: number): Omit<Workspace, 'name'> {
  const draft = new Draft(random);
  const within = (names: readonly string[]): string[] =>
    draft.chain.flatMap((folder) => names.map((name) => `${folder}/${name}`));
  const instructions = [
    ...within(['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md']),
    ...['../AGENTS.md', 'below/AGENTS.md', `${USER}/AGENTS.md`, '~/.claude/CLAUDE.md'],
  ];
  if (random.chance(0.2)) draft.link('AGENTS.md', 'CLAUDE.md');
  for (const path of draft.some(instructions)) writeInstructions(draft, cased(random, path), 1);
  const skillFolders = [...within(SKILL_FOLDERS), `${USER}/skills`, '~/.claude/skills', '~/.agents/skills', 'more'];
  // The written fixtures cover skills that share a name.
  const skills = writeSkills(draft, draft.some(skillFolders, 0.35), ['disable-model-invocation: true'], false);
  const agentFolders = [...within(['.opencode/agents', '.opencode/agent']), `${USER}/agents`, '.claude/agents'];
  const agents = writeListed(draft, draft.some(agentFolders, 0.35), ['mode: primary', 'hidden: true']);
  const configs = [...within(['opencode.json', 'opencode.jsonc', '.opencode/opencode.json']), `${USER}/opencode.json`];
  for (const path of random.shuffled(configs).slice(0, 2))
    draft.write(path, savedJson(random, configOf(draft, skills, agents)));
  for (const name of draft.some(SWITCHES, 0.06)) draft.env[name] = '1';
  const workspace = withBundles(draft, random.pick(MODELS), seed, writeOpenCodePlugins);
  return { ...workspace, files: Object.fromEntries(Object.entries(workspace.files ?? {}).filter(letsItStart)) };
}

/** The client sends nothing at all while an agent's description is a list or is missing its value. */
function letsItStart([path, content]: [string, FileContent]): boolean {
  return (
    !/opencode\/agents?\//.test(path) || typeof content !== 'string' || !/^description:( \[MARK|\r?$)/m.test(content)
  );
}

function configOf(draft: Draft, skills: readonly string[], agents: readonly string[]): JsonObject {
  const { random } = draft;
  const servers = draft.several(0, 1, () => catalog(draft));
  const tools = servers.flatMap(({ name, tools }) => tools.map((tool) => `${name}_${tool.replace('.', '_')}`));
  const each = (names: readonly string[], value: unknown): JsonObject =>
    Object.fromEntries(draft.some(names, 0.12).map((name) => [name, value]));
  const instructions = draft.several(0, 2, () => {
    const folder = `${random.pick(['.', '~', 'docs'])}/${spelt(random, draft.unique('rules'))}`.replace('./', '');
    writeInstructions(draft, `${folder}/style.md`, 0);
    writeInstructions(draft, `${folder}/deep/tests.md`, 0);
    return `${folder}/${random.pick(['style.md', '*.md', '**/*.md'])}`;
  });
  return {
    instructions,
    ...(random.chance(0.4) && { skills: { paths: ['more'] } }),
    mcp: Object.fromEntries(
      servers.map(({ name, args }) => [
        name,
        { type: 'local', command: ['node', ...args], enabled: random.chance(0.85) },
      ]),
    ),
    agent: each([...agents, 'explore'], { disable: true }),
    tools: each([...tools, ...servers.map(({ name }) => `${name}_*`), 'todowrite'], false),
    permission: { ...each([...tools, 'webfetch'], 'deny'), skill: each(skills, 'deny'), task: each(agents, 'deny') },
  };
}
