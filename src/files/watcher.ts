import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { PathObserver } from './disk';
import { Poller } from './poller';

const QUIET_MS = 60;
/** A checkout writes in bursts. After this many events the watcher waits longer for the next. */
const BURST_EVENTS = 20;
const BURST_QUIET_MS = 400;
const LONGEST_WAIT_MS = 5_000;

interface Interest {
  readonly names: Set<string>;
  listed: boolean;
}

/**
 * Watches exactly what an analysis looked at, through Node: the editor's watchers miss new nested folders,
 * link targets and folders that do not exist yet. A path is watched by way of its parent, which survives
 * write-and-rename, and a missing one by way of its nearest existing parent.
 * On Windows it polls instead, since a watched folder there keeps everyone from renaming the folders above it.
 */
export class Watcher {
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private interests = new Map<string, Interest>();
  private previous = new Map<string, Interest>();
  private timer?: NodeJS.Timeout;
  private burst = { events: 0, since: 0 };
  private gitLock?: string;

  private readonly poller?: Poller;

  constructor(
    private readonly onChange: () => void,
    platform = process.platform,
  ) {
    if (platform === 'win32') this.poller = new Poller(() => this.noteChange());
  }

  /** Called before a path is read, so no change can fall between the reading and the watching. */
  readonly observe: PathObserver = (path, access) => {
    if (access === 'listing') this.interestIn(path).listed = true;
    else if (dirname(path) !== path) this.interestIn(dirname(path)).names.add(basename(path));
    this.poller?.add(path, access);
  };

  /** Runs an analysis, and afterwards watches only what that one looked at. */
  async track<T>(analyse: () => Promise<T>): Promise<T> {
    // This analysis will see what the waiting events were about, as after a save in the editor.
    if (this.burst.events <= BURST_EVENTS) this.endBurst();
    [this.previous, this.interests] = [this.interests, new Map<string, Interest>()];
    try {
      return await analyse();
    } finally {
      this.previous = new Map();
      this.poller?.keep((path, access) =>
        access === 'listing' ? this.interests.get(path)?.listed === true : this.concerns(path),
      );
      for (const folder of this.watchers.keys()) if (!this.interests.has(folder)) this.forget(folder);
    }
  }

  /** While git holds this lock, a checkout is still writing. */
  waitFor(gitRoot: string | undefined): void {
    this.gitLock = gitRoot && join(gitRoot, '.git', 'index.lock');
  }

  concerns(path: string): boolean {
    return [this.interests, this.previous].some((interests) => {
      const interest = interests.get(dirname(path));
      return interest !== undefined && (interest.listed || interest.names.has(basename(path)));
    });
  }

  dispose(): void {
    this.poller?.dispose();
    clearTimeout(this.timer);
    for (const folder of this.watchers.keys()) this.forget(folder);
  }

  private interestIn(folder: string): Interest {
    const known = this.interests.get(folder);
    if (known) return known;
    const interest = { names: new Set<string>(), listed: false };
    this.interests.set(folder, interest);
    // The folder itself may be created, replaced or deleted.
    this.observe(folder, 'entry');
    if (!this.poller && !this.watchers.has(folder) && fs.existsSync(folder)) this.watch(folder);
    return interest;
  }

  private watch(folder: string): void {
    try {
      const watcher = fs.watch(folder, (event, name) => this.onEvent(folder, event, name));
      this.watchers.set(
        folder,
        watcher.on('error', () => this.forget(folder)),
      );
    } catch {
      // Denied, or out of watches. Saving and focusing the window still refresh.
    }
  }

  private forget(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }

  private onEvent(folder: string, event: string, name: string | null): void {
    const path = join(folder, name ?? '');
    if (name !== null && !this.concerns(path)) return;
    if (event === 'rename' && this.watchers.has(path)) {
      // A watcher follows the old folder, not its name.
      for (const watched of this.watchers.keys()) if (watched.startsWith(path)) this.forget(watched);
    }
    this.noteChange();
  }

  private noteChange(): void {
    if (this.burst.events++ === 0) this.burst.since = Date.now();
    if (!this.isOverdue()) this.settle();
  }

  private isOverdue(): boolean {
    return Date.now() - this.burst.since > LONGEST_WAIT_MS;
  }

  private endBurst(): void {
    clearTimeout(this.timer);
    this.burst = { events: 0, since: 0 };
  }

  private settle(): void {
    clearTimeout(this.timer);
    const fire = (): void => {
      if (this.gitLock && !this.isOverdue() && fs.existsSync(this.gitLock)) return this.settle();
      this.endBurst();
      this.onChange();
    };
    this.timer = setTimeout(fire, this.burst.events > BURST_EVENTS ? BURST_QUIET_MS : QUIET_MS);
  }
}
