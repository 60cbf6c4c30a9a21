import { join } from 'node:path';
import { isInIgnoreFiles } from '../../files/ignoreFiles';
import { GEMINI_WINDOW } from '../../tokens/models';
import { CODING_ABILITIES, type Client, type Configured, type Place } from '../client';
import { BuiltIn } from '../shared/builtIn';
import { versionOnDisk } from '../shared/installed';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import { addSpareToolLevers } from '../shared/spareTools';
import table from './builtIn.json';
import { readExtensions } from './extensions';
import { addUnmeasured } from './extras';
import { addFolderTree } from './folderTree';
import { scanInstructions } from './instructions';
import { logs } from './logs';
import { scanPrompt } from './prompt';
import { connection, scanServers } from './servers';
import { Settings, userFolder } from './settings';
import { scanSkills } from './skills';
import { scanSubagents } from './subagents';
import { ToolFilter } from './toolFilter';
import { hasOlderPrompt } from './wrappers';

const DEFAULT_MODEL = 'gemini-3.1-pro';
const OLDER_MODEL = 'gemini-2.5-pro';
/** Automatic routing is counted on the larger of its models. */
const ALIASES = new Map([
  ['auto', DEFAULT_MODEL],
  ['auto-gemini-3', DEFAULT_MODEL],
  ['auto-gemini-2.5', OLDER_MODEL],
  ['pro', DEFAULT_MODEL],
  ['flash', 'gemini-3.8-flash'],
  ['flash-lite', 'gemini-3.5-flash-lite'],
]);
const SPARE = {
  questions: ['ask_user'],
  todos: ['write_todos'],
  planning: ['enter_plan_mode'],
  web: ['web_fetch', 'google_web_search'],
  subagents: ['invoke_agent'],
};

export const gemini: Client = {
  id: 'gemini',
  label: 'Gemini CLI',
  evidence: 'observed',
  versions: Object.keys(table),
  installedVersion: (place) => versionOnDisk(place, { program: 'gemini', npm: '@google/gemini-cli' }),
  // The folder `.gemini` alone may belong to Gemini Code Assist.
  projectMarkers: [
    'GEMINI.md',
    '.geminiignore',
    ...['settings.json', 'skills', 'agents', 'commands'].map((name) => `.gemini/${name}`),
  ],
  alsoReads: ['.agents/skills'],
  ownFiles: /\/GEMINI(\.\w+)?\.md$|\/\.gemini\/((rules|agents?|commands)\/.*\.(md|toml)|settings\.json)$/,
  homeVariables: ['GEMINI_CLI_HOME'],
  connection,
  editorMarkers: { extensions: ['google.gemini-cli-vscode-ide-companion'] },
  modelMaker: 'google',
  serverList: { file: '.gemini/settings.json', key: 'mcpServers' },
  serverFiles: (host) => ({
    user: join(userFolder(host), 'settings.json'),
    unread: inFolders(['.gemini', userFolder(host)], ['mcp.json', '.mcp.json', 'config.json']),
  }),
  instructionFile: 'GEMINI.md',
  skillsFolder: '.agents/skills',
  hasImports: true,
  terminal: { program: 'gemini', promptFlag: '-i' },
  abilities: CODING_ABILITIES,
  toolNames:
    'web_fetch read_file read_many_files write_file list_directory search_file_content grep_search google_web_search run_shell_command save_memory write_todos ask_user activate_skill',
  homeMarkers: (host) => [userFolder(host)],
  model(place: Place): Configured<string> {
    const settings = new Settings(place);
    const fromVariable = settings.variable('GEMINI_MODEL');
    const written = fromVariable ?? (settings.texts('model', 'name')[0]?.trim() || 'auto');
    return {
      value: ALIASES.get(written) ?? written,
      variable: fromVariable && 'GEMINI_MODEL',
      isDefault: written.startsWith('auto'),
    };
  },
  // Gemini CLI takes every other model for one with Gemini's window.
  window: ({ id, known }) =>
    id.startsWith('gemma-4')
      ? { value: 256_000 }
      : { value: GEMINI_WINDOW, assumed: !known || !id.startsWith('gemini') },
  logs,
  scan(scan: Scan): void {
    const { model, gitRoot, tree, cwd } = scan.context;
    const settings = new Settings(scan.context, scan);
    const builtIn = new BuiltIn(scan, table, hasOlderPrompt(model) ? OLDER_MODEL : DEFAULT_MODEL);
    const extensions = readExtensions(scan);
    const filter = new ToolFilter(scan, settings, extensions);
    const prompt = scanPrompt(scan, settings, filter, builtIn);
    addFolderTree(scan, settings);
    scanInstructions(scan, settings, extensions, scanServers(scan, settings, extensions, filter, builtIn));
    scanSkills(scan, settings, extensions, filter, builtIn, prompt.listsSkills);
    scanSubagents(scan, settings, extensions, builtIn, prompt.listsSubagents);
    addUnmeasured(scan, settings, extensions);
    builtIn.removeTools((name) => filter.removes(name));
    addSpareToolLevers(scan, builtIn, SPARE, (tool) => settings.edit('add-to-list', ['tools', 'exclude'], tool));
    builtIn.addItem();
    const ignoreFiles = [...(gitRoot ? ['.git/info/exclude', '.gitignore'] : []), '.geminiignore'];
    scan.canRead = (path): boolean => !filter.removes('read_file') && !isInIgnoreFiles(tree, cwd, ignoreFiles, path);
  },
};
