import { basename, join } from 'node:path';
import { plural } from '../../base/wording';
import { normaliseModelId } from '../../tokens/models';
import { CODING_ABILITIES, type Client } from '../client';
import { addPreamble, densityOf, OWN_PROMPT } from '../shared/builtIn';
import { copilotLimits } from '../shared/copilotLimits';
import { addDescribed, addUnknowable, type Described } from '../shared/documented';
import { findSkills, isMarkdown, problemSource } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { scanHooks, scanPlugins } from './extras';
import { scanInstructions } from './instructions';
import { defaultProfileFolder } from './profile';
import { Settings } from './settings';
import { scanTools } from './tools';

/** No default model is documented, so this one only picks the tokenizer and the prompt. */
const ASSUMED_MODEL = 'claude-sonnet-4-5';
/** In o200k tokens, from the test snapshots and the manifest of Copilot Chat 0.42. */
const PROMPT_SIZES = [
  [/^claude-(opus|fable)/, 3760],
  [/^claude/, 3044],
  [/^gpt-[5-9]/, 4853],
  [/^/, 2477],
] as const;
const DECLARED_TOOLS = 7835;
const SKILL_BUDGET = 15_000;
const SKILL_FOLDERS = [
  '.github/skills',
  '.agents/skills',
  '.claude/skills',
  '~/.copilot/skills',
  '~/.agents/skills',
  '~/.claude/skills',
];

export const vscodeChat: Client = {
  id: 'vscode-chat',
  label: 'Copilot in VS Code',
  evidence: 'documentation',
  versions: ['0.42'],
  projectMarkers: ['.vscode/mcp.json'],
  alsoReads: [
    'AGENTS.md',
    '.agents/skills',
    ...['copilot-instructions.md', 'instructions', 'skills', 'agents'].map((name) => `.github/${name}`),
  ],
  editorMarkers: { extensions: ['github.copilot-chat'] },
  serverList: { file: '.vscode/mcp.json', key: 'servers' },
  serverFiles: (host) => ({
    user: join(defaultProfileFolder(host), 'mcp.json'),
    unread: ['.vscode/.mcp.json', join(host.home, '.vscode', 'mcp.json')],
  }),
  instructionFile: 'AGENTS.md',
  skillsFolder: '.agents/skills',
  abilities: CODING_ABILITIES,
  homeMarkers: () => [],
  model: () => ({ value: ASSUMED_MODEL, assumed: true }),
  usesEditorModels: true,
  window(model, _place, editor) {
    const listed = (editor?.models ?? []).filter(({ id, family }) =>
      [id, family].map(normaliseModelId).includes(model.id),
    );
    const own = listed.filter(({ vendor }) => vendor === 'copilot');
    // The router, `auto`, borrows the family of another model.
    const found = [...own, ...listed].find(({ id }) => id !== 'auto' || model.id === id);
    return found ? { value: found.maxInputTokens } : { value: copilotLimits(model).prompt, assumed: true };
  },
  scan(scan: Scan): void {
    const { model } = scan.context;
    const settings = new Settings(scan);
    scanInstructions(scan, settings);
    if (settings.isOn('chat.useAgentSkills')) scanSkills(scan, settings);
    scanAgents(scan, settings);
    scanTools(scan, settings);
    scanHooks(scan, settings);
    scanPlugins(scan, settings);
    if (settings.profile.name) scan.notes.push(`The files of the profile ${settings.profile.name} are counted.`);
    const prompt = PROMPT_SIZES.find(([pattern]) => pattern.test(model.id))?.[1] ?? 0;
    const reason = `${OWN_PROMPT} This is a rough figure from Copilot Chat's source, and some of those tools may be off or loaded later.`;
    scan.add({
      kind: 'built-in',
      name: "Copilot's prompt and tools",
      idName: 'VS Code chat prompt and tools',
      load: 'always',
      reason,
      tokens: Math.round((prompt + DECLARED_TOOLS) * densityOf(model)),
    });
    addUnknowable(
      scan,
      'Tools picked in the chat view',
      'VS Code keeps which servers and tools are on outside any file, so all are counted as on.',
    );
    addPreamble(scan);
  },
};

function scanSkills(scan: Scan, settings: Settings): void {
  let left = SKILL_BUDGET;
  const bare: Described[] = [];
  addDescribed(scan, findSkills(scan, settings.folders('chat.agentSkillsLocations', SKILL_FOLDERS), 1), {
    entryOf(skill) {
      const text = `<skill>\n<name>${skill.name}</name>\n<description>${skill.description}</description>\n<file>${scan.context.sentPath(skill.file.path)}</file>\n</skill>\n`;
      left -= text.length;
      if (left >= 0) return { text };
      bare.push(skill);
      return { text: `${skill.name}, `, reason: 'Listed by name only: the listing is over its budget.' };
    },
  });
  const message = `The skill listing is over VS Code's budget of 15,000 characters, so ${plural(bare.length, 'skill')} will be sent without a description.`;
  if (bare[0])
    scan.report({
      rule: 'listing-budget',
      message,
      subjects: bare.map(({ name }) => name),
      source: problemSource(bare[0].file),
    });
}

function scanAgents(scan: Scan, settings: Settings): void {
  const folders = settings.folders('chat.agentFilesLocations', [
    '.github/agents',
    '.claude/agents',
    '~/.copilot/agents',
  ]);
  const paths = [
    ...folders.flatMap((folder) => scan.files(folder, isMarkdown, 1)),
    ...scan.files(settings.profile.prompts, (name) => name.endsWith('.agent.md'), 1),
  ];
  const agents = paths
    .flatMap((path) => scan.read(path) ?? [])
    .map((file) => ({ kind: 'subagent', name: basename(file.path).replace(/(\.agent)?\.md$/, ''), file }) as const);
  addDescribed(scan, agents, {
    entryOf: ({ name, description }) => ({
      text: `<agent>\n<name>${name}</name>\n<description>${description}</description>\n</agent>\n`,
    }),
  });
}
