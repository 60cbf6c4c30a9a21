import type { Random } from '../../../src/base/random';
import { described, json, notes } from '../fixtures/parts';
import type { Workspace } from '../workspace';

type Generated = Omit<Workspace, 'name'>;

/** Earlier seeds have stored verdicts, so they must not change. */
const FIRST_SEED = 1000;
const STYLES = ['Concise', 'Proactive', 'Explanatory', 'Learning'];
const CLAUDE_TOOLS = [
  [],
  ['tools: Read, Grep, Glob'],
  ['tools: Read, Edit, Write, Bash, Skill'],
  ['tools: [Agent, Bash, Read, ToolSearch, WebFetch]'],
  ['disallowedTools: Write, WebSearch'],
];
const OPENCODE_TOOLS = [
  [],
  ['permission:', '  edit: deny'],
  ['tools:', '  bash: false'],
  ['permission:', '  question: allow'],
];
const IGNORED = [
  'CLAUDE.local.md',
  'settings.local.json',
  '.claude/skills',
  '.claude/agents',
  '.claude/commands',
  '.mcp.json',
];

/** May add a built-in style and a main agent, and may start the client in a worktree. */
export function withClaudeSpeakers(workspace: Generated, random: Random, seed: number): Generated {
  if (seed < FIRST_SEED) return workspace;
  const files = { ...workspace.files };
  const set = (key: string, value: string): void => {
    const text = files['~/.claude/settings.json'];
    if (typeof text === 'string') files['~/.claude/settings.json'] = text.replace('{', `{"${key}": "${value}",`);
  };
  if (random.chance(0.3)) set('outputStyle', random.pick(STYLES));
  if (random.chance(0.3)) {
    const fields = [...random.pick(CLAUDE_TOOLS), ...(random.chance(0.2) ? ['memory: user'] : [])];
    files[`${random.pick(['~/', ''])}.claude/agents/lead.md`] = described('lead', 'lead', ...fields);
    set('agent', 'lead');
  }
  if (!workspace.git || random.chance(0.5)) return { ...workspace, files };
  const worktree = random.pick(['.claude/worktrees/feat', '../feat']);
  const ignored = IGNORED.filter(() => random.chance(0.5));
  files['.gitignore'] = ignored.join('\n');
  if (ignored.includes('CLAUDE.local.md')) files[`${worktree}/CLAUDE.local.md`] = notes('worktree');
  return { ...workspace, files, worktree };
}

/** May add a main agent, through a config file that no other part writes. */
export function withOpenCodeSpeakers(workspace: Generated, random: Random, seed: number): Generated {
  if (seed < FIRST_SEED || random.chance(0.6)) return workspace;
  const fields = [`mode: ${random.pick(['primary', 'all'])}`, ...random.pick(OPENCODE_TOOLS)];
  const files = {
    ...workspace.files,
    [`${random.pick(['.opencode', '~/.config/opencode'])}/agents/lead.md`]: described('lead', 'lead', ...fields),
    '~/.config/opencode/config.json': json({ default_agent: 'lead' }),
  };
  return { ...workspace, files };
}
