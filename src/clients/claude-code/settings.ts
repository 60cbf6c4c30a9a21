import { join } from 'node:path';
import { unique } from '../../base/collections';
import { asObject, asStringMap, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import type { Environment } from '../../files/environment';
import { caseless, homeFolder, pathsOf, systemFolder, type Host } from '../../files/host';
import { toSlashes } from '../../files/paths';
import { asMeant, readIfPossible } from '../../files/tree';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { parseJson } from '../../formats/json';
import type { Place } from '../client';
import { isYes } from '../shared/listed';
import { isLocked, type Lockable } from '../shared/managed';
import type { Scan } from '../shared/scan';
import { matchesWildcard } from '../shared/servers';
import { LayeredSettings, listIn, mergedValues, WILL_NOT_START } from '../shared/settings';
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

/** What each variable takes out of the client's own tools and listings. */
const REMOVED_BY: Readonly<Record<string, readonly string[]>> = {
  CLAUDE_CODE_DISABLE_WORKFLOWS: ['Workflow', 'skill:workflow-authoring'],
  CLAUDE_CODE_DISABLE_CRON: ['CronCreate', 'CronDelete', 'CronList', 'skill:loop'],
  CLAUDE_CODE_DISABLE_WEB_FETCH: ['WebFetch'],
  CLAUDE_CODE_DISABLE_CLAUDE_API_SKILL: ['skill:claude-api'],
  CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS: ['agent:Explore', 'agent:Plan'],
};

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

/** The user's, the project's, the local and the managed settings, merged, and the state in `.claude.json`. */
export class Settings extends LayeredSettings {
  readonly folder: string;
  readonly documents: readonly DataDocument[];
  /** The administrator's files, which come last among the documents. */
  readonly managed: readonly DataDocument[];
  readonly policy: JsonObject;
  readonly managedFolder: string;
  readonly ofUser: readonly DataDocument[];
  readonly user: JsonObject;
  /** The client's own tools and listing entries that are switched off. */
  readonly removed: readonly string[];
  /** What the settings add to the environment. */
  readonly configuredEnv: Readonly<Record<string, string>>;
  readonly env: Environment;
  readonly denied: readonly string[];
  readonly state?: DataDocument;
  /** This project's entry in the state. */
  readonly projectKeys: KeyPath;
  /** Set once a custom agent is known to hold the conversation. */
  speaker?: Speaker;
  readonly merged: JsonObject;

  constructor(place: Place, scan?: Scan) {
    super(place, scan);
    this.folder = configFolder(place.host);
    const userPath = join(this.folder, 'settings.json');
    // From a subfolder or a worktree, the repository's local settings count, and its shared ones do not.
    const repository = repositoryOf(place);
    const ofRepository = join(repository, '.claude', 'settings.local.json');
    const paths = unique([userPath, this.pathFor('project'), this.pathFor('user'), ofRepository]);
    this.managedFolder = managedFolder(place.host);
    scan?.managed(this.managedFolder);
    this.managed = managedSettingsPaths(place).flatMap((path) => this.read(path, WILL_NOT_START));
    const own = paths.flatMap((path) => this.read(path, 'which then uses none of its settings'));
    this.documents = [...own, ...this.managed];
    this.ofUser = this.documents.filter(({ file }) => file.path === userPath);
    this.user = mergedValues(this.ofUser);
    this.policy = mergedValues(this.managed);
    this.merged = mergedValues(this.documents);
    this.configuredEnv = asStringMap(this.merged.env);
    this.env = { ...place.host.env, ...this.configuredEnv };
    const rulers = this.policy.allowManagedPermissionRulesOnly === true ? this.managed : this.documents;
    this.denied = unique(listIn(rulers, ['permissions', 'deny']));
    const hasWorkflows = this.value('disableWorkflows') !== true && this.value('enableWorkflows') !== false;
    this.removed = Object.entries(REMOVED_BY).flatMap(([variable, names]) =>
      isYes(this.variable(variable)) || (!hasWorkflows && names.includes('Workflow')) ? names : [],
    );
    // The state file of early releases still wins where it is left.
    const early = join(this.folder, '.config.json');
    const state = place.tree.kind(early) ? early : statePath(place.host);
    this.state = scan?.readJson(state, 'json', 'which then loses the servers in it');
    this.projectKeys = ['projects', this.projectKey(toSlashes(repository))];
  }

  locks(kind: Lockable): boolean {
    return isLocked(this.policy, kind);
  }

  /** The administrator's folder of skills, commands, subagents or styles. It wins over all others. */
  managedPath(name: string): string {
    return join(this.managedFolder, '.claude', name);
  }

  get isInAutoMode(): boolean {
    const isOff = [this.value('disableAutoMode'), this.value('permissions', 'disableAutoMode')].includes('disable');
    return !isOff && (this.value('permissions', 'defaultMode') ?? 'auto') === 'auto';
  }

  projectState(key: string): unknown {
    return valueAt(this.state?.value, [...this.projectKeys, key]);
  }

  /** A variable from the environment or from the settings' `env`, recorded as having changed the count. */
  variable(name: string): string | undefined {
    if (this.env[name]) this.scan?.variables.add(name);
    return this.env[name] || undefined;
  }

  get hasGateway(): boolean {
    return !/^(https:\/\/api\.anthropic\.com(\/|$)|$)/.test(this.variable('ANTHROPIC_BASE_URL') ?? '');
  }

  /** A feature that is on unless its setting is false or its variable is set. */
  isOn(setting: string, disablingVariable: string): boolean {
    return !isYes(this.variable(disablingVariable)) && this.value(setting) !== false;
  }

  deniesTool(name: string): boolean {
    return this.speaker?.lacks(name) === true || this.removed.includes(name) || this.forbidsTool(name);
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

  /** A project's item is switched in the shared settings, a personal one in the local settings. Absent if a managed setting overrules it. */
  edit(scope: string, type: 'set' | 'add-to-list', keys: KeyPath, value: unknown): Edit[] | undefined {
    const isOverruled =
      type === 'set'
        ? valueAt(this.policy, keys) !== undefined
        : keys[0] === 'permissions' && this.policy.allowManagedPermissionRulesOnly === true;
    return isOverruled ? undefined : [{ type, path: this.pathFor(scope), keys, value }];
  }

  deny(scope: string, rule: string): Edit[] | undefined {
    return this.edit(scope, 'add-to-list', ['permissions', 'deny'], rule);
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
  private read(path: string, consequence: string): DataDocument[] {
    const file = readIfPossible(this.place.tree, path);
    if (file?.utf16Text === undefined) return this.readJson([path], 'json', consequence);
    const document = parseJson(asMeant(file), 'json');
    this.scan?.accept(document, consequence);
    return document.problem ? [] : [document];
  }

  private pathFor(scope: string): string {
    return join(this.place.cwd, '.claude', scope === 'project' ? 'settings.json' : 'settings.local.json');
  }
}

export function managedFolder(host: Host): string {
  return systemFolder(host, {
    linux: '/etc/claude-code',
    darwin: '/Library/Application Support/ClaudeCode',
    win32: 'C:\\Program Files\\ClaudeCode',
  });
}

/** Lowest precedence first. */
export function managedSettingsPaths({ host, tree }: Place): string[] {
  const dropIns = join(managedFolder(host), 'managed-settings.d');
  const names = tree.list(dropIns).filter((name) => /^[^.].*\.json$/.test(name));
  return [join(managedFolder(host), 'managed-settings.json'), ...names.toSorted().map((name) => join(dropIns, name))];
}
