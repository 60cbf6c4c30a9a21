import { join } from 'node:path';
import { ancestors, isInside } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { Place } from '../client';
import { isMarkdown, withoutOff, type Listed } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { mainCheckout } from '../shared/worktree';
import type { Settings } from './settings';

export const LOCKED = 'Managed settings allow only those of the organisation and of plugins.';

/**
 * `.claude/<name>` of the working folder and its parents, nearest first, up to the git root or the home folder.
 * A worktree that has no such folder gets the main checkout's.
 */
export function projectFolders({ context }: { readonly context: Place }, name: string): string[] {
  const { cwd, gitRoot, host, tree } = context;
  const folders = ancestors(cwd, gitRoot);
  const home = folders.indexOf(host.home);
  const main = gitRoot && !tree.kind(join(gitRoot, '.claude', name)) ? mainCheckout(context) : undefined;
  const parents = [...(home < 0 ? folders : folders.slice(0, home)), ...(main ? [main] : [])];
  return parents.map((folder) => join(folder, '.claude', name));
}

/** The entries that managed settings allow. The others are added to the scan, with the reason. */
export function unlocked<T extends Listed>(scan: Scan, settings: Settings, kind: 'skills' | 'agents', found: T[]): T[] {
  // Commands are locked even in the managed folder.
  const isManaged = (entry: T): boolean =>
    entry.kind !== 'command' && isInside(settings.managedFolder, entry.file.path);
  return withoutOff(scan, found, (entry) => settings.locks(kind) && !entry.plugin && !isManaged(entry) && LOCKED);
}

/** The Markdown files below a folder, or the file itself. */
export function markdownAt(scan: Scan, path: string, wanted = isMarkdown): TextFile[] {
  return scan.context.tree.kind(path) === 'file' ? scan.readAll([path]) : scan.readFolder(path, wanted);
}
