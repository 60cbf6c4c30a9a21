import { sep } from 'node:path';
import { unique } from '../base/collections';
import { memoByObject } from '../base/memo';
import { isInside } from './paths';
import { fileOfText, readIfPossible, withLineEnds, type FileTree, type TextFile, type Unreadable } from './tree';

/** Text by path, in place of what is on disk: unsaved typing or planned edits. */
export type Overlay = Readonly<Record<string, string>>;

export function overlayOf(changes: readonly { path: string; after: string }[], base: Overlay = {}): Overlay {
  return { ...base, ...Object.fromEntries(changes.map(({ path, after }) => [path, after])) };
}

export function withOverlay(base: FileTree, overlay: Overlay): FileTree {
  const paths = Object.keys(overlay);
  if (paths.length === 0) return base;
  // By real path, so that typing in a link's target also changes the link.
  const texts = new Map(Object.entries(overlay).map(([path, text]) => [base.realPath(path), text]));
  const created = paths.filter((path) => base.kind(path) === undefined);
  const createdBelow = (folder: string): string[] =>
    created.filter((path) => path !== folder && isInside(folder, path));
  return {
    ...base,
    kind: (path) =>
      base.kind(path) ?? (created.includes(path) ? 'file' : createdBelow(path).length > 0 ? 'folder' : undefined),
    read(path): TextFile | Unreadable | undefined {
      const text = texts.get(base.realPath(path));
      if (text === undefined) return base.read(path);
      const saved = readIfPossible(base, path);
      return saved?.text === text ? saved : { ...fileOfText(path, text, saved?.bom), mode: saved?.mode };
    },
    list(folder): readonly string[] {
      const added = createdBelow(folder).map((path) => path.slice(folder.length).split(sep).find(Boolean) ?? '');
      return added.length === 0 ? base.list(folder) : unique([...base.list(folder), ...added]).sort();
    },
  };
}

/** The same tree, which adds each path that is read to `paths`. */
export function recording(base: FileTree, paths: Set<string>): FileTree {
  return {
    ...base,
    read(path): TextFile | Unreadable | undefined {
      paths.add(path);
      return base.read(path);
    },
  };
}

/** The same tree, in which only the paths that pass `isVisible` exist. */
export function restricted(base: FileTree, isVisible: (path: string) => boolean): FileTree {
  return {
    ...base,
    kind: (path) => (isVisible(path) ? base.kind(path) : undefined),
    read: (path) => (isVisible(path) ? base.read(path) : undefined),
    list: (folder) => (isVisible(folder) ? base.list(folder).filter((name) => isVisible(folder + sep + name)) : []),
  };
}

const withLf = memoByObject((file: TextFile | Unreadable) => ('text' in file ? withLineEnds(file, '\n') : file));

/** The same tree, as a checkout with LF line ends would have it. */
export function withLfLineEnds(base: FileTree): FileTree {
  return {
    ...base,
    read(path): TextFile | Unreadable | undefined {
      const file = base.read(path);
      return file && withLf(file);
    },
  };
}
