import { lstatSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import QuickLRU from 'quick-lru';
import { groupBy, unique } from '../base/collections';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { lazy, memoByKey } from '../base/memo';
import { attempt } from './disk';
import { commitOf, commitTime, gitIn, isBlob, recordsOf, type Git } from './git';
import type { Host } from './host';
import { ancestors, isInside } from './paths';
import { decodeFile, readIfPossible, TOO_LARGE, withBom, withLineEnds } from './tree';
import type { EntryKind, FileTree, TextFile, Unreadable } from './tree';
import { findGitRoot } from './walk';

const MODES = { folder: '040000', link: '120000', submodule: '160000' } as const;
const LINK_HOPS = 40;

/** One commit's entries by absolute path. A file's content is fetched when it is first read. */
class Commit {
  readonly entries = new Map<string, { readonly mode: string; readonly object: string }>();
  readonly submodules: string[] = [];
  /** All but the root. Not by `dirname`, which takes most of the time in a large repository. */
  readonly byFolder = lazy(() =>
    groupBy([...this.entries.keys(), ...this.submodules].slice(1), (path) => path.slice(0, path.lastIndexOf(sep) + 1)),
  );
  readonly time = lazy(() => commitTime(this.git, this.root, this.id));
  /** By the object, and then by the path under which it is read. */
  readonly file = memoByKey((object) => {
    const data = this.git(['cat-file', 'blob', object], LIMITS.fileBytes);
    return memoByKey((path): TextFile | Unreadable => (data ? decodeFile(path, data) : { path, problem: TOO_LARGE }));
  });

  constructor(
    private readonly git: Git,
    readonly root: string,
    private readonly id: string,
  ) {
    this.entries.set(root, { mode: MODES.folder, object: id });
    const prefix = join(root, sep);
    for (const record of recordsOf(git, ['ls-tree', '-r', '-t', '-z', '--full-tree', id])) {
      const tab = record.indexOf('\t');
      const [mode = '', , object = ''] = record.slice(0, tab).split(' ');
      const path = prefix + record.slice(tab + 1).replaceAll('/', sep);
      if (mode === MODES.submodule) this.submodules.push(path);
      else this.entries.set(path, { mode, object });
    }
  }
}

/** Projects as they were at a git revision. The last few commits are kept, so that they are read once. */
export class Revisions {
  private readonly commits = new QuickLRU<string, Commit>({ maxSize: 3 });

  constructor(private readonly host: Host) {}

  /** What git does not hold comes from `disk`: files outside the repository, submodules, and older ignored files. */
  treeAt(folder: string, revision: string, disk: FileTree): FileTree {
    const start = disk.realPath(folder);
    const root = findGitRoot(disk, start);
    if (!root) throw new InputError(`${folder}: is not in a git repository, so it has no revision ${revision}`);
    const git = gitIn(root, this.host);
    const id = commitOf(git, revision);
    const key = `${id}:${root}`;
    const commit = this.commits.get(key) ?? new Commit(git, root, id);
    this.commits.set(key, commit);
    const ignored = recordsOf(git, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
    return treeOf(commit, new Set(ignored.map((path) => resolve(root, path))), new Set(ancestors(start, root)), disk);
  }
}

/** `folders` are there even if the commit lacks them, so that a project that is newer starts out empty. */
function treeOf(commit: Commit, ignored: ReadonlySet<string>, folders: ReadonlySet<string>, disk: FileTree): FileTree {
  const { root, entries } = commit;
  const kept = new Set([join(root, '.git'), ...commit.submodules]);
  const keptParents = new Set([...kept, ...ignored].flatMap((path) => ancestors(dirname(path), root)));
  const isOnDisk = memoByKey((real): boolean => {
    if (entries.has(real)) return false;
    if (!isInside(root, real) || keptParents.has(real)) return true;
    const isBelow = (paths: ReadonlySet<string>): boolean => ancestors(real, root).some((path) => paths.has(path));
    return isBelow(kept) || (isBelow(ignored) && existedAt(real, commit.time()));
  });

  const realPaths = new Map<string, string>();
  const realPath = (path: string, hops = 0): string => {
    if (dirname(path) === path || hops > LINK_HOPS) return path;
    const real = realPaths.get(path) ?? followed(join(realPath(dirname(path), hops), basename(path)), hops);
    realPaths.set(path, real);
    return real;
  };
  const followed = (path: string, hops: number): string => {
    const entry = entries.get(path);
    if (entry?.mode !== MODES.link) return isOnDisk(path) ? disk.realPath(path) : path;
    const target = commit.file(entry.object)(path);
    return 'text' in target ? realPath(resolve(dirname(path), target.text), hops + 1) : path;
  };
  const kind = (path: string): EntryKind | undefined => {
    const real = realPath(path);
    const mode = entries.get(real)?.mode;
    if (mode === undefined && folders.has(real)) return 'folder';
    if (mode === undefined) return isOnDisk(real) ? disk.kind(real) : undefined;
    // A link that is left after resolving is part of a loop.
    return mode === MODES.link ? undefined : mode === MODES.folder ? 'folder' : 'file';
  };
  return {
    kind,
    realPath: (path) => (kind(path) ? realPath(path) : path),
    read(path): TextFile | Unreadable | undefined {
      const real = realPath(path);
      const entry = entries.get(real);
      if (entry && kind(path) !== 'file') return undefined;
      if (entry) {
        // Most files are as they were, and asking git for one takes a process.
        const today = readIfPossible(disk, path);
        if (today && isBlob(Buffer.from(withBom(today)), entry.object)) return today;
        return asCheckedOut(commit.file(entry.object)(path), disk);
      }
      const file = isOnDisk(real) ? disk.read(real) : undefined;
      return file && real !== path ? { ...file, path } : file;
    },
    list(folder): readonly string[] {
      const real = realPath(folder);
      if (kind(real) !== 'folder') return [];
      const onDisk = disk.list(real).filter((name) => !isInside(root, real) || isOnDisk(join(real, name)));
      const committed = commit.byFolder().get(join(real, sep)) ?? [];
      return unique([...committed.map((path) => basename(path)), ...onDisk]).sort();
    },
  };
}

/** Git has no history of an ignored file, so its dates decide. A folder is judged by the files in it. */
function existedAt(path: string, time: number): boolean {
  const stats = attempt(() => lstatSync(path));
  // The time of birth is zero where the file system keeps none.
  return stats !== undefined && (stats.isDirectory() || Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs) < time);
}

/** Where git checks files out with CRLF, the line ends are no change since the commit. */
function asCheckedOut(file: TextFile | Unreadable, disk: FileTree): TextFile | Unreadable {
  if (!('text' in file) || file.text.includes('\r')) return file;
  const today = readIfPossible(disk, file.path)?.text ?? '';
  return today.includes('\r\n') && !/(?<!\r)\n/.test(today) ? withLineEnds(file, '\r\n') : file;
}
