import { join, resolve, sep } from 'node:path';
import { parse as parseDotEnv } from 'dotenv';
import { uniqueBy } from '../../base/collections';
import { asString, asStrings, valueAt } from '../../base/values';
import type { Environment } from '../../files/environment';
import { caseless } from '../../files/host';
import { toSlashes } from '../../files/paths';
import { readIfPossible } from '../../files/tree';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { locate } from '../../formats/text';
import { addIdlePlugin, addPluginSwitch, pathsWithin } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import { matchesWildcard } from '../shared/servers';
import { readState, userFolder } from './settings';

const ENABLEMENT = ['extensions', 'extension-enablement.json'];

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
    const isOn = isEnabled(scan, name);
    const path = join(userFolder(host), ...ENABLEMENT);
    const offSwitch: Edit = { type: 'add-to-list', path, keys: [name, 'overrides'], value: `!${asRule(scan)}*` };
    if (isOn) addPluginSwitch(scan, name, [offSwitch]);
    else addIdlePlugin(scan, name, locate(manifest.file), 'The extension is turned off for this folder.');
    return isOn;
  });
}

function readExtension(scan: Scan, folder: string): Extension | undefined {
  const manifest = scan.readJson(join(folder, 'gemini-extension.json'), 'json', 'which skips the extension');
  if (!manifest) return undefined;
  const name = asString(valueAt(manifest.value, ['name']));
  if (!name || !valueAt(manifest.value, ['version']))
    return void scan.reportBroken(locate(manifest.file), 'needs a "name" and a "version"');
  const paths: Environment = { extensionPath: folder, workspacePath: scan.context.cwd, '/': sep, pathSeparator: sep };
  const written = asStrings(valueAt(manifest.value, ['contextFileName']) || 'GEMINI.md');
  const contextFiles = written.flatMap((path) => pathsWithin(folder, path.replace(/\$\{(\/|pathSeparator)\}/g, sep)));
  // The answers to its "settings" stay in the installed folder, even when the extension is linked.
  const answers = readIfPossible(scan.context.tree, join(userFolder(scan.context.host), 'extensions', name, '.env'));
  const variables = { ...parseDotEnv(answers?.text ?? ''), ...paths };
  return { name, folder, manifest, contextFiles, variables };
}

/** The last rule that matches the working folder decides. */
function isEnabled(scan: Scan, name: string): boolean {
  const rules = valueAt(readState(scan.context, ...ENABLEMENT), [name, 'overrides']);
  const folder = caseless(scan.context.host, asRule(scan));
  return !asStrings(rules)
    .findLast((rule) => matchesWildcard(caseless(scan.context.host, rule.replace(/^!/, '')), folder))
    ?.startsWith('!');
}

/** The working folder as a rule spells it. */
function asRule({ context }: Scan): string {
  return `/${toSlashes(context.cwd)}/`.replace(/\/+/g, '/');
}
