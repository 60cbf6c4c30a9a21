import { isInside } from '../../files/paths';
import type { Size } from '../../tokens/counter';
import type { Place } from '../client';
import type { Scan } from '../shared/scan';
import { mainCheckout } from '../shared/worktree';

/** What the client tells the model about working in a worktree. */
const WORKTREE_NOTE: Size = [260, 186, 176];

/** The note, and the longer path of the working folder. Zero outside a worktree. */
export function worktreeTokens(scan: Scan): number {
  const main = mainCheckout(scan.context);
  return main ? scan.size(WORKTREE_NOTE) + scan.count(scan.context.cwd) - scan.count(main) : 0;
}

/** The folder under which the client keeps memory, local settings and its state. All worktrees share it. */
export function repositoryOf(place: Place): string {
  return mainCheckout(place) ?? place.gitRoot ?? place.cwd;
}

/** Whether a parent of the working folder belongs to the main checkout that the worktree lies in. */
export function isAroundWorktree(place: Place, folder: string): boolean {
  const main = mainCheckout(place);
  return main !== undefined && isInside(main, folder) && !isInside(place.gitRoot ?? main, folder);
}
