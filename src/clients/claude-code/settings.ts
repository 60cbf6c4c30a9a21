import { join } from 'node:path';
import { unique } from '../../base/collections';
import { asObject, asStringMap, asStrings, mergeDeep, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import type { Environment } from '../../files/environment';
import { caseless, homeFolder, pathsOf, type Host } from '../../files/host';
import { toSlashes } from '../../files/paths';
import { asMeant, readIfPossible } from '../../files/tree';
import { locateKey, type DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { parseJson } from '../../formats/json';
import type { Location } from '../../formats/text';
import type { Place } from '../client';
import { readConfigs } from '../shared/config';
import { isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { matchesWildcard } from '../shared/servers';
import type { Speaker } from './speaker';
import { repositoryOf } from './worktree';

/** What a user can choose in a project's entry of `.claude.json`. */
const CHOICES = [
  'mcpServers',
  'disabledMcpServers',
  'enabledMcpjsonServers',
  'disabledMcpjsonServers',
  'hasClaudeMdExternalIncludesApproved',
];

export function configFolder(host: Host): string {
  return homeFolder(host, 'CLAUDE_CONFIG_DIR', '.claude');
}

export function statePath(host: Host): string {
  return pathsOf(host).join(homeFolder(host, 'CLAUDE_CONFIG_DIR'), '.claude.json');
}

/** The folder name under `projects/` for a path. A name past 200 characters also has a hash after this. */
export function projectSlug(path: string): string {
  return path.replace(/[^a-zA-Z0-9]/g, '-').slice(0, 200);
}

/** The user's, the project's and the local settings, merged, and the state in `.claude.json`. */
export class Settings {
  readonly folder: string;
  readonly documents: readonly DataDocument[];
  readonly user: JsonObject;
  /** What the settings add to the environment. */
  readonly configuredEnv: Readonly<Record<string, string>>;
  readonly env: Environment;
  readonly denied: readonly string[];
  readonly state?: DataDocument;
  /** This project's entry in the state. */
  readonly projectKeys: KeyPath;
  /** Set once a custom agent is known to hold the conversation. */
  speaker?: Speaker;
  private readonly merged: JsonObject;

  /** Without a scan, broken files are passed over in silence. */
  constructor(
    private readonly place: Place,
    private readonly scan?: Scan,
  ) {
    this.folder = configFolder(place.host);
    const userPath = join(this.folder, 'settings.json');
    // From a subfolder or a worktree, the repository's local settings count, and its shared ones do not.
    const repository = repositoryOf(place);
    const ofRepository = join(repository, '.claude', 'settings.local.json');
    const paths = unique([userPath, this.pathFor('project'), this.pathFor('user'), ofRepository]);
    this.documents = paths.flatMap((path) => this.read(path));
    this.user = asObject(this.documents.find(({ file }) => file.path === userPath)?.value);
    this.merged = this.documents.map(({ value }) => asObject(value)).reduce(mergeDeep, {});
    this.configuredEnv = asStringMap(this.merged.env);
    this.env = { ...place.host.env, ...this.configuredEnv };
    this.denied = this.list('permissions', 'deny');
    [this.state] = scan
      ? readConfigs(place, [statePath(place.host)], 'json', scan, 'which then loses the servers in it')
      : [];
    this.projectKeys = ['projects', this.projectKey(toSlashes(repository))];
  }

  value(...keys: KeyPath): unknown {
    return valueAt(this.merged, keys);
  }

  /** Lists add up across the files. */
  list(...keys: KeyPath): string[] {
    return unique(this.documents.flatMap(({ value }) => asStrings(valueAt(value, keys))));
  }

  projectState(key: string): unknown {
    return valueAt(this.state?.value, [...this.projectKeys, key]);
  }

  sourceOf(...keys: KeyPath): Location | undefined {
    const holders = this.documents.filter(({ value }) => valueAt(value, keys) !== undefined);
    const document = holders.at(-1);
    return document && locateKey(document, keys);
  }

  /** A variable from the environment or from the settings' `env`, recorded as having changed the count. */
  variable(name: string): string | undefined {
    if (this.env[name]) this.scan?.variables.add(name);
    return this.env[name] || undefined;
  }

  /** A feature that is on unless its setting is false or its variable is set. */
  isOn(setting: string, disablingVariable: string): boolean {
    return !isYes(this.variable(disablingVariable)) && this.value(setting) !== false;
  }

  deniesTool(name: string): boolean {
    return this.speaker?.lacks(name) === true || this.forbidsTool(name);
  }

  /** What takes a denied tool away, as it is named in a reason. */
  denierOf(name: string): string {
    return this.speaker?.lacks(name) ? `the tool list of ${this.speaker.name}` : 'permissions.deny';
  }

  /** Only a bare name removes a tool; a rule with arguments leaves its definition in place. */
  forbidsTool(name: string): boolean {
    return this.denied.some((rule) =>
      rule === 'Task' ? name === 'Agent' : matchesWildcard(rule.replace(/\(\*?\)$/, ''), name),
    );
  }

  /** A project's item is switched in the shared settings, a personal one in the local settings. */
  edit(scope: string, type: 'set' | 'add-to-list', keys: KeyPath, value: unknown): Edit[] {
    return [{ type, path: this.pathFor(scope), keys, value }];
  }

  /** A conversation reads only the entry that is spelled as its own folder. One in which the user chose something wins. */
  private projectKey(folder: string): string {
    const { host } = this.place;
    const projects = asObject(valueAt(this.state?.value, ['projects']));
    const choicesIn = (key: string): string =>
      JSON.stringify(
        CHOICES.flatMap((name) => {
          const value = valueAt(projects, [key, name]);
          return value === true || Object.keys(value ?? {}).length > 0 ? [name, value] : [];
        }),
      );
    const spellings = unique([folder, ...Object.keys(projects)]).filter(
      (key) => key in projects && caseless(host, key) === caseless(host, folder),
    );
    const chosen = spellings.find((key) => choicesIn(key) !== '[]') ?? folder;
    const other = spellings.find((key) => choicesIn(key) !== choicesIn(chosen));
    const note = `.claude.json has different entries for ${chosen} and ${other}. The first is counted; a conversation reads the one that is spelled as its own folder.`;
    if (other && this.scan && !this.scan.notes.includes(note)) this.scan.notes.push(note);
    return chosen;
  }

  /** Claude Code understands settings in UTF-16 too. */
  private read(path: string): DataDocument[] {
    const consequence = 'which then uses none of its settings';
    const file = readIfPossible(this.place.tree, path);
    if (file?.utf16Text === undefined) return readConfigs(this.place, [path], 'json', this.scan, consequence);
    const document = parseJson(asMeant(file), 'json');
    this.scan?.accept(document, consequence);
    return document.problem ? [] : [document];
  }

  private pathFor(scope: string): string {
    return join(this.place.cwd, '.claude', scope === 'project' ? 'settings.json' : 'settings.local.json');
  }
}
