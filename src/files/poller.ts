import fs from 'node:fs';
import { dirname } from 'node:path';
import type { PathObserver } from './disk';

type Access = Parameters<PathObserver>[1];

const PAUSE_MS = 500;
/** With more paths than fit into this time, or on a slow drive, a round takes several turns. */
const TURN_MS = 15;

/** Notices changes by looking again and again, and holds nothing open in between. */
export class Poller {
  /** The look that is longest ago comes first. */
  private readonly looks = new Map<string, { path: string; access: Access; stamp?: string }>();
  private readonly timer = setInterval(() => this.takeTurn(), PAUSE_MS).unref();

  constructor(private readonly onChange: () => void) {}

  /** A path's parent is added before it. Below a missing parent nothing is polled, since the parent must appear first. */
  add(path: string, access: Access): void {
    const parent = dirname(path);
    const hasParent = dirname(parent) === parent || this.looks.get(keyOf(parent, 'entry'))?.stamp !== undefined;
    if (hasParent && !this.looks.has(keyOf(path, access))) this.look(path, access);
  }

  keep(isWanted: (path: string, access: Access) => boolean): void {
    for (const [key, { path, access }] of this.looks) if (!isWanted(path, access)) this.looks.delete(key);
  }

  dispose(): void {
    clearInterval(this.timer);
  }

  private takeTurn(): void {
    const end = performance.now() + TURN_MS;
    for (const { path, access, stamp } of [...this.looks.values()]) {
      if (this.look(path, access) !== stamp) this.onChange();
      if (performance.now() > end) return;
    }
  }

  private look(path: string, access: Access): string | undefined {
    const stamp = stampOf(path, access);
    this.looks.delete(keyOf(path, access));
    this.looks.set(keyOf(path, access), { path, access, stamp });
    return stamp;
  }
}

function keyOf(path: string, access: Access): string {
  return `${access}:${path}`;
}

/** A folder's own dates are left out, since they change with every file in it, wanted or not. */
function stampOf(path: string, access: Access): string | undefined {
  try {
    if (access === 'listing') return fs.readdirSync(path).join('/');
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? 'folder' : `${stats.ino}:${stats.size}:${stats.mtimeMs}`);
  } catch {
    return 'unreadable';
  }
}
