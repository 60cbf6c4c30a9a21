import { join, resolve, sep } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asString, asStrings, valueAt } from '../../base/values';
import type { Environment } from '../../files/environment';
import { isInside, toSlashes } from '../../files/paths';
import type { DataDocument } from '../../formats/document';
import { locate } from '../../formats/text';
import type { Scan } from '../shared/scan';
import { matchesWildcard } from '../shared/servers';
import { readState, userFolder } from './settings';

export interface Extension {
  readonly name: string;
  readonly folder: string;
  readonly manifest: DataDocument;
  readonly contextFiles: readonly string[];
  /** What its manifest may use beside the environment. */
  readonly variables: Environment;
}

/** The extensions that are on in the working folder. */
export function readExtensions(scan: Scan): Extension[] {
  const { tree, host } = scan.context;
  const parent = join(userFolder(host), 'extensions');
  const installed = tree
    .list(parent)
    .filter((name) => tree.kind(join(parent, name)) === 'folder')
    .flatMap((name) => {
      const { type, source } = readState(scan.context, 'extensions', name, '.gemini-extension-install.json');
      return readExtension(scan, resolve(parent, (type === 'link' ? asString(source) : undefined) ?? name)) ?? [];
    });
  return uniqueBy(installed, ({ name }) => name).filter(({ name, manifest }) => {
    if (isEnabled(scan, name)) return true;
    const reason = 'The extension is turned off for this folder.';
    scan.add({ kind: 'plugin', name, load: 'never', reason, tokens: 0, source: locate(manifest.file) });
    return false;
  });
}

function readExtension(scan: Scan, folder: string): Extension | undefined {
  const manifest = scan.readJson(join(folder, 'gemini-extension.json'), 'json', 'which skips the extension');
  if (!manifest) return undefined;
  const name = asString(valueAt(manifest.value, ['name']));
  if (!name || !valueAt(manifest.value, ['version']))
    return void scan.reportBroken(locate(manifest.file), 'needs a "name" and a "version"');
  const contextFiles = asStrings(valueAt(manifest.value, ['contextFileName']) || 'GEMINI.md')
    .map((written) => resolve(folder, written))
    .filter((path) => isInside(folder, path));
  const variables = { extensionPath: folder, workspacePath: scan.context.cwd, '/': sep, pathSeparator: sep };
  return { name, folder, manifest, contextFiles, variables };
}

/** The last rule that matches the working folder decides. */
function isEnabled({ context }: Scan, name: string): boolean {
  const rules = valueAt(readState(context, 'extensions', 'extension-enablement.json'), [name, 'overrides']);
  const folder = `/${toSlashes(context.cwd)}/`.replace(/\/+/g, '/');
  return !asStrings(rules)
    .findLast((rule) => matchesWildcard(rule.replace(/^!/, ''), folder))
    ?.startsWith('!');
}
