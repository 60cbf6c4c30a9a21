import { basename, dirname, join } from 'node:path';
import { asObject, asString, asStrings, isObject, valueAt } from '../../base/values';
import { locateKey, type DataDocument } from '../../formats/document';
import { locate, startOfFile } from '../../formats/text';
import type { Size } from '../../tokens/counter';
import {
  addIdlePlugin,
  addPluginSwitch,
  asPartOf,
  declarationsAt,
  declarationsIn,
  foldersIn,
  isPortable,
  pathsWithin,
  serversOf,
  unwrapped,
  type Declaration,
} from '../shared/bundles';
import type { Scan } from '../shared/scan';
import type { ServerEntry } from '../shared/servers';
import { addUnseen } from '../shared/unmeasured';
import type { Config } from './config';
import type { Traits } from './releases';

const MANIFEST_FOLDERS = ['.codex-plugin', '.claude-plugin', '.cursor-plugin'];
/** Installing turns a plugin's commands into skills, and puts them here. */
const COMMAND_SKILLS = join('.codex-plugin', 'migrated-command-skills');
/** Only OpenAI's models get it, so one figure serves. */
const DIRECTIONS: Size = [210, 210, 210];

export interface Plugin {
  /** `name@marketplace`. */
  readonly id: string;
  /** The manifest's name, which goes before those of its skills. */
  readonly namespace: string;
  readonly displayName: string;
  readonly folder: string;
  readonly marketplaceFolder: string;
  readonly skillFolders: readonly string[];
  readonly isPortable: boolean;
  readonly servers: readonly ServerEntry[];
  readonly hooks: readonly Declaration[];
}

/** The plugins that are installed and on. Installing writes a marketplace's entry into a manifest, if there is none. */
export function readPlugins(scan: Scan, config: Config): Plugin[] {
  const isOn = config.value('features', 'plugins') !== false;
  const ids = Object.keys(config.table('plugins')).sort();
  if (isOn) addAccountPlugins(scan, config, ids);
  return ids.flatMap((id) => {
    const document = config.documentOf('plugins', id);
    if (!document) return [];
    const idle = (reason: string): [] => {
      addIdlePlugin(scan, id, locateKey(document, ['plugins', id]), reason);
      return [];
    };
    if (!isOn) return idle('Turned off with features.plugins = false.');
    if (config.value('plugins', id, 'enabled') === false) return idle('Turned off with enabled = false.');
    const [, name = '', marketplace = ''] = /^(\w[\w.-]*)@([\w-]+)$/.exec(id) ?? [];
    const marketplaceFolder = join(cacheOf(config), marketplace);
    const folder = name && activeVersion(scan, join(marketplaceFolder, name));
    if (!folder) return idle('It is not installed.');
    const parts = asPartOf(scan, id, () => readParts(scan, folder, name));
    if (!parts) return idle('It has no manifest that Codex can read.');
    addPluginSwitch(scan, id, config.edit(['plugins', id, 'enabled'], false));
    return { id, folder, marketplaceFolder, ...parts };
  });
}

/** GPT-5 models are told how to use plugins, once one has a skill, even a rejected one, or a server. Later ones have that in their prompt. */
export function addPluginDirections(scan: Scan, { row }: Traits): void {
  if (!row.startsWith('gpt-5.')) return;
  const parts = scan.items.filter(
    ({ plugin, kind, load }) => plugin && kind !== 'hook' && (load !== 'never' || kind === 'skill'),
  );
  const reason = 'The words with which the agent explains how to use plugins.';
  scan.addWrapper('Plugin directions', scan.size(DIRECTIONS), parts, reason);
}

function cacheOf(config: Config): string {
  return join(config.home, 'plugins', 'cache');
}

/** A copy without a version wins, and else the highest. */
function activeVersion(scan: Scan, parent: string): string | undefined {
  const versions = foldersIn(scan, parent).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return versions.find((folder) => basename(folder) === 'local') ?? versions.at(-1);
}

/** What is installed in a ChatGPT account is copied here, but is switched on and off there. */
function addAccountPlugins(scan: Scan, config: Config, configured: readonly string[]): void {
  const remote = foldersIn(scan, cacheOf(config)).filter((folder) => /^workspace-|-remote$/.test(basename(folder)));
  for (const folder of remote.flatMap((marketplace) => foldersIn(scan, marketplace))) {
    const id = `${basename(folder)}@${basename(dirname(folder))}`;
    if (!configured.includes(id))
      addUnseen(scan, id, startOfFile(folder), 'only your ChatGPT account tells whether this plugin is on');
  }
}

type Parts = Omit<Plugin, 'id' | 'folder' | 'marketplaceFolder'>;

function readParts(scan: Scan, folder: string, name: string): Parts | undefined {
  const portable = isPortable(scan, folder);
  const path = (portable ? ['.'] : MANIFEST_FOLDERS)
    .map((parent) => join(folder, parent, 'plugin.json'))
    .find((candidate) => scan.context.tree.kind(candidate));
  const document = path && scan.readJson(path, 'json', 'which skips the plugin');
  if (!document) return undefined;
  const namespace = asString(valueAt(document.value, ['name']))?.trim() || name;
  const displayName = asString(valueAt(document.value, ['interface', 'displayName']))?.trim() || namespace;
  const names = { namespace, displayName, isPortable: portable };
  if (portable) {
    const servers = serversOf(declarationsIn(scan, [join(folder, 'mcp.json')]));
    return { ...names, skillFolders: [join(folder, 'skills')], servers, hooks: [] };
  }
  const declared = (key: string, usual: string): Declaration[] =>
    isDeclared(document, key)
      ? declarationsAt(scan, folder, { document, keys: [key] })
      : declarationsIn(scan, [join(folder, usual)]);
  const [apps] = declared('apps', '.app.json');
  if (apps && Object.keys(asObject(valueAt(apps.document.value, ['apps']))).length > 0)
    addUnseen(scan, `Apps of ${name}`, locate(apps.document.file), 'their tools come from your ChatGPT account');
  const skills = pathsWithin(folder, writtenPaths(valueAt(document.value, ['skills'])));
  return {
    ...names,
    skillFolders: [...(skills.length > 0 ? skills : [join(folder, 'skills')]), join(folder, COMMAND_SKILLS)],
    servers: serversOf(declared('mcpServers', '.mcp.json')),
    hooks: declared('hooks', join('hooks', 'hooks.json')).map((declaration) => unwrapped(declaration, 'hooks')),
  };
}

/** Codex takes a path only if it starts with `./`. */
function writtenPaths(value: unknown): string[] {
  return asStrings(value).filter((written) => written.startsWith('./'));
}

function isDeclared(manifest: DataDocument, key: string): boolean {
  const value = valueAt(manifest.value, [key]);
  return writtenPaths(value).length > 0 || [value].flat().some(isObject);
}
