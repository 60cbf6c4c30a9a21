import { join } from 'node:path';
import { unique } from '../../base/collections';
import { lazy, memoByKey } from '../../base/memo';
import { recordsOf, type Git } from '../../files/git';
import { relativeSlashed } from '../../files/paths';
import { readIfPossible, type FileTree, type TextFile } from '../../files/tree';
import { DOCUMENT } from './passages';

/** The project's files on both sides of a change. Paths are absolute and real. */
export class Repository {
  readonly changed: ReadonlySet<string>;
  /** Those that git has or would take. */
  readonly files = lazy(() => this.list('ls-files', '-z', '--cached', '--others', '--exclude-standard'));
  private readonly tracked = memoByKey(
    (path) =>
      this.list('ls-tree', '-z', this.commit ?? '', '--', `:(literal)${relativeSlashed(this.root, path)}`).length > 0,
  );

  /** Only the paths in `touched` differ. Without git, nothing is searched. */
  constructor(
    readonly root: string,
    readonly before: FileTree,
    readonly after: FileTree,
    touched: readonly string[],
    readonly git?: Git,
    private readonly commit?: string,
  ) {
    this.changed = new Set(touched);
  }

  removed(): string[] {
    return [...this.changed].filter((path) => !this.after.kind(path));
  }

  /** Whether the commit has the file; `undefined` where the earlier side is no commit. */
  wasTracked(path: string): boolean | undefined {
    return this.commit === undefined ? undefined : this.tracked(path);
  }

  now(path: string): TextFile | undefined {
    return readIfPossible(this.after, path);
  }

  earlier(path: string): TextFile | undefined {
    return readIfPossible(this.before, path);
  }

  /** The text files that hold one of the strings. A document's change may not be on disk yet. */
  mentioning(strings: readonly string[], ...patterns: string[]): TextFile[] {
    const query = strings.flatMap((string) => ['-e', string]);
    const found = strings.length > 0 ? this.list('grep', '-lzIF', '--untracked', ...query, '--', ...patterns) : [];
    return unique([...found, ...[...this.changed].filter((path) => DOCUMENT.test(path))])
      .flatMap((path) => (this.after.realPath(path) === path && this.now(path)) || [])
      .filter(({ text }) => strings.some((string) => text.includes(string)));
  }

  private list(...args: string[]): string[] {
    return this.git ? recordsOf(this.git, args).map((name) => join(this.root, name)) : [];
  }
}
