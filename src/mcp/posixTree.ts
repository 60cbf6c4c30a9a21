import { spawn, type ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, listProcesses, streamsOf } from './processTable';

const SURVEY_MS = 200;
const STEP_MS = 25;
/** When our end of its pipe closes, it kills the last list that it was given. */
const WATCHDOG = 'while read -r line; do ids=$line; done; [ -z "$ids" ] || kill -s KILL -- $ids';

/**
 * Follows the descendants of a server that leads its own session, including those that leave it.
 * A watchdog ends them if we die first: no exit handler runs on SIGKILL or when a worker is terminated.
 */
export class PosixTree {
  private members = new Map<number, number>();
  private born?: number;
  private sessionLives = true;
  private readonly streams: readonly string[];
  private readonly watchdog: ChildProcess;
  private readonly timer = setInterval(() => this.survey(), SURVEY_MS);

  constructor(private readonly root: number) {
    this.streams = streamsOf(root);
    this.watchdog = spawn('/bin/sh', ['-c', WATCHDOG], {
      detached: true,
      env: {},
      cwd: '/',
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.watchdog.on('error', () => undefined).stdin?.on('error', () => undefined);
    this.survey();
  }

  /** Asks politely first, since a wrapper such as `docker run` must pass the request on. */
  async end(closeInput: () => void): Promise<void> {
    clearInterval(this.timer);
    this.survey();
    closeInput();
    await this.drain(200);
    this.signal('SIGTERM');
    await this.drain(1000);
    await this.drain(1000, () => this.signal('SIGKILL'));
    this.watchdog.stdin?.end();
  }

  private async drain(limitMs: number, eachStep?: () => void): Promise<void> {
    const until = performance.now() + limitMs;
    while (this.targets().length > 0 && performance.now() < until) {
      eachStep?.();
      await sleep(STEP_MS);
      this.survey();
    }
  }

  private signal(name: NodeJS.Signals): void {
    for (const target of this.targets()) attempt(() => process.kill(target, name));
  }

  private targets(): number[] {
    return [...(this.sessionLives ? [-this.root] : []), ...this.members.keys()];
  }

  private survey(): void {
    const all = listProcesses();
    // Without a process table, the group is all that can be reached.
    if (all.length > 0) this.sessionLives &&= all.some(({ leader }) => leader === this.root);
    this.born ??= all.find(({ pid }) => pid === this.root)?.started;
    const younger = all.filter(({ pid, started }) => pid !== process.pid && started >= (this.born ?? 0));
    const found = younger.filter(
      ({ pid, leader, started }) =>
        this.members.get(pid) === started ||
        (this.sessionLives && leader === this.root) ||
        streamsOf(pid).some((stream) => this.streams.includes(stream)),
    );
    const family = new Set(found);
    for (const { pid } of family) {
      for (const other of younger) if (other.parent === pid || other.leader === pid) family.add(other);
    }
    this.members = new Map([...family].map(({ pid, started }) => [pid, started]));
    this.watchdog.stdin?.write(`${this.targets().join(' ')}\n`);
  }
}
