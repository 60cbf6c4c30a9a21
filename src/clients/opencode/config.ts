import { dirname, join, resolve } from 'node:path';
import { unique } from '../../base/collections';
import { asObject, asString, asStrings, mergeDeep, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { variableOf } from '../../files/environment';
import { homeFolder, pathsOf, systemFolder, type Host } from '../../files/host';
import { ancestors, isInside, resolveWritten } from '../../files/paths';
import { fileOfText, readIfPossible } from '../../files/tree';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { parseJson } from '../../formats/json';
import type { Place } from '../client';
import { isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { inFolders, LayeredSettings, WILL_NOT_START } from '../shared/settings';
import { expandVariables, type VariableSyntax } from '../shared/variables';

const VARIABLE = /\{(env|file):([^}]{1,1000})\}/g;
const FILE_NAMES = ['opencode.json', 'opencode.jsonc'];
const MANAGED = {
  linux: '/etc/opencode',
  darwin: '/Library/Application Support/opencode',
  win32: 'C:\\ProgramData\\opencode',
};

/** OpenCode follows the XDG layout on every system. */
export function globalFolder(host: Host): string {
  return pathsOf(host).join(homeFolder(host, 'XDG_CONFIG_HOME', '.config'), 'opencode');
}

export function dataFolder(host: Host): string {
  return pathsOf(host).join(homeFolder(host, 'XDG_DATA_HOME', '.local', 'share'), 'opencode');
}

/** A lone action stands for every tool, and is read so before the files are merged. */
function spelledOut(config: JsonObject): JsonObject {
  return typeof config.permission === 'string' ? { ...config, permission: { '*': config.permission } } : config;
}

/** Every config file, merged field by field. */
export class Config extends LayeredSettings {
  /** The working folder and its parents, nearest first, up to the git root. */
  readonly projectFolders: readonly string[];
  /** The folders that hold agents and skills, lowest precedence first. */
  readonly folders: readonly string[];
  readonly documents: readonly DataDocument[];
  readonly merged: JsonObject;

  constructor(place: Place, scan?: Scan) {
    super(place, scan);
    const { host, cwd, gitRoot } = place;
    const named = (variable: string): string[] => asStrings(this.variable(variable)).map((path) => resolve(cwd, path));
    this.projectFolders = this.isSet('OPENCODE_DISABLE_PROJECT_CONFIG') ? [] : ancestors(cwd, gitRoot);
    const dotFolders = unique([
      ...[...this.projectFolders, host.home].map((folder) => join(folder, '.opencode')),
      ...named('OPENCODE_CONFIG_DIR'),
    ]);
    const filesIn = (folders: readonly string[]): string[] => inFolders(folders, FILE_NAMES);
    this.folders = [globalFolder(host), ...dotFolders];
    const paths = [
      join(globalFolder(host), 'config.json'),
      ...filesIn([globalFolder(host)]),
      ...named('OPENCODE_CONFIG'),
      ...filesIn([...this.projectFolders.toReversed(), ...dotFolders]),
    ];
    const read = (files: string[]): DataDocument[] => this.readJson(files, 'jsonc', WILL_NOT_START);
    const inline = (name: string, before = '', after = ''): DataDocument[] =>
      asStrings(this.variable(name)).map((text) =>
        parseJson(fileOfText(join(host.home, name), before + text + after), 'jsonc'),
      );
    this.documents = [
      ...read(unique(paths)),
      ...inline('OPENCODE_CONFIG_CONTENT'),
      ...read(filesIn([systemFolder(host, MANAGED)].map((folder) => scan?.managed(folder) ?? folder))),
      ...inline('OPENCODE_PERMISSION', '{"permission":', '}'),
    ];
    this.merged = this.documents.map(({ value }) => spelledOut(asObject(value))).reduce(mergeDeep, {});
  }

  variable(name: string): string | undefined {
    return this.scan ? this.scan.variable(name) : this.place.host.env[name] || undefined;
  }

  isSet(...variables: string[]): boolean {
    return variables.some((name) => isYes(this.variable(name)));
  }

  /** `{env:NAME}`, and `{file:PATH}` relative to the config file. */
  variables(document: DataDocument): VariableSyntax {
    const { tree, host } = this.place;
    const contentOf = (path: string): string | undefined =>
      readIfPossible(tree, this.pathIn(document, path))?.text.trim();
    return {
      pattern: VARIABLE,
      valueOf: (kind, name = '') => (kind === 'env' ? variableOf(host.env, name) : contentOf(name)),
      unsetInEnv: 'empty',
      required: /^\{file:/,
    };
  }

  /** A string setting with its variables expanded. */
  text(...keys: KeyPath): string | undefined {
    const [text, document] = [asString(this.value(...keys)), this.documentOf(...keys)];
    return text && document && expandVariables(text, this.variables(document), (value) => value ?? '');
  }

  /** The files that the text of a string setting comes from. */
  filesOf(...keys: KeyPath): string[] {
    const document = this.documentOf(...keys);
    if (!document) return [];
    const named = [...(asString(this.value(...keys)) ?? '').matchAll(VARIABLE)].filter(([, kind]) => kind === 'file');
    return [document.file.path, ...named.map(([, , path = '']) => this.pathIn(document, path))];
  }

  private pathIn({ file }: DataDocument, written: string): string {
    return resolveWritten(written, dirname(file.path), this.place.host.home);
  }

  /** Sets a key in the project's config file of highest precedence. */
  edit(keys: KeyPath, value: unknown): Edit[] {
    const existing = this.documents.findLast(({ file }) => isInside(this.place.root, file.path));
    const path = existing?.file.path ?? join(this.place.cwd, 'opencode.json');
    const spellings: Edit[] = [];
    const parents = keys[0] === 'permission' ? [keys.slice(0, 1), keys.slice(0, 2)].slice(0, keys.length - 1) : [];
    for (const parent of parents) {
      const action = valueAt(existing?.value, parent);
      if (typeof action === 'string') spellings.push({ type: 'set', path, keys: parent, value: { '*': action } });
      // A map here would replace the action that another file sets, and copying that action would impose it on others.
      else if (typeof this.value(...parent) === 'string') return [];
    }
    return [...spellings, { type: 'set', path, keys, value }];
  }
}
