import { join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { readIfPossible } from '../../files/tree';
import { locateKey } from '../../formats/document';
import { tryParseJson } from '../../formats/json';
import { startOfFile } from '../../formats/text';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import { addUncounted, addUnseen, hasManagedPreferences } from '../shared/unmeasured';
import { dataFolder, type Config } from './config';

const EXPERIMENTS = ['', '_LSP_TOOL', '_PLAN_MODE', '_CODE_MODE', '_BACKGROUND_SUBAGENTS'].map(
  (ending) => `OPENCODE_EXPERIMENTAL${ending}`,
);

/** Names what OpenCode takes from elsewhere than its files, and what we do not count. */
export function addUnread(scan: Scan, config: Config): void {
  const { tree, host } = scan.context;
  const signIns =
    config.variable('OPENCODE_AUTH_CONTENT') ?? readIfPossible(tree, join(dataFolder(host), 'auth.json'))?.text;
  const anyHas = (entries: unknown, isWanted: (entry: Record<string, unknown>) => unknown): boolean =>
    Object.values(asObject(entries)).map(asObject).some(isWanted);
  addUncounted(scan, {
    ...Object.fromEntries(EXPERIMENTS.map((name) => [name, config.isSet(name)])),
    'Managed preferences': hasManagedPreferences(scan, 'ai.opencode.managed'),
    'Remote config of your organisation': anyHas(tryParseJson(signIns ?? '{}'), ({ type }) => type === 'wellknown'),
    references: anyHas(config.value('references') ?? config.value('reference'), ({ description }) => description),
  });
  const source = config.sourceOf('skills', 'urls');
  if (source && asArray(config.value('skills', 'urls')).length > 0)
    addUnseen(scan, 'skills.urls', source, 'OpenCode fetches these skills from the web');
}

const PLUGIN = 'a plugin is code, which can add tools and text when it runs';
const TOOL = 'a custom tool is code, so its definition is known only when it runs';

/** Names OpenCode's plugins and custom tools, none of which is run. */
export function addCode(scan: Scan, config: Config): void {
  const addScripts = (kind: string, why: string): void => {
    const paths = inFolders(config.folders, [kind, `${kind}s`]).flatMap((folder) =>
      scan.files(folder, (name) => /\.[jt]s$/.test(name), 1),
    );
    for (const path of uniqueBy(paths, (found) => scan.context.tree.realPath(found)))
      addUnseen(scan, scan.nameOf(path), startOfFile(path), why);
  };
  addScripts('tool', TOOL);
  if (config.isSet('OPENCODE_PURE')) return;
  addScripts('plugin', PLUGIN);
  // The lists of all files add up. An entry is a name, or a name with options.
  const named = config.documents.toReversed().flatMap((document) =>
    asArray(valueAt(document.value, ['plugin'])).flatMap((entry, index) => {
      const written = asString(entry) ?? asString(asArray(entry)[0]);
      return written ? { name: withoutSecrets(written), source: locateKey(document, ['plugin', index]) } : [];
    }),
  );
  for (const { name, source } of uniqueBy(named, (plugin) => plugin.name)) addUnseen(scan, name, source, PLUGIN);
}

/** A package may be given by an address, with a password or a query. */
function withoutSecrets(written: string): string {
  return written.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
}
