import { join } from 'node:path';
import { normaliseModelId } from '../../tokens/models';
import { CODING_ABILITIES, type Client } from '../client';
import { scanEngine } from '../copilot';
import copilotTable from '../copilot/builtIn.json';
import { BuiltIn, type BuiltInTable } from '../shared/builtIn';
import { copilotLimits } from '../shared/copilotLimits';
import { GITHUB_RULES } from '../shared/ruleSyntax';
import type { Scan } from '../shared/scan';
import { addUnknowable } from '../shared/unmeasured';
import table from './builtIn.json';
import { addUnreadSettings, scanHooks, scanMemory, scanPlugins } from './extras';
import { addFolderTree } from './folderTree';
import { installedVersion } from './installed';
import { scanInstructions } from './instructions';
import { scanAgents, scanSkills } from './listings';
import { defaultProfileFolder } from './profile';
import { connection } from './servers';
import { Settings } from './settings';
import { scanTools } from './tools';

/** No default model is documented, so this one only picks the tokenizer and the prompt. */
const ASSUMED_MODEL = 'claude-sonnet-4-5';
/** The last release that is known to start new chats in the local harness. */
const LOCAL_BY_DEFAULT = '1.139';
const ID_LABEL = 'VS Code chat';
const HARNESS_SETTINGS = ['chat.defaultToCopilotHarness', 'chat.editor.preferCopilotHarness'];

export const vscodeChat: Client = {
  id: 'vscode-chat',
  label: 'Copilot in VS Code',
  evidence: 'documentation',
  versions: ['1.151', LOCAL_BY_DEFAULT],
  installedVersion,
  projectMarkers: ['.vscode/mcp.json'],
  alsoReads: [
    'AGENTS.md',
    '.agents/skills',
    ...['copilot-instructions.md', 'instructions', 'skills', 'agents'].map((name) => `.github/${name}`),
  ],
  connection,
  editorMarkers: { extensions: ['github.copilot-chat'] },
  serverList: { file: '.vscode/mcp.json', key: 'servers' },
  serverFiles: (host) => ({
    user: join(defaultProfileFolder(host), 'mcp.json'),
    unread: ['.vscode/.mcp.json', join(host.home, '.vscode', 'mcp.json')],
  }),
  instructionFile: 'AGENTS.md',
  skillsFolder: '.agents/skills',
  ruleSyntax: { ...GITHUB_RULES, picksByDescription: true },
  abilities: CODING_ABILITIES,
  toolNames:
    'create_file list_dir file_search semantic_search run_in_terminal replace_string_in_file manage_todo_list get_errors',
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
    const settings = new Settings(scan);
    const byDefault = scan.context.version !== LOCAL_BY_DEFAULT;
    // The second setting turns a chat that would start in the local harness back to Copilot's.
    if (HARNESS_SETTINGS.some((key) => settings.value(key) ?? byDefault)) scanCopilotHarness(scan, settings);
    else scanLocalHarness(scan, settings);
    scanPlugins(scan, settings);
    if (settings.profile.name) scan.notes.push(`The files of the profile ${settings.profile.name} are counted.`);
    addUnknowable(
      scan,
      'Tools picked in the chat view',
      "VS Code keeps which servers and tools are on outside any file, so all are counted as on. An account may add its organisation's instructions, agents and policies.",
    );
  },
};

function scanLocalHarness(scan: Scan, settings: Settings): void {
  const builtIn = localBuiltIn(scan);
  scanInstructions(scan, settings);
  scanMemory(scan, settings);
  if (settings.isOn('chat.useAgentSkills')) scanSkills(scan, settings);
  scanAgents(scan, settings);
  scanTools(scan, settings, builtIn);
  scanHooks(scan, settings);
  addUnreadSettings(scan, settings);
  addFolderTree(scan);
  builtIn.addItem(ID_LABEL, 'VS Code 1.151');
  scan.notes.push('This is the local harness, whose requests were recorded.');
}

/** This harness runs Copilot CLI's engine, which finds its own files. VS Code hands it further servers and tools. */
function scanCopilotHarness(scan: Scan, editorSettings: Settings): void {
  const builtIn = builtInOf(scan, copilotTable, 'other');
  // The editor's own tools take every request past the number at which the engine defers the others.
  scanEngine(scan, builtIn, { ownTools: localBuiltIn(scan), addServers: () => scanTools(scan, editorSettings) });
  builtIn.addItem(ID_LABEL, `Copilot CLI ${Object.keys(copilotTable)[0] ?? ''}`);
  addUnknowable(
    scan,
    "VS Code's additions to the Copilot harness",
    'its tools and directions, and what its own folders and extensions hold, could not be recorded.',
  );
  scan.notes.push(
    'New chats use the Copilot harness, which is counted like Copilot CLI. The local harness is counted when chat.defaultToCopilotHarness and chat.editor.preferCopilotHarness are off.',
  );
}

/** Each table has one release that counts here, whatever the version of VS Code. */
function builtInOf(scan: Scan, measured: BuiltInTable, otherModel: string): BuiltIn {
  const { model, version = '' } = scan.context;
  const similar = {
    'claude-old': 'claude-sonnet-4-6',
    'claude-new': 'claude-sonnet-5',
    o200k: /^gpt-[5-9]/.test(model.id) ? 'gpt-5.5' : otherModel,
    gemini: otherModel,
  };
  return new BuiltIn(scan, { [version]: Object.values(measured)[0] }, similar[model.tokenizer]);
}

function localBuiltIn(scan: Scan): BuiltIn {
  return builtInOf(scan, table, 'gpt-4.1');
}
