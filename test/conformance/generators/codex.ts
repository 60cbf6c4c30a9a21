import type { Random } from '../../../src/base/random';
import { role, serverTable } from '../fixtures/codex';
import type { Workspace } from '../workspace';
import { withBundles, writeCodexPlugins } from './bundles';
import { catalog } from './catalog';
import { Draft } from './draft';
import { writeSkills } from './listed';
import { writeInstructions } from './markdown';
import { cased, saved, spelt, UTF8_ENCODINGS } from './saving';

const MODELS = ['gpt-6.3-astra', 'gpt-6.3-astra', 'gpt-5.5', 'other'];
const SKILL_FIELDS = ['disable-model-invocation: true', 'context: fork', 'argument-hint: [file] [line]'];

export function generateCodex(random: Random, seed: number): Omit<Workspace, 'name'> {
  const draft = new Draft(random);
  const within = (...names: string[]): string[] =>
    draft.chain.flatMap((folder) => names.map((name) => `${folder}/${name}`));
  if (random.chance(0.15)) draft.link('AGENTS.md', 'CLAUDE.md');
  const instructions = [
    ...draft.some([...within('AGENTS.md', 'CLAUDE.md'), '../AGENTS.md', '~/.codex/AGENTS.md'], 0.7),
    ...draft.some([...within('AGENTS.override.md'), '~/.codex/AGENTS.override.md'], 0.2),
  ];
  for (const path of instructions) writeInstructions(draft, cased(random, path), 1);
  const skillFolders = [
    ...within('.agents/skills', '.codex/skills', '.claude/skills'),
    '~/.agents/skills',
    '~/.codex/skills',
  ];
  const skills = writeSkills(draft, draft.some(skillFolders), SKILL_FIELDS);
  for (const folder of draft.some([...within('.codex/agents'), '~/.codex/agents'], 0.35)) {
    const name = random.chance(0.25) ? random.pick(['common', 'explorer']) : draft.unique('role');
    const text = role(
      name,
      draft.unique('role'),
      ...draft.some(['model = "gpt-5.5"', 'sandbox_mode = "read-only"'], 0.2),
    );
    draft.write(cased(random, `${folder}/${spelt(random, name)}.toml`), saved(random, text));
  }
  // The client does not start on a config file in UTF-16.
  for (const path of draft.some([...within('.codex/config.toml'), '~/.codex/config.toml'], 0.7))
    draft.write(path, saved(random, configOf(draft, skills), UTF8_ENCODINGS));
  return withBundles(draft, random.pick(MODELS), seed, writeCodexPlugins);
}

function configOf(draft: Draft, skills: readonly string[]): string {
  const { random } = draft;
  const settings = [
    `project_doc_max_bytes = ${random.below(900)}`,
    'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md",] # Either will do.',
    `developer_instructions = """\nAnswer briefly, ${draft.marker('developer')}.\n"""`,
  ];
  const servers = draft
    .several(0, 1, () => catalog(draft))
    .map(({ name, args, tools }) => {
      const switches = [
        'enabled = false',
        'disabled = true',
        ...['enabled', 'disabled'].map((state) => `${state}_tools = ${JSON.stringify(draft.some(tools))}`),
      ];
      return serverTable(name, args, ...draft.some(switches, 0.15));
    });
  return [
    ...draft.some(settings, 0.3),
    // Only descriptions carry markers, so most workspaces send them.
    ...draft.some(['features.omit_skill_descriptions = false'], 0.7),
    ...servers,
    ...draft.some(skills, 0.1).map((name) => `[[skills.config]]\nname = "${name}"\nenabled = false`),
    '',
  ].join('\n');
}
