import { resolve } from 'node:path';
import leven from 'leven';
import picomatch from 'picomatch';
import type { FileTree } from '../files/tree';
import { glob } from '../files/walk';

/** The name that is fewest edits away, if at least half of it is the same. */
export function nearestName(written: string, names: Iterable<string>): string | undefined {
  let best: { name: string; edits: number } | undefined;
  for (const name of names) {
    const most = Math.max(name.length, written.length) / 2;
    if (Math.abs(name.length - written.length) > most) continue;
    const edits = leven(written.toLowerCase(), name.toLowerCase());
    if (edits <= most && edits < (best?.edits ?? Infinity)) best = { name, edits };
  }
  return best?.name;
}

/** The path or glob with each missing folder or file replaced by its nearest neighbour, if that matches a file. */
export function nearestPath(tree: FileTree, base: string, written: string): string | undefined {
  const parts = written.split('/');
  for (const [index, part] of parts.entries()) {
    if (picomatch.scan(part).isGlob) break;
    const folder = resolve(base, parts.slice(0, index).join('/'));
    if (tree.kind(resolve(folder, part))) continue;
    parts[index] = nearestName(part, tree.list(folder)) ?? part;
  }
  const mended = parts.join('/');
  return mended !== written && glob(tree, base, mended).files.length > 0 ? mended : undefined;
}

/** A sentence to append, or nothing. */
export function didYouMean(nearest: string | undefined): string {
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}
