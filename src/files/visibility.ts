import { basename, dirname, join } from 'node:path';
import { InputError } from '../base/errors';
import { memoByKey } from '../base/memo';
import { gitIn, recordsOf } from './git';
import type { Host } from './host';
import { isInIgnoreFiles } from './ignoreFiles';
import { ancestors, relativeSlashed } from './paths';
import type { FileTree, TextFile } from './tree';
import { findGitRoot } from './walk';

const LINK_MODE = '120000';

/** The permissions of a file that not everyone may read. */
export function restrictedMode({ mode }: TextFile): number | undefined {
  return mode === undefined || mode & 0o004 ? undefined : mode & 0o666;
}

/** Asks git itself, since its index, the user's global ignore file and `info/exclude` all have a say. */
export class Visibility {
  /** `undefined` where git is missing or refuses the repository. */
  private readonly answers = memoByKey((question): string[] | undefined => {
    const [root = '', ...args] = JSON.parse(question) as string[];
    try {
      return recordsOf(gitIn(root, this.host), args);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  });

  constructor(
    private readonly tree: FileTree,
    private readonly host: Host,
    private readonly project: string,
  ) {}

  /** Whether text that goes from `file` to `path` is committed, or kept out of commits, as it was. */
  isKept(file: TextFile, path: string): boolean {
    const to = this.realPath(path);
    if (this.rootOf(file.path) !== this.rootOf(to)) return false;
    const isOwnerOnly = this.rootOf(to) !== undefined && restrictedMode(file) !== undefined;
    const isPersonal = isOwnerOnly || basename(file.path).includes('.local.');
    const isTaken = this.entryOf(file.path) !== undefined || !(isPersonal || this.isIgnored(file.path));
    return isTaken !== this.isIgnored(to);
  }

  /** Git without link support checks a link out as a text file, and would commit an edit as the link's target. */
  isLinkInGit(path: string): boolean {
    return this.entryOf(this.tree.realPath(path))?.startsWith(LINK_MODE) ?? false;
  }

  private isIgnored(path: string): boolean {
    const matches = this.ask(path, (name) => ['check-ignore', '--', `./${name}`]);
    if (matches) return matches.length > 0;
    // A project without a repository will get one.
    return ancestors(dirname(path), this.project).some((folder) =>
      isInIgnoreFiles(this.tree, folder, ['.gitignore'], path),
    );
  }

  private entryOf(path: string): string | undefined {
    return this.ask(path, (name) => ['ls-files', '-z', '--stage', '--', `:(literal)${name}`])?.[0];
  }

  private ask(path: string, argumentsFor: (name: string) => string[]): string[] | undefined {
    const root = this.rootOf(path);
    return root ? this.answers(JSON.stringify([root, ...argumentsFor(relativeSlashed(root, path))])) : undefined;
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
