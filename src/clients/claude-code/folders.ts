import { join } from 'node:path';
import { ancestors } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { Place } from '../client';
import { isMarkdown, isMarkdownInAnyCase } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { mainCheckout } from '../shared/worktree';

/**
 * `.claude/<name>` of the working folder and its parents, nearest first, up to the git root or the home folder.
 * A worktree that has no such folder gets the main checkout's.
 */
export function projectFolders({ context }: { readonly context: Place }, name: string): string[] {
  const { cwd, gitRoot, host, tree } = context;
  const folders = ancestors(cwd, gitRoot);
  const home = folders.indexOf(host.home);
  const main = gitRoot && !tree.kind(join(gitRoot, '.claude', name)) ? mainCheckout(context) : undefined;
  return [...(home < 0 ? folders : folders.slice(0, home)), ...(main ? [main] : [])].map((folder) =>
    join(folder, '.claude', name),
  );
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
