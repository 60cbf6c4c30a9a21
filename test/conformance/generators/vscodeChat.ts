import type { Random } from '../../../src/base/random';
import type { Workspace } from '../workspace';
import { catalog } from './catalog';
import { Draft } from './draft';
import { writeListed, writeSkills } from './listed';
import { writeInstructions } from './markdown';
import { cased, savedJson, spelt } from './saving';

const MODELS = ['claude-sonnet-4.6', 'claude-sonnet-5', 'gpt-5.5', 'gpt-4.1'];
const PROFILE = '~/.config/Code/User';
const ENTRY_FIELDS = ['disable-model-invocation: true', 'user-invocable: false', 'argument-hint: The order to look at'];
const SCOPES = ['applyTo: "**"', 'applyTo: "**"', 'applyTo: "src/**,docs/*.md"', 'paths:\n  - "src/**"'];
const INSTRUCTIONS = [
  ...['AGENTS.md', 'CLAUDE.md', 'CLAUDE.local.md', 'GEMINI.md', '.claude/CLAUDE.md', 'below/AGENTS.md'],
  ...['.github/copilot-instructions.md', '~/.copilot/copilot-instructions.md', '~/.claude/CLAUDE.md'],
];
const RULE_FOLDERS = ['.github/instructions', '.claude/rules', '~/.copilot/instructions', '~/.claude/rules'];
const SKILL_FOLDERS = ['.github', '.agents', '.claude', '~/.copilot', '~/.agents', '~/.claude'];
const SETTINGS = [
  ['chat.useAgentsMdFile', false],
  ['chat.useClaudeMdFile', false],
  ['chat.useNestedAgentsMdFiles', true],
  ['chat.includeApplyingInstructions', false],
] as const;

/** The editor opens one folder, so everything is at the top of the project. */
export function generateVscodeChat(random: Random): Omit<Workspace, 'name'> {
  const draft = new Draft(random);
  if (random.chance(0.2)) draft.link('CLAUDE.md', 'AGENTS.md');
  for (const path of draft.some(INSTRUCTIONS)) writeInstructions(draft, cased(random, path), 0);
  for (const folder of draft.some(RULE_FOLDERS))
    draft.several(1, 3, () => {
      const path = `${folder}/${spelt(random, draft.unique('rule'))}${random.pick(['.instructions.md', '.instructions.md', '.md'])}`;
      const fields = [
        ...draft.some([random.pick(SCOPES)], 0.8),
        ...draft.some([`description: ${draft.marker('about')}`]),
      ];
      writeInstructions(draft, path, 0, fields);
    });
  const skillFolders = draft.some(SKILL_FOLDERS).map((folder) => `${folder}/skills`);
  writeSkills(draft, skillFolders, ENTRY_FIELDS);
  writeListed(draft, draft.some(['.github/agents', '~/.copilot/agents']), ENTRY_FIELDS, '.agent.md');
  writeListed(draft, draft.some(['.claude/agents', '~/.claude/agents']), ENTRY_FIELDS);
  for (const path of draft.some(['.vscode/mcp.json', '.mcp.json', `${PROFILE}/mcp.json`], 0.4)) {
    const servers = draft
      .several(1, 2, () => catalog(draft, true))
      .map(({ name, args }) => [name, { command: 'node', args }]);
    const key = path === '.mcp.json' ? 'mcpServers' : 'servers';
    draft.write(path, savedJson(random, { [key]: Object.fromEntries(servers) as object }));
  }
  const settings = Object.fromEntries(draft.some(SETTINGS, 0.12));
  if (random.chance(0.7)) draft.write('.vscode/settings.json', savedJson(random, settings));
  return { ...draft.finish(random.pick(MODELS)), git: false, start: undefined };
}
