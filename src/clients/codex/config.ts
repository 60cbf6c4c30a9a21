import { dirname, join } from 'node:path';
import { asObject, asString, asStrings, mergeDeep, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { homeFolder, type Host } from '../../files/host';
import { ancestors, comparable, resolveWritten } from '../../files/paths';
import { readIfPossible } from '../../files/tree';
import type { DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { parseToml } from '../../formats/toml';
import type { Place } from '../client';
import type { Scan } from '../shared/scan';
import { mainCheckout } from '../shared/worktree';

export function codexHome(host: Host): string {
  return homeFolder(host, 'CODEX_HOME', '.codex');
}

/** The user's `config.toml` and those of the project, merged field by field. */
export class Config {
  readonly home: string;
  readonly userPath: string;
  readonly user?: DataDocument;
  /** From the project's root down to the working folder. */
  readonly projectFolders: readonly string[];
  /** The project's `.codex` folders, in the same order. */
  readonly dotFolders: readonly string[];
  /** Set in a linked worktree, which takes its hooks and its trust from there. */
  readonly mainCheckout?: string;
  /** Absent until the user has answered Codex's question. */
  readonly trust?: string;
  /** Lowest precedence first. */
  readonly documents: readonly DataDocument[];
  private readonly merged: JsonObject;

  /** Without a scan, broken files are passed over in silence. */
  constructor(
    private readonly place: Place,
    private readonly scan?: Scan,
  ) {
    scan?.variable('CODEX_HOME');
    this.home = codexHome(place.host);
    this.userPath = join(this.home, 'config.toml');
    this.user = this.read(this.userPath);
    this.projectFolders = ancestors(place.cwd, this.projectRoot() ?? place.cwd).reverse();
    this.dotFolders = this.projectFolders.map((folder) => join(folder, '.codex')).filter((path) => path !== this.home);
    this.mainCheckout = mainCheckout(place);
    this.trust = this.trustLevel();
    const ofProject = this.isUntrusted ? [] : this.dotFolders.map((folder) => this.read(join(folder, 'config.toml')));
    this.documents = [this.user, ...ofProject].flatMap((document) => document ?? []);
    this.merged = this.documents.reduce<JsonObject>((all, { value }) => mergeDeep(all, asObject(value)), {});
  }

  get isUntrusted(): boolean {
    return this.trust === 'untrusted';
  }

  value(...keys: KeyPath): unknown {
    return valueAt(this.merged, keys);
  }

  /** The file whose value wins. */
  documentOf(...keys: KeyPath): DataDocument | undefined {
    return this.documents.findLast(({ value }) => valueAt(value, keys) !== undefined);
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
    return [{ type: 'set', path: winner && winner !== this.user ? winner.file.path : fallback, keys, value }];
  }

  read(path: string): DataDocument | undefined {
    const file = this.scan ? this.scan.read(path) : readIfPossible(this.place.tree, path);
    const document = file && parseToml(file);
    if (document && this.scan) return this.scan.accept(document, 'which will not start until it is mended');
    return document?.problem ? undefined : document;
  }

  private projectRoot(): string | undefined {
    const { tree, cwd, gitRoot } = this.place;
    const markers = valueAt(this.user?.value, ['project_root_markers']);
    if (markers === undefined) return gitRoot;
    return ancestors(cwd).find((folder) => asStrings(markers).some((name) => tree.kind(join(folder, name))));
  }

  private trustLevel(): string | undefined {
    const projects = Object.entries(asObject(valueAt(this.user?.value, ['projects'])));
    const entry = [this.place.cwd, this.projectFolders[0] ?? this.place.cwd, this.mainCheckout ?? this.place.cwd]
      .flatMap((folder) => [folder, this.place.tree.realPath(folder)])
      .map((folder) => projects.find(([path]) => comparable(path) === comparable(folder)))
      .find(Boolean);
    return asString(valueAt(entry?.[1], ['trust_level']));
  }
}
