import { LIMITS } from '../base/limits';

/** Ends an attempt on time-out, cancel, too much output or a fatal fault. Its signal's reason says which. */
export class Deadline {
  private readonly controller = new AbortController();
  private timer?: NodeJS.Timeout;
  private remainingMs: number;
  private resumedAt = 0;
  private receivedBytes = 0;
  readonly signal: AbortSignal;

  constructor(
    private readonly timeoutMs: number,
    cancel?: AbortSignal,
  ) {
    this.signal = AbortSignal.any([this.controller.signal, ...(cancel ? [cancel] : [])]);
    this.remainingMs = timeoutMs;
    this.resume();
  }

  abort(reason: unknown): void {
    clearTimeout(this.timer);
    this.controller.abort(reason);
  }

  /** Counts what the server sends, and tells whether to go on reading. */
  admits(bytes: number): boolean {
    const isWithin = (this.receivedBytes += bytes) <= LIMITS.serverOutputBytes;
    if (!isWithin) this.abort(new Error(`The server sent more than ${LIMITS.serverOutputBytes / 2 ** 20} MiB`));
    return isWithin;
  }

  /** Settles as the work does, or as soon as the attempt ends. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const stop = (): void => reject(this.signal.reason as Error);
      if (this.signal.aborted) stop();
      this.signal.addEventListener('abort', stop);
      void work.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', stop));
    });
  }

  /** Stops the clock while the user is busy. */
  async paused<T>(work: () => Promise<T>): Promise<T> {
    clearTimeout(this.timer);
    this.remainingMs -= performance.now() - this.resumedAt;
    try {
      return await this.race(work());
    } finally {
      if (!this.signal.aborted) this.resume();
    }
  }

  private resume(): void {
    this.resumedAt = performance.now();
    const expire = (): void => this.abort(new Error(`No answer within ${this.timeoutMs / 1000} s`));
    this.timer = setTimeout(expire, Math.min(Math.max(0, this.remainingMs), LONGEST_TIMER_MS));
  }
}

export const LONGEST_TIMER_MS = 2 ** 31 - 1;
