import fs from 'node:fs';
import { codeOf, InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';
import { memoByKey } from '../base/memo';
import { realPathOnDrive } from './paths';
import { asMeant, decodeFile, TOO_LARGE, type EntryKind, type FileTree, type TextFile, type Unreadable } from './tree';

/** Told of each path before it is looked at, missing ones included, so that a watcher misses nothing. */
export type PathObserver = (path: string, access: 'entry' | 'listing') => void;

/** Within this time a second write may leave the time stamps as they were. */
const STAMP_RESOLUTION_MS = 20;

interface CachedFile {
  readonly stamp: string;
  readonly file: TextFile | Unreadable;
}

/** The disk. Files whose stamps have not changed are not read again. */
export class Disk {
  private files = new Map<string, CachedFile>();
  private olderFiles = new Map<string, CachedFile>();

  /** Forgets the files that no view has read since the last sweep. */
  sweep(): void {
    this.olderFiles = this.files;
    this.files = new Map();
  }

  /** One consistent look: within a view, each path is examined once. */
  view(observe?: PathObserver): FileTree {
    const statOf = memoByKey((path) => {
      observe?.(path, 'entry');
      return attempt(() => fs.statSync(path, { throwIfNoEntry: false }));
    });
    const resolved = memoByKey((path) => attempt(() => fs.realpathSync.native(path)) ?? path);
    const realPath = memoByKey((path) => realPathOnDrive(path, resolved));
    const kind = (path: string): EntryKind | undefined => {
      const stats = statOf(path);
      return stats && (stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other');
    };
    return {
      kind,
      realPath,
      read: memoByKey((path) => {
        const stats = statOf(path);
        if (!stats || stats.isDirectory()) return undefined;
        if (observe && realPath(path) !== path) observe(realPath(path), 'entry');
        return this.read(path, stats);
      }),
      list: memoByKey((folder) => {
        if (kind(folder) !== 'folder') return [];
        observe?.(folder, 'listing');
        return attempt(() => fs.readdirSync(folder).sort()) ?? [];
      }),
    };
  }

  private read(path: string, stats: fs.Stats): TextFile | Unreadable {
    const stamp = `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    const cached = this.files.get(path) ?? this.olderFiles.get(path);
    const file = cached?.stamp === stamp ? cached.file : readRegularFile(path, stats);
    if (Math.abs(Date.now() - stats.ctimeMs) > STAMP_RESOLUTION_MS) this.files.set(path, { stamp, file });
    return file;
  }
}

function readRegularFile(path: string, stats: fs.Stats): TextFile | Unreadable {
  // Opening a pipe would block, and a device may never end.
  if (!stats.isFile()) return { path, problem: 'it is a pipe, socket or device, not a file' };
  if (stats.size > LIMITS.fileBytes) return { path, problem: TOO_LARGE };
  try {
    // Some kernel files claim to be empty and block when read.
    const data = stats.size === 0 ? Buffer.alloc(0) : fs.readFileSync(path);
    return { ...decodeFile(path, data), savedAt: stats.mtimeMs, mode: stats.mode & 0o777 };
  } catch (error) {
    return { path, problem: codeOf(error) === 'EACCES' ? 'permission is denied' : messageOf(error) };
  }
}

/** A file that the user named: failing to read it is bad input. */
export function readInputFile(path: string, tree: FileTree = new Disk().view()): TextFile {
  const file = tree.read(path);
  if (!file) throw new InputError(`${path}: ${tree.kind(path) ? 'is a folder, not a file' : 'no such file'}`);
  if ('problem' in file) throw new InputError(`${path}: ${file.problem}`);
  return asMeant(file);
}

/** Absent where there is no such entry. */
export function changeTimeOf(path: string): number | undefined {
  return attempt(() => fs.lstatSync(path).ctimeMs);
}

/** Link loops, over-long names and denied folders all mean "not there" to an agent. */
export function attempt<V>(action: () => V): V | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
