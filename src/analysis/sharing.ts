import { dirname, isAbsolute } from 'node:path';
import { groupBy } from '../base/collections';
import { lazy } from '../base/memo';
import { ancestors, isInside, relativeSlashed } from '../files/paths';
import { readIfPossible, type FileTree } from '../files/tree';
import type { Visibility } from '../files/visibility';
import { groupOf, type Choice, type ScannedItem } from '../report/item';
import { totalOf } from '../report/totals';
import { isInRepository, outsideItems, type Reading } from './outside';
import type { AnalysisRequest } from './request';

/**
 * `shared`: git tracks it or would, so it may be named in a file for others.
 * `personal`: it is the user's own, so it may be sent when they ask, and is stored only in their cache.
 * `outside`: the repository leads to it outside itself, so it is neither sent nor stored.
 */
export type Audience = 'shared' | 'personal' | 'outside';

/** Context Rent's own files are read whether or not git ignores them. */
const OWN_FILE = /(^|\/)(\.context-rent\/|context-rent\.(ya?ml|catalogs\.json)$)/;

/** The one rule for where text may go. Telling shared from personal runs git; telling what is outside does not. */
export class Sharing {
  private readonly outside = lazy(() => outsideItems(this.reading));
  private readonly bySubject = lazy(() => groupBy(this.reading.setup.items, ({ choice }) => choice?.subject));
  /** One call of git for all that was read. */
  private readonly visibility = lazy(() => {
    const { setup, paths } = this.reading;
    this.git.lookUp([...paths].filter((path) => this.isOwn(path) && setup.context.tree.kind(path)));
    return this.git;
  });

  constructor(
    private readonly reading: Reading,
    private readonly git: Visibility,
  ) {}

  of(item: ScannedItem): Audience {
    if (this.outside().has(item)) return 'outside';
    const paths = [...(item.source ? [item.source.path] : []), ...(item.textFrom ?? [])];
    return item.scope !== 'user' && paths.every((path) => this.isShared(path)) ? 'shared' : 'personal';
  }

  isInScope(item: ScannedItem, scope: AnalysisRequest['scope'] = 'all'): boolean {
    return scope === 'all' || (item.scope === 'project' && (scope !== 'shared' || this.of(item) === 'shared'));
  }

  /** A tool's text may come from code that lies elsewhere than its server's entry. */
  ofChoice({ subject, source, site, isForeign }: Choice): Audience {
    const items = this.bySubject().get(subject) ?? [];
    const paths = [source?.path, site?.file.path].filter((path) => path !== undefined);
    const others = paths.filter((path) => !items.some((item) => item.source?.path === path));
    // A catalog that the user names is theirs, wherever it lies.
    const isNamed = isForeign === true && items.length === 0;
    if (items.some((item) => this.outside().has(item)) || (!isNamed && others.some((path) => !this.isOwn(path))))
      return 'outside';
    return items.every((item) => this.of(item) === 'shared') && others.every((path) => this.isShared(path))
      ? 'shared'
      : 'personal';
  }

  /** The real path of an outside item's text. */
  outsideAt(item: ScannedItem): string | undefined {
    const path = this.outside().get(item);
    return path && this.reading.setup.nameOf(path);
  }

  /** For a file or a folder. */
  isShared(path: string): boolean {
    if (!this.isOwn(path)) return false;
    const { tree, root } = this.reading.setup.context;
    const real = tree.realPath(path);
    const visibility = this.visibility();
    // A clone in an ignored folder has its own git, which knows nothing of that.
    const clones = ancestors(dirname(real), root).filter((folder) => folder !== root && visibility.isRoot(folder));
    const mode = readIfPossible(tree, real)?.mode;
    return visibility.isShared({ path: real, mode }) && !clones.some((folder) => visibility.isIgnored(folder));
  }

  /** Asks git once for all of them. */
  sharedAmong(paths: readonly string[]): string[] {
    this.visibility().lookUp(paths.filter((path) => this.isOwn(path)));
    return paths.filter((path) => this.isShared(path));
  }

  /** The items with what is not shared as one unnamed row in each group, so that every total stands. */
  folded(items: readonly ScannedItem[], keepsPersonal = false): ScannedItem[] {
    const isKept = (item: ScannedItem): boolean =>
      keepsPersonal ? !this.outside().has(item) : this.of(item) === 'shared';
    const hidden = items.filter((item) => !isKept(item) && item.tokens !== 0);
    const rows = [...groupBy(hidden, groupOf)].map(([group, members]): ScannedItem => ({
      id: `personal:${group}`,
      kind: members[0].plugin === undefined ? members[0].kind : 'plugin',
      name: keepsPersonal ? 'Items outside the repository' : 'Personal items',
      scope: 'user',
      load: 'always',
      tokens: totalOf(members),
    }));
    const unmeasured = rows
      .filter((row) => hidden.some((item) => item.tokens === null && groupOf(item) === groupOf(row)))
      .map((row) => ({ ...row, id: `${row.id}#2`, tokens: null }));
    return [...items.filter(isKept), ...rows.filter(({ tokens }) => tokens !== 0), ...unmeasured];
  }

  /** The same tree, in which only what git shares can be read. */
  sharedPartOf(tree: FileTree): FileTree {
    const { root } = this.reading.setup.context;
    const canRead = (path: string): boolean =>
      this.isShared(path) || (this.isOwn(path) && OWN_FILE.test(relativeSlashed(root, tree.realPath(path))));
    return { ...tree, read: (path) => (tree.kind(path) && canRead(path) ? tree.read(path) : undefined) };
  }

  /** In the repository both as it is spelt and where its links lead. */
  private isOwn(path: string): boolean {
    const { setup } = this.reading;
    const { root, tree } = setup.context;
    return isAbsolute(path) && isInside(root, path) && isInRepository(setup, tree.realPath(path));
  }
}
