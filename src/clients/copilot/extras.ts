import { dirname, join } from 'node:path';
import { asArray, asObject, valueAt } from '../../base/values';
import { locateKey, type DataDocument } from '../../formats/document';
import { startOfFile } from '../../formats/text';
import { asPartOf, unwrapped } from '../shared/bundles';
import { addHookEvents, type HookEvents } from '../shared/hookEvents';
import type { Scan } from '../shared/scan';
import { readQuietly } from '../shared/settings';
import { addUncounted, addUnseen, hasManagedPreferences } from '../shared/unmeasured';
import { managedHooksFolder } from './managed';
import type { Plugin } from './pluginParts';
import type { Settings } from './settings';

/** Each event has two spellings. */
const HOOK_EVENTS: HookEvents = {
  always: ['sessionStart', 'SessionStart', 'userPromptSubmitted', 'UserPromptSubmit', 'userPromptTransformed'],
  conditional: ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'SubagentStart', 'Notification'].flatMap((name) => [
    name.charAt(0).toLowerCase() + name.slice(1),
    name,
  ]),
  namesFile: true,
};

/** Names what may be sent and cannot be counted. */
export function scanExtras(scan: Scan, settings: Settings, plugins: readonly Plugin[]): void {
  const { cwd, gitRoot = cwd, host } = scan.context;
  const inBoth = (name: string): string[] => [join(gitRoot, '.github', name), join(settings.home, name)];
  const isJson = (name: string): boolean => name.endsWith('.json');
  const hooksIn = (folder: string): DataDocument[] => readQuietly(scan.context, scan.files(folder, isJson, 1));
  addHookEvents(scan, HOOK_EVENTS, hooksIn(managedHooksFolder(host)));
  if (settings.sharedValue('disableAllHooks') !== true) {
    const isLocked = settings.locks('hooks') || settings.managed.allowManagedHooksOnly === true;
    const documents = isLocked ? [] : [...inBoth('hooks').flatMap(hooksIn), ...settings.shared.toReversed()];
    addHookEvents(scan, HOOK_EVENTS, documents);
    for (const { id, hooks } of plugins) asPartOf(scan, id, () => addHookEvents(scan, HOOK_EVENTS, hooks));
  }
  addExtensions(scan, inBoth('extensions'));
  for (const { id, extensions } of plugins) asPartOf(scan, id, () => addExtensions(scan, extensions));
  addLanguageTool(scan, [join(gitRoot, '.github', 'lsp.json'), join(settings.home, 'lsp-config.json')], plugins);
  addAccount(scan, settings);
  addUncounted(scan, {
    defaultMode: (settings.userValue('defaultMode') ?? 'interactive') !== 'interactive',
    experimental: settings.userValue('experimental'),
    sandbox: valueAt(settings.managed, ['sandbox', 'enabled']) ?? settings.userValue('sandbox', 'enabled'),
    policyHelper: settings.managed.policyHelper,
    'Managed preferences': hasManagedPreferences(scan, 'com.github.copilot'),
    COPILOT_CLI_ENABLED_FEATURE_FLAGS: scan.variable('COPILOT_CLI_ENABLED_FEATURE_FLAGS'),
    COPILOT_GITHUB_TOKEN: scan.variable('COPILOT_GITHUB_TOKEN'),
  });
}

function addExtensions(scan: Scan, folders: readonly string[]): void {
  const why = 'an extension is code, which can add tools and text when it runs';
  for (const path of folders.flatMap((folder) => scan.files(folder, (name) => /^extension\.[cm]?js$/.test(name), 2)))
    addUnseen(scan, scan.nameOf(dirname(path)), startOfFile(path), why);
}

/** One tool serves all language servers. */
function addLanguageTool(scan: Scan, paths: readonly string[], plugins: readonly Plugin[]): void {
  const first = [
    ...readQuietly(scan.context, paths).map((document) => ({ document, keys: [] })),
    ...plugins.flatMap(({ languageServers }) => languageServers),
  ]
    .map((declaration) => unwrapped(declaration, 'lspServers'))
    .find(({ document, keys }) => Object.keys(asObject(valueAt(document.value, keys))).length > 0);
  const why = `${scan.clientLabel} adds a tool of its own for language servers`;
  if (first) addUnseen(scan, 'Language server tool', locateKey(first.document, first.keys), why);
}

function addAccount(scan: Scan, { state }: Settings): void {
  const key = ['loggedInUsers', 'logged_in_users'].find((name) => asArray(valueAt(state?.value, [name])).length > 0);
  const why = "signing in adds GitHub's MCP server, web tools, and your organisation's instructions and agents";
  if (state && key) addUnseen(scan, 'GitHub account', locateKey(state, [key]), why);
}
