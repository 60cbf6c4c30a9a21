import { basename, dirname, join } from 'node:path';
import { groupBy } from '../base/collections';
import { InputError } from '../base/errors';
import { memoByKey } from '../base/memo';
import { gitIn } from './git';
import type { Host } from './host';
import { isInIgnoreFiles } from './ignoreFiles';
import { ancestors, relativeSlashed } from './paths';
import type { FileTree, TextFile } from './tree';
import { findGitRoot } from './walk';

const LINK_MODE = '120000';
/** No pattern matches, or the last one that does is an exception. */
const NOT_IGNORED = /^::\t|^.*?:\d+:!/;

/** The permissions of a file that not everyone may read. */
export function restrictedMode({ mode }: Pick<TextFile, 'mode'>): number | undefined {
  return mode === undefined || mode & 0o004 ? undefined : mode & 0o666;
}

/** Asks git itself, since its index, the user's global ignore file and `info/exclude` all have a say. */
export class Visibility {
  private readonly ignored = new Map<string, boolean>();
  private readonly entryOf = memoByKey((path) => {
    const root = this.rootOf(path);
    return root && this.git(root, ['ls-files', '--stage', '--', `:(literal)${relativeSlashed(root, path)}`])?.[0];
  });

  constructor(
    private readonly tree: FileTree,
    /** Without one, git is not run, and the ignore files decide. */
    private readonly host: Host | undefined,
    private readonly project: string,
  ) {}

  /** Whether text that goes from `file` to `path` is committed, or kept out of commits, as it was. */
  isKept(file: TextFile, path: string): boolean {
    const to = this.realPath(path);
    if (this.rootOf(file.path) !== this.rootOf(to)) return false;
    return this.isShared(file) !== this.isIgnored(to);
  }

  /** Whether git has the file or would take it, and nothing marks it as personal. */
  isShared(file: Pick<TextFile, 'path' | 'mode'>): boolean {
    const isOwnerOnly = this.rootOf(file.path) !== undefined && restrictedMode(file) !== undefined;
    const isPersonal = isOwnerOnly || basename(file.path).includes('.local.');
    return !(isPersonal || this.isIgnored(file.path)) || Boolean(this.entryOf(file.path));
  }

  isRoot(folder: string): boolean {
    return this.tree.kind(join(folder, '.git')) !== undefined;
  }

  isTracked(path: string): boolean {
    return Boolean(this.entryOf(this.tree.realPath(path)));
  }

  /** Git without link support checks a link out as a text file, and would commit an edit as the link's target. */
  isLinkInGit(path: string): boolean {
    return this.entryOf(this.tree.realPath(path))?.startsWith(LINK_MODE) ?? false;
  }

  /** Asks about many paths in one call. */
  lookUp(paths: readonly string[]): void {
    const unknown = paths.map((path) => this.realPath(path)).filter((path) => !this.ignored.has(path));
    for (const [root, group] of groupBy(unknown, (path) => this.rootOf(path))) {
      const names = group.map((path) => `./${relativeSlashed(root ?? '', path)}`);
      const matches = root && this.git(root, ['check-ignore', '--verbose', '--non-matching', '--', ...names]);
      for (const [index, path] of group.entries()) {
        const match = matches?.[index];
        this.ignored.set(path, match ? !NOT_IGNORED.test(match) : this.isListed(path));
      }
    }
  }

  isIgnored(path: string): boolean {
    this.lookUp([path]);
    return this.ignored.get(this.realPath(path)) ?? false;
  }

  /** Where git cannot say. A project without a repository will get one. */
  private isListed(path: string): boolean {
    const names = ['.git/info/exclude', '.gitignore'];
    return ancestors(dirname(path), this.project).some((folder) => isInIgnoreFiles(this.tree, folder, names, path));
  }

  /** The lines of its output; `undefined` where git is missing or refuses the repository. */
  private git(root: string, args: readonly string[]): string[] | undefined {
    try {
      return this.host && gitIn(root, this.host)(args)?.toString().split('\n');
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  private rootOf(path: string): string | undefined {
    return findGitRoot(this.tree, dirname(path));
  }

  /** A new file goes wherever its parents' links lead. */
  private realPath(path: string): string {
    const existing = ancestors(path).find((step) => this.tree.kind(step)) ?? path;
    return join(this.tree.realPath(existing), path.slice(existing.length));
  }
}
