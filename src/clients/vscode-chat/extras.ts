import { basename, join } from 'node:path';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { locateKey } from '../../formats/document';
import type { Location } from '../../formats/text';
import { addHookEvents, type HookEvents } from '../shared/hookEvents';
import { addSentFile, addUnsentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { readQuietly } from '../shared/settings';
import { addUnknowable } from '../shared/unmeasured';
import type { Settings } from './settings';

const HOOK_LOCATIONS = [
  '.github/hooks',
  '.claude/settings.local.json',
  '.claude/settings.json',
  '~/.copilot/hooks',
  '~/.claude/settings.json',
];
/** The events whose hooks can add context, in VS Code's spelling and in Copilot CLI's. */
const EVENTS: HookEvents = {
  always: ['SessionStart', 'sessionStart', 'UserPromptSubmit', 'userPromptSubmitted'],
  conditional: ['PreToolUse', 'preToolUse', 'PostToolUse', 'postToolUse'],
};

/** These add text that is not counted, once they are on or have entries. */
const UNREAD_SETTINGS = [
  'chat.useNestedAgentsMdFiles',
  'chat.includeReferencedInstructions',
  'chat.experimental.useSkillAdherencePrompt',
  'github.copilot.chat.codeGeneration.instructions',
  'github.copilot.chat.githubMcpServer.enabled',
  'github.copilot.chat.skillTool.enabled',
];
const MEMORY_LINES = 200;

export function addUnreadSettings(scan: Scan, settings: Settings): void {
  for (const key of UNREAD_SETTINGS)
    if (settings.value(key) === true || asArray(settings.value(key)).length > 0)
      addUnknowable(scan, key, 'what this setting adds is not counted.');
}

/** The agent's notes on the user: the first lines of all files together, each under its name. */
export function scanMemory(scan: Scan, settings: Settings): void {
  let left = MEMORY_LINES;
  for (const file of scan.readFolder(settings.profile.memories, (name) => !name.startsWith('.'), 1)) {
    const lines = file.text.split('\n').slice(0, Math.max(0, left - 1));
    left -= lines.length + 1;
    if (lines.length === 0) addUnsentFile(scan, file, 'on-demand', `Past the first ${MEMORY_LINES} lines of memory.`);
    else addSentFile(scan, file, { text: lines.join('\n'), wrapperTokens: scan.count(`## ${basename(file.path)}\n`) });
  }
}

export function scanHooks(scan: Scan, settings: Settings): void {
  if (!settings.isOn('chat.useHooks')) return;
  const isJson = (name: string): boolean => name.endsWith('.json');
  const paths = settings
    .folders('chat.hookFilesLocations', HOOK_LOCATIONS)
    .flatMap((path) => (isJson(path) ? [path] : scan.files(path, isJson, 1)))
    .filter(
      (path) => settings.value('chat.useClaudeHooks') === true || !/^settings(\.local)?\.json$/.test(basename(path)),
    );
  const enabled = readQuietly(scan.context, paths).filter(({ value }) => valueAt(value, ['disableAllHooks']) !== true);
  addHookEvents(scan, EVENTS, enabled);
}

export function scanPlugins(scan: Scan, settings: Settings): void {
  if (!settings.isOn('chat.plugins.enabled')) return;
  const add = (path: string, source?: Location): void => {
    const reason = "Not measured: a plugin's skills, agents, servers and hooks are not read for this agent.";
    scan.add({ kind: 'plugin', name: basename(path), scope: 'user', load: 'always', tokens: null, reason, source });
  };
  for (const folder of settings.folders('chat.pluginLocations', [])) if (scan.context.tree.kind(folder)) add(folder);
  const home = scan.variable('VSCODE_AGENT_PLUGINS') ?? join(scan.context.host.home, '.vscode', 'agent-plugins');
  for (const document of readQuietly(scan.context, [join(home, 'installed.json')])) {
    for (const [index, entry] of asArray(valueAt(document.value, ['installed'])).entries()) {
      const uri = asString(asObject(entry).pluginUri);
      if (uri) add(uri, locateKey(document, ['installed', index]));
    }
  }
}
