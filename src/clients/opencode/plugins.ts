import { join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asArray, asString, valueAt } from '../../base/values';
import { locateKey } from '../../formats/document';
import { startOfFile } from '../../formats/text';
import { addUnseen } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import type { Config } from './config';

const PLUGIN = 'a plugin is code, which can add tools and text when it runs';
const TOOL = 'a custom tool is code, so its definition is known only when it runs';

/** Names OpenCode's plugins and custom tools, none of which is run. */
export function addCode(scan: Scan, config: Config): void {
  const addScripts = (kind: string, why: string): void => {
    const paths = config.folders
      .flatMap((folder) => [join(folder, kind), join(folder, `${kind}s`)])
      .flatMap((folder) => scan.files(folder, (name) => /\.[jt]s$/.test(name), 1));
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
