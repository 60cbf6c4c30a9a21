import { join } from 'node:path';
import { ancestors } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { isMarkdown, isMarkdownInAnyCase } from '../shared/listed';
import type { Scan } from '../shared/scan';

/** `.claude/<name>` of the working folder and its parents, nearest first, up to the git root or the home folder. */
export function projectFolders(scan: Scan, name: string): string[] {
  const { cwd, gitRoot, host } = scan.context;
  const folders = ancestors(cwd, gitRoot);
  const home = folders.indexOf(host.home);
  return (home < 0 ? folders : folders.slice(0, home)).map((folder) => join(folder, '.claude', name));
}

/** The Markdown files below a folder, or the file itself. */
export function markdownAt(scan: Scan, path: string, wanted = isMarkdown): TextFile[] {
  const paths = scan.context.tree.kind(path) === 'file' ? [path] : scan.files(path, wanted);
  return paths.flatMap((found) => scan.read(found) ?? []);
}

/** In a plugin, the extension may be in any letter case. */
export function pluginMarkdownAt(scan: Scan, path: string): TextFile[] {
  return markdownAt(scan, path, isMarkdownInAnyCase);
}
