import { basename, join, relative } from 'node:path';
import { asString } from '../../base/values';
import { withBom } from '../../files/tree';
import { locateKey, type DataDocument } from '../../formats/document';
import { startOfFile } from '../../formats/text';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { asPartOf } from '../shared/bundles';
import { addHookEvents, type HookEvents } from '../shared/hookEvents';
import { addSentFile, trimmed } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { addUnseen } from '../shared/unmeasured';
import type { Config } from './config';
import type { Plugin } from './plugins';

const MANAGED = 'additional_developer_instructions';
const MANAGED_TAGS: Size = [20, 17, 14];
const HOOK_EVENTS: HookEvents = {
  always: ['SessionStart', 'UserPromptSubmit'],
  conditional: ['PreToolUse', 'PostToolUse', 'SubagentStart'],
};

/** The text that `config.toml` adds to Codex's prompt, or puts in its place. */
export function scanConfiguredText(scan: Scan, config: Config, builtIn: BuiltIn): void {
  const add = (name: string, value: unknown, source = config.sourceOf(name), wrapperTokens = 0): void => {
    const text = asString(value);
    if (text) scan.addText('instruction', name, text, { wrapperTokens, source });
  };
  add('developer_instructions', config.value('developer_instructions'));
  if (config.requirements)
    add(MANAGED, config.required(MANAGED), locateKey(config.requirements, [MANAGED]), scan.size(MANAGED_TAGS));
  const [path, source] = [config.path('model_instructions_file'), config.sourceOf('model_instructions_file')];
  if (!path || !source) {
    add('instructions', config.value('instructions'));
    if (config.value('instructions')) builtIn.removeLine('prompt');
    else if (config.value('personality') === 'none') builtIn.apply('noPersonality');
    return;
  }
  const file = scan.read(path);
  if (!file?.text.trim())
    return scan.reportBroken(source, `names ${scan.nameOf(path)}, which is missing or empty, so Codex will not start`);
  builtIn.removeLine('prompt');
  addSentFile(scan, file, { text: trimmed(withBom(file)), reason: "It replaces Codex's own prompt." });
}

/** What may add text that no file of the workspace shows. */
export function addUnmeasured(scan: Scan, config: Config, plugins: readonly Plugin[]): void {
  if (config.value('features', 'hooks') !== false) {
    addHookEvents(scan, HOOK_EVENTS, hookDocuments(scan, config));
    for (const { id, hooks } of config.required('allow_managed_hooks_only') ? [] : plugins)
      asPartOf(scan, id, () => addHookEvents(scan, HOOK_EVENTS, hooks));
  }
  addApps(scan, config);
  const source = config.sourceOf('features', 'memories');
  if (config.value('features', 'memories') === true)
    scan.addUnmeasured('Memories', 'Codex writes them from past conversations', source, 'memory');
}

/** In a linked worktree, each `.codex` folder has the hooks of its counterpart in the main checkout. */
function hookDocuments(scan: Scan, config: Config): DataDocument[] {
  const { tree, root } = scan.context;
  const ofProject = (config.isUntrusted ? [] : config.dotFolders)
    .filter((folder) => tree.kind(folder))
    .map((folder) => (config.mainCheckout ? join(config.mainCheckout, relative(root, folder)) : folder));
  const folders = [config.system, ...(config.required('allow_managed_hooks_only') ? [] : [config.home, ...ofProject])];
  const documents = folders.flatMap((folder) => [
    scan.readJson(join(folder, 'hooks.json'), 'json', 'so its hooks do not run'),
    config.read(join(folder, 'config.toml')),
  ]);
  const others = config.documents.filter(({ file }) => basename(file.path) !== 'config.toml');
  return [...documents, ...others, config.requirements].flatMap((document) => document ?? []);
}

/** Codex's cache of their tools shows that an account has apps, so the file with the sign-in need not be opened. */
function addApps(scan: Scan, config: Config): void {
  if (config.value('features', 'apps') === false) return;
  const cache = join(config.home, 'cache', 'codex_apps_tools');
  const source = scan.context.tree.kind(cache) ? startOfFile(cache) : config.sourceOf('apps');
  if (source) addUnseen(scan, 'ChatGPT apps', source, 'their tools come from your ChatGPT account');
}
