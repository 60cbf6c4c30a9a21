import { join } from 'node:path';
import { parse as parseDotEnv } from 'dotenv';
import { unique } from '../../base/collections';
import { asStrings, type JsonObject, type KeyPath } from '../../base/values';
import { variableOf, type Environment } from '../../files/environment';
import { homeFolder, pathsOf, systemFolder, type Host } from '../../files/host';
import { ancestors, resolveWritten } from '../../files/paths';
import { readIfPossible } from '../../files/tree';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import type { Place } from '../client';
import type { Scan } from '../shared/scan';
import { LayeredSettings, listIn, mergedValues, storedJson, WILL_NOT_START } from '../shared/settings';
import { expandVariables, shellVariables, type VariableSyntax } from '../shared/variables';

export const SYSTEM_FOLDERS = {
  linux: '/etc/gemini-cli',
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

/** `GEMINI_CLI_HOME` stands for the home folder, not for `.gemini` in it. */
export function geminiHome(host: Host): string {
  return homeFolder(host, 'GEMINI_CLI_HOME');
}

export function userFolder(host: Host): string {
  return pathsOf(host).join(geminiHome(host), '.gemini');
}

/** Lowest precedence first. */
export function settingsPaths(host: Host, cwd: string): string[] {
  const paths = pathsOf(host);
  const system =
    host.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || paths.join(systemFolder(host, SYSTEM_FOLDERS), 'settings.json');
  return [
    host.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || paths.join(paths.dirname(system), 'system-defaults.json'),
    paths.join(userFolder(host), 'settings.json'),
    ...(cwd === geminiHome(host) ? [] : [paths.join(cwd, '.gemini', 'settings.json')]),
    system,
  ];
}

/** A file that Gemini CLI keeps for itself. A broken one counts as empty. */
export function readState({ tree, host }: Place, ...names: string[]): JsonObject {
  return storedJson(tree, join(userFolder(host), ...names));
}

/** Every settings file, and the variables that they see. */
export class Settings extends LayeredSettings {
  readonly documents: readonly DataDocument[];
  readonly merged: JsonObject;
  private readonly env: Environment;

  constructor(place: Place, scan?: Scan) {
    super(place, scan);
    const paths = settingsPaths(place.host, place.cwd);
    for (const path of [...paths.slice(0, 1), ...paths.slice(-1)]) scan?.managed(path);
    this.documents = this.readJsonWithoutBom(paths, 'json-with-comments', WILL_NOT_START);
    this.merged = mergedValues(this.documents);
    this.env = { ...this.readDotEnv(), ...place.host.env };
  }

  /** The strings of a setting, with their variables expanded. */
  texts(...keys: KeyPath): string[] {
    return this.expanded(this.value(...keys));
  }

  /** A list that adds up across the files. */
  union(...keys: KeyPath): string[] {
    return this.expanded(listIn(this.documents, keys));
  }

  /** The working folder, and those of `context.includeDirectories`. */
  get workspaceFolders(): string[] {
    const { tree, cwd, host } = this.place;
    const further = this.union('context', 'includeDirectories').map((path) => resolveWritten(path, cwd, host.home));
    return unique([cwd, ...further]).filter((path) => tree.kind(path) === 'folder');
  }

  variable(name: string): string | undefined {
    return this.scan?.variable(name) ?? (variableOf(this.env, name) || undefined);
  }

  /** `$NAME`, `${NAME}` and `${NAME:-default}`. An empty value gives way to the default. */
  variables(own: Environment = {}): VariableSyntax {
    return {
      pattern: shellVariables(own, true).pattern,
      valueOf: (name, fallback, bareName = ''): string | undefined => {
        const value = variableOf(own, name ?? bareName) ?? variableOf(this.env, name ?? bareName);
        return value || (fallback ?? value);
      },
      unsetInEnv: 'empty',
      unsetElsewhere: 'literal',
    };
  }

  /** An edit of the project's settings. */
  edit(type: 'set' | 'add-to-list', keys: KeyPath, value: unknown): Edit[] {
    return [{ type, path: join(this.place.cwd, '.gemini', 'settings.json'), keys, value }];
  }

  private expanded(value: unknown): string[] {
    return asStrings(value).map((text) => expandVariables(text, this.variables()));
  }

  /** Only the nearest file is read. */
  private readDotEnv(): Environment {
    const { tree, host, cwd } = this.place;
    const skipsLocal = this.value('advanced', 'ignoreLocalEnv') === true;
    const path = [...ancestors(cwd), geminiHome(host)]
      .flatMap((folder) => [
        join(folder, '.gemini', '.env'),
        ...(skipsLocal && folder !== geminiHome(host) ? [] : [join(folder, '.env')]),
      ])
      .find((candidate) => tree.kind(candidate));
    return parseDotEnv((path && readIfPossible(tree, path)?.text) ?? '');
  }
}
