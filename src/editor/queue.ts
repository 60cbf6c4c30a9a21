/** Runs one task at a time, so that an old result never replaces a newer one. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const done = this.last.then(task);
    this.last = done.catch(() => undefined);
    return done;
  }

  /** Calls that wait for their turn share one run of the task. `isStale` tells a run that another is waiting. */
  merging(task: (isStale: () => boolean) => Promise<void>): () => Promise<void> {
    let waiting: Promise<void> | undefined;
    const start = (): Promise<void> => {
      waiting = undefined;
      return task(() => waiting !== undefined);
    };
    return () => (waiting ??= this.run(start));
  }
}
