import { dirname, join } from 'node:path';
import { valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { homeFolder, type Host } from '../../files/host';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import type { Place } from '../client';
import { isLocked, type Lockable } from '../shared/managed';
import type { Scan } from '../shared/scan';
import { holderOf, inFolders, LayeredSettings, mergedValues, readQuietly } from '../shared/settings';
import { managedSettingsPath } from './managed';

export const LOCKED = 'Your administrator allows only those that come with a plugin.';
const NAMES = ['settings.json', 'settings.local.json'];
const CONSEQUENCE = 'so its settings are lost';

/** The same place on every system. */
export function copilotHome(host: Host): string {
  return homeFolder(host, 'COPILOT_HOME', '.copilot');
}

/** The user's settings and the project's. A project may set only a few of the keys. */
export class Settings extends LayeredSettings {
  readonly home: string;
  readonly userPath: string;
  readonly documents: readonly DataDocument[];
  readonly merged: JsonObject;
  /** With an administrator's settings and the project's for Claude Code, from which Copilot takes hooks and plugins. */
  readonly shared: readonly DataDocument[];
  /** What Copilot keeps for itself, such as the list of installed plugins. */
  readonly state?: DataDocument;
  /** An administrator's settings. */
  readonly managed: JsonObject;
  private readonly projectPath: string;

  private readonly user: JsonObject;

  constructor(place: Place, scan?: Scan) {
    super(place, scan);
    scan?.variable('COPILOT_HOME');
    this.home = copilotHome(place.host);
    this.userPath = join(this.home, 'settings.json');
    const folder = join(place.gitRoot ?? place.cwd, '.github', 'copilot');
    this.projectPath = join(folder, 'settings.json');
    // A project's files must be strict JSON without a byte order mark. The user's own need not be.
    const ofProject = this.readJsonWithoutBom(inFolders([folder], NAMES), 'json', CONSEQUENCE);
    const ofUser = this.readJson([this.userPath], 'jsonc', CONSEQUENCE);
    const claudePaths = inFolders([join(place.gitRoot ?? place.cwd, '.claude')], NAMES);
    const ofClaude = readQuietly(place, claudePaths, 'json').filter(({ file }) => !file.bom);
    const managedPath = managedSettingsPath(place.host);
    const managed = this.readJson([scan?.managed(managedPath) ?? managedPath], 'json', CONSEQUENCE);
    this.documents = [...ofUser, ...ofProject];
    this.merged = mergedValues(this.documents);
    this.user = mergedValues(ofUser);
    this.managed = mergedValues(managed);
    this.shared = [...ofUser, ...ofClaude, ...ofProject, ...managed];
    [this.state] = this.readJson([join(this.home, 'config.json')], 'jsonc', 'so its installed plugins are lost');
  }

  sharedValue(...keys: KeyPath): unknown {
    return valueAt(holderOf(this.shared, keys)?.value, keys);
  }

  locks(kind: Lockable): boolean {
    return isLocked(this.managed, kind);
  }

  disablePlugin(id: string): Edit[] {
    const keys = ['enabledPlugins', id];
    const winner = holderOf(this.shared, keys)?.file.path;
    const path = winner && dirname(winner) === dirname(this.projectPath) ? winner : this.projectPath;
    return [{ type: 'set', path, keys, value: false }];
  }

  userValue(...keys: KeyPath): unknown {
    return valueAt(this.user, keys);
  }

  disable(key: 'disabledSkills' | 'disabledMcpServers', name: string): Edit[] {
    return [{ type: 'add-to-list', path: this.projectPath, keys: [key], value: name }];
  }
}
