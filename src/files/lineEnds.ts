import { memoByObject } from '../base/memo';
import type { FileTree, TextFile, Unreadable } from './tree';

const withLf = memoByObject((file: TextFile): TextFile => {
  if (!file.text.includes('\r\n')) return file;
  const text = file.text.replaceAll('\r\n', '\n');
  return { ...file, text, bytes: file.bytes - (file.text.length - text.length) };
});

/** The same tree, as a checkout with LF line ends would have it. */
export function withLfLineEnds(base: FileTree): FileTree {
  return {
    kind: (path) => base.kind(path),
    list: (folder) => base.list(folder),
    realPath: (path) => base.realPath(path),
    read(path): TextFile | Unreadable | undefined {
      const file = base.read(path);
      return file && 'text' in file ? withLf(file) : file;
    },
  };
}
