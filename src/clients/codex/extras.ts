import { join } from 'node:path';
import { asArray, asObject, asString, valueAt, type KeyPath } from '../../base/values';
import { withBom } from '../../files/tree';
import { locateKey } from '../../formats/document';
import type { Location } from '../../formats/text';
import type { ItemKind } from '../../report/item';
import type { BuiltIn } from '../shared/builtIn';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import type { Config } from './config';

const HOOKS_THAT_ADD_TEXT = ['SessionStart', 'UserPromptSubmit'];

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
export function addUnmeasured(scan: Scan, config: Config): void {
  const add = (kind: ItemKind, name: string, source: Location | undefined, why: string): void =>
    void scan.add({ kind, name, load: 'always', tokens: null, source, reason: `Not measured: ${why}.` });
  if (config.value('features', 'hooks') !== false) {
    const hookFiles = [config.home, ...(config.isUntrusted ? [] : config.dotFolders)].flatMap(
      (folder) => scan.readJson(join(folder, 'hooks.json'), 'json', 'so its hooks do not run') ?? [],
    );
    for (const document of [...hookFiles, ...config.documents])
      for (const event of HOOKS_THAT_ADD_TEXT)
        if (asArray(valueAt(document.value, ['hooks', event])).length > 0)
          add('hook', event, locateKey(document, ['hooks', event]), 'only running it shows what it adds');
  }
  for (const [name, plugin] of Object.entries(asObject(config.value('plugins'))))
    if (asObject(plugin).enabled !== false)
      add('plugin', name, sourceOf(config, 'plugins', name), "a Codex plugin's skills and servers are not read");
  if (config.value('features', 'memories') === true)
    add('memory', 'Memories', sourceOf(config, 'features', 'memories'), 'Codex writes them from past conversations');
}
