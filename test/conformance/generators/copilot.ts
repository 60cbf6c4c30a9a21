import type { Random } from '../../../src/base/random';
import type { JsonObject } from '../../../src/base/values';
import type { Workspace } from '../workspace';
import { withBundles, writeCopilotPlugins } from './bundles';
import { catalog } from './catalog';
import { Draft } from './draft';
import { writeListed, writeSkills } from './listed';
import { writeInstructions } from './markdown';
import { cased, savedJson, spelt } from './saving';

const MODELS = ['claude-sonnet-4.6', 'claude-sonnet-5', 'gpt-5.5'];
const USER = '~/.copilot';
const ENTRY_FIELDS = ['disable-model-invocation: true', 'user-invocable: false', 'x-team: billing'];
const SCOPES = [
  'applyTo: "**"',
  'applyTo: "src/**,docs/*.md"',
  'applyTo: **/*.ts',
  'paths:\n  - "src/**"',
  'globs: src/**',
];

export function generateCopilot(random: Random, seed: number): Omit<Workspace, 'name'> {
  const draft = new Draft(random);
  const within = (...names: string[]): string[] =>
    draft.chain.flatMap((folder) => names.map((name) => `${folder}/${name}`));
  const instructions = [
    ...within('AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md', '.claude/CLAUDE.md'),
    ...[`${USER}/copilot-instructions.md`, `${USER}/AGENTS.md`, 'below/AGENTS.md'],
  ];
  const isLinked = random.chance(0.2);
  if (isLinked) draft.link('CLAUDE.md', 'AGENTS.md');
  else if (random.chance(0.2)) draft.write('CLAUDE.md', '@AGENTS.md\n');
  for (const path of draft.some(instructions)) writeInstructions(draft, cased(random, path));
  for (const folder of draft.some([...within('.github/instructions', '.claude/rules'), `${USER}/instructions`]))
    draft.several(1, 3, () => {
      const path = `${folder}/${spelt(random, draft.unique('rule'))}${random.pick(['.instructions.md', '.instructions.md', '.md'])}`;
      const fields = [
        ...draft.some([random.pick(SCOPES)], 0.8),
        ...draft.some([`description: ${draft.marker('about')}`]),
      ];
      writeInstructions(draft, cased(random, path), 1, fields);
    });
  const skillFolders = [
    ...within('.github/skills', '.agents/skills', '.claude/skills'),
    `${USER}/skills`,
    '~/.agents/skills',
    '~/.claude/skills',
  ];
  const skills = [
    ...writeSkills(draft, draft.some(skillFolders), ENTRY_FIELDS),
    ...writeListed(draft, draft.some(within('.claude/commands')), ENTRY_FIELDS),
  ];
  const agents = [
    ...writeListed(draft, draft.some([...within('.github/agents'), `${USER}/agents`]), ENTRY_FIELDS, '.agent.md'),
    ...writeListed(draft, draft.some([...within('.claude/agents'), '~/.claude/agents']), ENTRY_FIELDS),
  ];
  const servers = draft
    .some([...within('.mcp.json', '.github/mcp.json'), `${USER}/mcp-config.json`])
    .flatMap((path) => {
      const mcpServers = Object.fromEntries(draft.several(1, 2, () => serverOf(draft)));
      draft.write(path, savedJson(random, { mcpServers }));
      return Object.keys(mcpServers);
    });
  for (const path of draft.some([...within('.github/copilot/settings.json'), `${USER}/settings.json`], 0.6)) {
    const settings = {
      disabledSkills: draft.some(skills, 0.15),
      disabledMcpServers: draft.some(servers, 0.15),
      subagents: { disabledSubagents: draft.some(agents, 0.15) },
      toolSearch: random.chance(0.8),
    };
    const content = savedJson(random, settings);
    // Below the git root, the working folder's "disabledSkills" hold in some starts and not in others.
    if (!draft.git || /^[.~]\//.test(path)) draft.write(path, content);
  }
  if (random.chance(0.3)) draft.env.SKILL_CHAR_BUDGET = String(100 + random.below(2000));
  return withBundles(draft, random.pick(MODELS), seed, writeCopilotPlugins);
}

function serverOf(draft: Draft): [string, JsonObject] {
  const { name, args, tools } = catalog(draft);
  const options = draft.some(
    [
      ['disabled', true],
      ['enabled', false],
      ['deferTools', 'never'],
      ['tools', draft.some(tools)],
    ] as const,
    0.12,
  );
  return [name, { command: 'node', args, ...Object.fromEntries<unknown>(options) }];
}
