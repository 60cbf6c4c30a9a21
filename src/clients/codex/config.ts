import { dirname, join } from 'node:path';
import { asObject, asString, asStrings, mergeDeep, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { homeFolder, systemFolder, type Host } from '../../files/host';
import { ancestors, comparable, resolveWritten } from '../../files/paths';
import { readIfPossible } from '../../files/tree';
import { locateKey, type DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import type { Location } from '../../formats/text';
import { parseToml } from '../../formats/toml';
import type { Place } from '../client';
import type { Scan } from '../shared/scan';
import { LayeredSettings, mergedValues, WILL_NOT_START } from '../shared/settings';
import { mainCheckout } from '../shared/worktree';

export function codexHome(host: Host): string {
  return homeFolder(host, 'CODEX_HOME', '.codex');
}

const PROFILE_FILE = /^([\w-]+)\.config\.toml$/;

export function profilesOf({ tree, host }: Place): string[] {
  return tree.list(codexHome(host)).flatMap((name) => PROFILE_FILE.exec(name)?.[1] ?? []);
}

/** The settings of the system, the user, a profile, the project and the administrator, merged field by field. */
export class Config extends LayeredSettings {
  readonly home: string;
  /** The administrator's folder. */
  readonly system: string;
  readonly userPath: string;
  /** The user's file, and that of the picked profile. */
  readonly ofUser: readonly DataDocument[];
  /** What the administrator enforces. */
  readonly requirements?: DataDocument;
  /** From the project's root down to the working folder. */
  readonly projectFolders: readonly string[];
  /** The project's `.codex` folders, in the same order. */
  readonly dotFolders: readonly string[];
  /** Set in a linked worktree, which takes its hooks and its trust from there. */
  readonly mainCheckout?: string;
  /** Absent until the user has answered Codex's question. */
  readonly trust?: string;
  readonly documents: readonly DataDocument[];
  readonly merged: JsonObject;

  constructor(place: Place, scan?: Scan) {
    super(place, scan);
    scan?.variable('CODEX_HOME');
    this.home = codexHome(place.host);
    this.userPath = join(this.home, 'config.toml');
    const { host, profile } = place;
    const win32 = `${host.env.ProgramData ?? 'C:\\ProgramData'}\\OpenAI\\Codex`;
    this.system = systemFolder(host, { linux: '/etc/codex', darwin: '/etc/codex', win32 });
    scan?.managed(this.system);
    this.requirements = this.read(join(this.system, 'requirements.toml'));
    this.ofUser = this.readAll([this.userPath, ...(profile ? [join(this.home, `${profile}.config.toml`)] : [])]);
    const outer = [...this.readAll([join(this.system, 'config.toml')]), ...this.ofUser];
    this.projectFolders = ancestors(place.cwd, this.projectRoot(mergedValues(outer)) ?? place.cwd).reverse();
    this.dotFolders = this.projectFolders.map((folder) => join(folder, '.codex')).filter((path) => path !== this.home);
    this.mainCheckout = mainCheckout(place);
    this.trust = this.trustLevel(mergedValues(outer));
    const ofProject = this.isUntrusted ? [] : this.dotFolders.map((folder) => join(folder, 'config.toml'));
    const managed = join(host.platform === 'win32' ? this.home : this.system, 'managed_config.toml');
    this.documents = [...outer, ...this.readAll([...ofProject, managed])];
    const [features, model] = [this.required('features'), this.required('models', 'new_thread', 'model')];
    this.merged = mergeDeep(mergedValues(this.documents), {
      features: asObject(features),
      ...(asString(model) && { model }),
    });
  }

  /** The folders whose roles, rules and hooks are read, lowest precedence first. */
  get folders(): string[] {
    return [this.system, this.home, ...(this.isUntrusted ? [] : this.dotFolders)];
  }

  get isUntrusted(): boolean {
    return this.trust === 'untrusted';
  }

  required(...keys: KeyPath): unknown {
    return valueAt(this.requirements?.value, keys);
  }

  /** A value that the requirements do not list gives way to the first that they do. `anyway` needs no listing. */
  allowed(key: string, listKey: string, usual: string, anyway?: string): string | undefined {
    const [value, list] = [asString(this.value(key)) ?? usual, this.required(listKey)];
    return !list || value === anyway || asStrings(list).includes(value) ? value : (asStrings(list)[0] ?? anyway);
  }

  override sourceOf(...keys: KeyPath): Location | undefined {
    const isRequired = keys[0] === 'features' && this.required(...keys) !== undefined;
    const document = isRequired ? this.requirements : this.documentOf(...keys);
    return document && locateKey(document, keys);
  }

  /** Where to change what this file says: the administrator's files are not the user's to edit. */
  editablePath({ file: { path } }: DataDocument): string {
    return dirname(path) === this.system || path.endsWith('managed_config.toml') ? this.userPath : path;
  }

  /** A path, which is relative to the file that holds it. */
  path(...keys: KeyPath): string | undefined {
    const [written, document] = [asString(this.value(...keys)), this.documentOf(...keys)];
    return written && document && resolveWritten(written, dirname(document.file.path), this.place.host.home);
  }

  /** Sets a value in the project, in a file that no other overrides. */
  edit(keys: KeyPath, value: unknown): Edit[] {
    const winner = this.documentOf(...keys);
    const fallback = this.isUntrusted || !this.dotFolders[0] ? this.userPath : join(this.dotFolders[0], 'config.toml');
    const path = winner && this.dotFolders.includes(dirname(winner.file.path)) ? winner.file.path : fallback;
    return [{ type: 'set', path, keys, value }];
  }

  read(path: string): DataDocument | undefined {
    if (this.scan) return this.scan.readToml(path, WILL_NOT_START);
    const file = readIfPossible(this.place.tree, path);
    const document = file && parseToml(file);
    return document?.problem ? undefined : document;
  }

  private readAll(paths: readonly string[]): DataDocument[] {
    return paths.flatMap((path) => this.read(path) ?? []);
  }

  private projectRoot({ project_root_markers: markers }: JsonObject): string | undefined {
    const { tree, cwd, gitRoot } = this.place;
    if (markers === undefined) return gitRoot;
    return ancestors(cwd).find((folder) => asStrings(markers).some((name) => tree.kind(join(folder, name))));
  }

  private trustLevel(settings: JsonObject): string | undefined {
    const projects = Object.entries(asObject(settings.projects));
    const entry = [this.place.cwd, this.projectFolders[0] ?? this.place.cwd, this.mainCheckout ?? this.place.cwd]
      .flatMap((folder) => [folder, this.place.tree.realPath(folder)])
      .map((folder) => projects.find(([path]) => comparable(path) === comparable(folder)))
      .find(Boolean);
    return asString(valueAt(entry?.[1], ['trust_level']));
  }
}
