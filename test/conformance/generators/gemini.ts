import type { Random } from '../../../src/base/random';
import type { JsonObject } from '../../../src/base/values';
import { json, numbered } from '../fixtures/parts';
import type { Workspace } from '../workspace';
import { withBundles, writeGeminiExtensions } from './bundles';
import { catalog } from './catalog';
import { Draft } from './draft';
import { writeListed, writeSkills } from './listed';
import { writeInstructions } from './markdown';
import { cased, saved, savedJson, spelt } from './saving';

const MODELS = ['gemini-3.1-pro-preview', 'gemini-3.1-pro-preview', 'gemini-3.1-pro-preview', 'gemini-2.5-pro'];
const EXTENSION = '~/.gemini/extensions/shop';
const SKILL_FOLDERS = ['.gemini/skills', '.agents/skills', '.claude/skills'];
const SOURCE_FOLDERS = ['src', 'src/Orders', 'src/build', 'build', 'dist', 'logs', 'node_modules/left', 'Données'];
const PATTERNS = ['*.log', '!file1*', 'build/', '/logs', 'src/**', 'Orders/*.ts', '**/file2*', '# note', 'données'];

export function generateGemini(random: Random, seed: number): Omit<Workspace, 'name'> {
  const draft = new Draft(random);
  const cwd = draft.chain.at(-1) ?? '.';
  const within = (names: readonly string[]): string[] =>
    [...draft.chain, '~'].flatMap((folder) => names.map((name) => `${folder}/${name}`));
  if (random.chance(0.2)) draft.link(`${cwd}/AGENTS.md`, `${cwd}/GEMINI.md`);
  writeInstructions(draft, `${cwd}/GEMINI.md`);
  const instructions = [...within(['GEMINI.md', 'AGENTS.md', '.gemini/GEMINI.md']), '~/.gemini/AGENTS.md'];
  for (const path of draft.some([...instructions, `${cwd}/below/GEMINI.md`, `${EXTENSION}/GEMINI.md`]))
    writeInstructions(draft, cased(random, path), 1);
  const skillFolders = draft.some([...within(SKILL_FOLDERS), `${EXTENSION}/skills`], 0.4);
  const skills = writeSkills(draft, skillFolders, ['disable-model-invocation: true']);
  const agentFolders = draft.some([...within(['.gemini/agents']), `${EXTENSION}/agents`]);
  const agents = writeListed(draft, agentFolders, ['color: red', 'tools: [read_file]', 'max_turns: 5']);
  if (random.chance(0.6))
    draft.write(
      `${EXTENSION}/gemini-extension.json`,
      json({ name: 'shop', version: '1.0.0', ...serversOf(draft).config }),
    );
  draft.write('~/.gemini/settings.json', json(settingsOf(draft, skills, agents)));
  // Gemini CLI does not start on a trailing comma or a byte order mark.
  for (const folder of draft.some(draft.chain, 0.8))
    draft.write(
      `${folder}/.gemini/settings.json`,
      savedJson(random, settingsOf(draft, skills, agents), ['strict', 'comments'], ['plain', 'crlf']),
    );
  writeSources(draft, cwd);
  return withBundles(draft, random.pick(MODELS), seed, writeGeminiExtensions);
}

function serversOf(draft: Draft): { config: JsonObject; names: string[]; tools: string[] } {
  const { random } = draft;
  const servers = draft.several(0, 1, () => catalog(draft));
  const entries = servers.map(({ name, args, tools }): [string, JsonObject] => {
    const filters = [{}, {}, { includeTools: draft.some(tools) }, { excludeTools: draft.some(tools) }];
    return [name, { command: random.pick(['node', '${RUNNER:-node}']), args, ...random.pick(filters) }];
  });
  return {
    config: { mcpServers: Object.fromEntries(entries) },
    names: servers.map(({ name }) => name),
    tools: servers.flatMap(({ name, tools }) => tools.map((tool) => `mcp_${name}_${tool}`)),
  };
}

function settingsOf(draft: Draft, skills: readonly string[], agents: readonly string[]): JsonObject {
  const { random } = draft;
  const { config, names, tools } = serversOf(draft);
  const turnedOff = draft.some([...agents, 'cli_help'], 0.12).map((name) => [name, { enabled: false }] as const);
  return {
    ...config,
    context: {
      ...(random.chance(0.3) && { fileName: random.pick<unknown>(['AGENTS.md', ['GEMINI.md', 'AGENTS.md']]) }),
      ...(random.chance(0.1) && { importFormat: 'flat' }),
      ...(random.chance(0.1) && { includeDirectoryTree: false }),
    },
    mcp: { excluded: draft.some(names, 0.15) },
    tools: { exclude: draft.some([...tools, ...names.map((name) => `mcp_${name}_*`), 'web_fetch'], 0.12) },
    skills: { disabled: draft.some([...skills, 'skill-creator'], 0.12) },
    agents: { overrides: Object.fromEntries(turnedOff) },
  };
}

/** Files for the folder tree, sometimes more than it shows. */
function writeSources(draft: Draft, cwd: string): void {
  const { random } = draft;
  for (const folder of draft.some(SOURCE_FOLDERS))
    for (const name of numbered(random.pick([2, 10, 70]), (index) => spelt(random, `file${index}`)))
      draft.write(`${cwd}/${folder}/${name}${random.pick(['.ts', '.ts', '.log'])}`, '');
  for (const path of draft.some(['.gitignore', `${cwd}/.gitignore`, `${cwd}/src/.gitignore`, `${cwd}/.geminiignore`]))
    draft.write(path, saved(random, `${draft.some(PATTERNS, 0.35).join('\n')}\n`));
}
