import { resolveWritten } from '../../files/paths';
import { GEMINI_WINDOW } from '../../tokens/models';
import { CODING_ABILITIES, type Client, type Configured, type Place } from '../client';
import { BuiltIn } from '../shared/builtIn';
import { versionOnDisk } from '../shared/installed';
import { addSentFile } from '../shared/instructions';
import { isInIgnoreFiles } from '../../files/ignoreFiles';
import type { Scan } from '../shared/scan';
import { addSpareToolLevers } from '../shared/spareTools';
import table from './builtIn.json';
import { readExtensions } from './extensions';
import { addUnmeasured } from './extras';
import { addFolderTree } from './folderTree';
import { scanInstructions } from './instructions';
import { logs } from './logs';
import { readPolicies } from './policies';
import { scanServers } from './servers';
import { Settings, userFolder } from './settings';
import { scanSkills } from './skills';
import { scanSubagents } from './subagents';
import { ToolFilter } from './toolFilter';
import { hasOlderPrompt, inSystemPrompt } from './wrappers';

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
  editorMarkers: { extensions: ['google.gemini-cli-vscode-ide-companion'] },
  modelMaker: 'google',
  serverList: { file: '.gemini/settings.json', key: 'mcpServers' },
  instructionFile: 'GEMINI.md',
  skillsFolder: '.agents/skills',
  terminal: { program: 'gemini', promptFlag: '-i' },
  abilities: CODING_ABILITIES,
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
    const filter = new ToolFilter(settings, extensions, readPolicies(scan, extensions));
    // The tree is an item of its own. The variant for git is measured without it.
    if (gitRoot) builtIn.apply('git');
    else builtIn.removeLine('tree');
    addFolderTree(scan, settings);
    scanInstructions(scan, settings, extensions, scanServers(scan, settings, extensions, filter, builtIn));
    scanSkills(scan, settings, extensions, filter, builtIn);
    scanSubagents(scan, settings, extensions, filter, builtIn);
    addOwnPrompt(scan, settings);
    addUnmeasured(scan, settings, extensions);
    if (filter.removes('enter_plan_mode') || settings.value('general', 'plan', 'enabled') === false)
      builtIn.apply('noPlanMode');
    builtIn.removeTools((name) => filter.removes(name));
    addSpareToolLevers(scan, builtIn, SPARE, (tool) => settings.edit('add-to-list', ['tools', 'exclude'], tool));
    builtIn.addItem();
    const ignoreFiles = [...(gitRoot ? ['.git/info/exclude', '.gitignore'] : []), '.geminiignore'];
    scan.canRead = (path): boolean => !filter.removes('read_file') && !isInIgnoreFiles(tree, cwd, ignoreFiles, path);
  },
};

/** The file replaces the built-in prompt and may pull parts of it back in, which is not modelled. */
function addOwnPrompt(scan: Scan, settings: Settings): void {
  const { cwd, host } = scan.context;
  const written = settings.variable('GEMINI_SYSTEM_MD')?.trim();
  if (!written || /^(0|false)$/i.test(written)) return;
  const file = scan.read(resolveWritten(/^(1|true)$/i.test(written) ? '.gemini/system.md' : written, cwd, host.home));
  if (!file) return;
  addSentFile(scan, file, {
    text: inSystemPrompt(file.text.trim()),
    wrapperTokens: 0,
    reason: 'Named by GEMINI_SYSTEM_MD.',
  });
  scan.notes.push(
    "GEMINI_SYSTEM_MD replaces Gemini CLI's own prompt, which is still counted, so the total is too high.",
  );
}
