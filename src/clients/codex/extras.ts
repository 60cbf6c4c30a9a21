import { join, relative } from 'node:path';
import { asString, type KeyPath } from '../../base/values';
import { withBom } from '../../files/tree';
import { locateKey, type DataDocument } from '../../formats/document';
import { startOfFile, type Location } from '../../formats/text';
import type { BuiltIn } from '../shared/builtIn';
import { addUnseen, asPartOf } from '../shared/bundles';
import { addHookEvents, hooksKeyOf, type HookEvents } from '../shared/hookEvents';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import type { Config } from './config';
import type { Plugin } from './plugins';

const HOOK_EVENTS: HookEvents = {
  always: ['SessionStart', 'UserPromptSubmit'],
  conditional: ['PreToolUse', 'PostToolUse', 'SubagentStart'],
};

function sourceOf(config: Config, ...keys: KeyPath): Location | undefined {
  const document = config.documentOf(...keys);
  return document && locateKey(document, keys);
}

/** The text that `config.toml` adds to Codex's prompt, or puts in its place. */
export function scanConfiguredText(scan: Scan, config: Config, builtIn: BuiltIn): void {
  const name = 'developer_instructions';
  const text = asString(config.value(name));
  if (text) {
    const source = sourceOf(config, name);
    scan.add({ kind: 'instruction', name, load: 'always', tokens: scan.count(text), text, source });
  }
  const [path, source] = [config.path('model_instructions_file'), sourceOf(config, 'model_instructions_file')];
  if (!path || !source) return;
  const file = scan.read(path);
  if (!file?.text.trim())
    return scan.reportBroken(source, `names ${scan.nameOf(path)}, which is missing or empty, so Codex will not start`);
  builtIn.removeLine('prompt');
  addSentFile(scan, file, {
    text: trimmed(withBom(file)),
    wrapperTokens: 0,
    reason: "It replaces Codex's own prompt.",
  });
}

/** Codex does not take a byte order mark for white space, as JavaScript does. */
export function trimmed(text: string): string {
  return text.startsWith('\ufeff') ? `\ufeff${text.slice(1).trimEnd()}` : text.trim();
}

/** What may add text that no file of the workspace shows. */
export function addUnmeasured(scan: Scan, config: Config, plugins: readonly Plugin[]): void {
  if (config.value('features', 'hooks') !== false) {
    addHookEvents(scan, HOOK_EVENTS, hookDocuments(scan, config).map(hooksKeyOf));
    for (const { id, hooks } of plugins) asPartOf(scan, id, () => addHookEvents(scan, HOOK_EVENTS, hooks));
  }
  addApps(scan, config);
  if (config.value('features', 'memories') !== true) return;
  const reason = 'Not measured: Codex writes them from past conversations.';
  const source = sourceOf(config, 'features', 'memories');
  scan.add({ kind: 'memory', name: 'Memories', load: 'always', tokens: null, source, reason });
}

/** In a linked worktree, each `.codex` folder has the hooks of its counterpart in the main checkout. */
function hookDocuments(scan: Scan, config: Config): DataDocument[] {
  const { tree, root } = scan.context;
  const ofProject = (config.isUntrusted ? [] : config.dotFolders)
    .filter((folder) => tree.kind(folder))
    .map((folder) => (config.mainCheckout ? join(config.mainCheckout, relative(root, folder)) : folder));
  return [config.home, ...ofProject].flatMap((folder) =>
    [
      scan.readJson(join(folder, 'hooks.json'), 'json', 'so its hooks do not run'),
      config.read(join(folder, 'config.toml')),
    ].flatMap((document) => document ?? []),
  );
}

/** Codex's cache of their tools shows that an account has apps, so the file with the sign-in need not be opened. */
function addApps(scan: Scan, config: Config): void {
  if (config.value('features', 'apps') === false) return;
  const cache = join(config.home, 'cache', 'codex_apps_tools');
  const source = scan.context.tree.kind(cache) ? startOfFile(cache) : sourceOf(config, 'apps');
  if (source) addUnseen(scan, 'ChatGPT apps', source, 'their tools come from your ChatGPT account');
}
