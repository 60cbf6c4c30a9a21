import { dirname, join } from 'node:path';
import { asObject, asStrings, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { homeFolder, type Host } from '../../files/host';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { locate } from '../../formats/text';
import type { Place } from '../client';
import { readConfigs } from '../shared/config';
import type { Scan } from '../shared/scan';
import { managedSettingsPath } from './managed';

export const LOCKED = 'Your administrator allows only those that come with a plugin.';
const CONSEQUENCE = 'so its settings are lost';

/** A project's files must be strict JSON without a byte order mark. The user's own need not be. */
export function readProjectJson(
  place: Place,
  path: string,
  scan: Scan | undefined,
  consequence: string,
): DataDocument | undefined {
  const [document] = readConfigs(place, [path], 'json', scan, consequence);
  if (!document?.file.bom) return document;
  const complaint = `is rejected by ${scan?.clientLabel ?? ''}, ${consequence}: it starts with a byte order mark`;
  return void scan?.reportBroken(locate(document.file), complaint);
}

/** The same place on every system. */
export function copilotHome(host: Host): string {
  return homeFolder(host, 'COPILOT_HOME', '.copilot');
}

/** The user's settings and the project's. A project may set only a few of the keys. */
export class Settings {
  readonly home: string;
  readonly userPath: string;
  /** The most specific first. */
  readonly documents: readonly DataDocument[];
  /** With an administrator's settings and the project's for Claude Code, from which Copilot takes hooks and plugins. */
  readonly shared: readonly DataDocument[];
  /** What Copilot keeps for itself, such as the list of installed plugins. */
  readonly state?: DataDocument;
  /** An administrator's settings. */
  readonly managed: JsonObject;
  private readonly projectPath: string;

  /** Without a scan, broken files are passed over in silence. */
  constructor(place: Place, scan?: Scan) {
    scan?.variable('COPILOT_HOME');
    this.home = copilotHome(place.host);
    this.userPath = join(this.home, 'settings.json');
    const folder = join(place.gitRoot ?? place.cwd, '.github', 'copilot');
    this.projectPath = join(folder, 'settings.json');
    this.documents = [
      ...[join(folder, 'settings.local.json'), this.projectPath].flatMap(
        (path) => readProjectJson(place, path, scan, CONSEQUENCE) ?? [],
      ),
      ...readConfigs(place, [this.userPath], 'jsonc', scan, CONSEQUENCE),
    ];
    const ofClaude = ['settings.local.json', 'settings.json']
      .map((name) => join(place.gitRoot ?? place.cwd, '.claude', name))
      .flatMap((path) => readProjectJson(place, path, undefined, '') ?? []);
    const isUsers = ({ file }: DataDocument): boolean => file.path === this.userPath;
    const managedPath = managedSettingsPath(place.host);
    const managed = readConfigs(place, [scan?.managed(managedPath) ?? managedPath], 'json', scan, CONSEQUENCE);
    this.managed = asObject(managed[0]?.value);
    this.shared = [
      ...managed,
      ...this.documents.filter((document) => !isUsers(document)),
      ...ofClaude,
      ...this.documents.filter(isUsers),
    ];
    [this.state] = readConfigs(
      place,
      [join(this.home, 'config.json')],
      'jsonc',
      scan,
      'so its installed plugins are lost',
    );
  }

  /** The one of `shared` whose value wins. */
  sharedDocumentOf(...keys: KeyPath): DataDocument | undefined {
    return this.shared.find(({ value }) => valueAt(value, keys) !== undefined);
  }

  /** Whether only plugins may bring these. */
  locks(kind: 'skills' | 'agents' | 'hooks' | 'mcp'): boolean {
    const { strictPluginOnlyCustomization: locked } = this.managed;
    return locked === true || asStrings(locked).includes(kind);
  }

  disablePlugin(id: string): Edit[] {
    const keys = ['enabledPlugins', id];
    const winner = this.sharedDocumentOf(...keys)?.file.path;
    const path = winner && dirname(winner) === dirname(this.projectPath) ? winner : this.projectPath;
    return [{ type: 'set', path, keys, value: false }];
  }

  value(...keys: KeyPath): unknown {
    return this.documents.map(({ value }) => valueAt(value, keys)).find((value) => value !== undefined);
  }

  userValue(...keys: KeyPath): unknown {
    return valueAt(this.documents.find(({ file }) => file.path === this.userPath)?.value, keys);
  }

  /** The lists of disabled names add up across files. */
  disables(key: 'disabledSkills' | 'disabledMcpServers', name: string): boolean {
    return this.documents.some(({ value }) => asStrings(valueAt(value, [key])).includes(name));
  }

  disable(key: 'disabledSkills' | 'disabledMcpServers', name: string): Edit[] {
    return [{ type: 'add-to-list', path: this.projectPath, keys: [key], value: name }];
  }
}
