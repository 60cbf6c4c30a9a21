import { basename, join } from 'node:path';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { locateKey, type DataDocument } from '../../formats/document';
import type { Location } from '../../formats/text';
import { readConfigs } from '../shared/config';
import { addUnknowable } from '../shared/documented';
import { addSentFile, addUnsentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import type { Settings } from './settings';

const HOOK_LOCATIONS = [
  '.github/hooks',
  '.claude/settings.local.json',
  '.claude/settings.json',
  '~/.copilot/hooks',
  '~/.claude/settings.json',
];
/** The events whose hooks can add context, in VS Code's spelling and in Copilot CLI's. */
const EVENTS = [
  ['always', ['SessionStart', 'sessionStart', 'UserPromptSubmit', 'userPromptSubmitted']],
  ['conditional', ['PreToolUse', 'preToolUse', 'PostToolUse', 'postToolUse']],
] as const;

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
  for (const path of scan.files(settings.profile.memories, (name) => !name.startsWith('.'), 1)) {
    const file = scan.read(path);
    if (!file) continue;
    const lines = file.text.split('\n').slice(0, Math.max(0, left - 1));
    left -= lines.length + 1;
    if (lines.length === 0) addUnsentFile(scan, file, 'on-demand', `Past the first ${MEMORY_LINES} lines of memory.`);
    else addSentFile(scan, file, { text: lines.join('\n'), wrapperTokens: scan.count(`## ${basename(path)}\n`) });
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
  for (const document of readQuietly(scan, paths)) {
    if (valueAt(document.value, ['disableAllHooks']) === true) continue;
    for (const [load, names] of EVENTS) {
      for (const name of names.filter((event) => asArray(valueAt(document.value, ['hooks', event])).length > 0)) {
        const reason = 'Not measured: what a hook prints is known only when it runs.';
        scan.add({ kind: 'hook', name, load, tokens: null, reason, source: locateKey(document, ['hooks', name]) });
      }
    }
  }
}

export function scanPlugins(scan: Scan, settings: Settings): void {
  if (!settings.isOn('chat.plugins.enabled')) return;
  const add = (path: string, source?: Location): void => {
    const reason = "Not measured: a plugin's skills, agents, servers and hooks are not read for this agent.";
    scan.add({ kind: 'plugin', name: basename(path), scope: 'user', load: 'always', tokens: null, reason, source });
  };
  for (const folder of settings.folders('chat.pluginLocations', [])) if (scan.context.tree.kind(folder)) add(folder);
  const home = scan.variable('VSCODE_AGENT_PLUGINS') ?? join(scan.context.host.home, '.vscode', 'agent-plugins');
  for (const document of readQuietly(scan, [join(home, 'installed.json')])) {
    for (const [index, entry] of asArray(valueAt(document.value, ['installed'])).entries()) {
      const uri = asString(asObject(entry).pluginUri);
      if (uri) add(uri, locateKey(document, ['installed', index]));
    }
  }
}

/** VS Code passes over such a file when it is broken, and no figure depends on it. */
function readQuietly(scan: Scan, paths: readonly string[]): DataDocument[] {
  return readConfigs(scan.context, paths, 'jsonc', undefined, '');
}
