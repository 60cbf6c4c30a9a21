import { join } from 'node:path';
import { unique } from '../../base/collections';
import { lazy, memoByKey } from '../../base/memo';
import { filesWith, gitIn, recordsOf } from '../../files/git';
import type { Host } from '../../files/host';
import { relativeSlashed } from '../../files/paths';
import { readIfPossible, type FileTree, type TextFile } from '../../files/tree';
import { DOCUMENT } from './passages';

/** The project's files on both sides of a change. Paths are absolute and real. */
export class Repository {
  readonly changed: ReadonlySet<string>;
  /** Those that git has or would take. */
  readonly files = lazy(() => this.list('ls-files', '-z', '--cached', '--others', '--exclude-standard'));
  private readonly tracked = memoByKey(
    (path) => this.list('ls-tree', '-z', this.commit ?? '', '--', `:(literal)${this.nameOf(path)}`).length > 0,
  );

  /** Only the paths in `touched` differ. Without a host, git is not run and nothing is searched. */
  constructor(
    readonly root: string,
    readonly before: FileTree,
    readonly after: FileTree,
    touched: readonly string[],
    readonly host?: Host,
    private readonly commit?: string,
  ) {
    // A link's text is its target's, which is listed itself if it changed.
    this.changed = new Set(touched.filter((path) => after.realPath(path) === path));
  }

  /** A file that git ignores is never listed as changed. */
  isEdited(path: string): boolean {
    return this.changed.has(path) || !this.before.kind(path);
  }

  nameOf(path: string): string {
    return relativeSlashed(this.root, path);
  }

  /** False where the earlier side is no commit. */
  wasTracked(path: string): boolean {
    return this.commit !== undefined && this.tracked(path);
  }

  now(path: string): TextFile | undefined {
    return readIfPossible(this.after, path);
  }

  earlier(path: string): TextFile | undefined {
    return readIfPossible(this.before, path);
  }

  /** The text files that hold one of the strings. A document's change may not be on disk yet. */
  async mentioning(strings: readonly string[], pattern?: string): Promise<TextFile[]> {
    const tracked = this.host ? await filesWith(this.root, this.host, strings, pattern) : [];
    return unique([...tracked, ...[...this.changed].filter((path) => DOCUMENT.test(path))])
      .flatMap((path) => this.now(path) ?? [])
      .filter(({ text }) => strings.some((string) => text.includes(string)));
  }

  private list(...args: string[]): string[] {
    return this.host ? recordsOf(gitIn(this.root, this.host), args).map((name) => join(this.root, name)) : [];
  }
}
