import type { Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import type { LineLog, LogEvent } from '../../clients/logs';
import { LineCursor } from './lines';
import { Tally, type ResultCounter } from './tally';

interface LogReading {
  readonly count: ResultCounter;
  readonly eventsOf: (record: unknown) => readonly LogEvent[] | undefined;
  readonly isHere: (cwd: string) => boolean;
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

/** One log file, read on from where the last read ended. */
export class FollowedLog {
  readonly tally: Tally;
  readonly cursor = new LineCursor();
  knownRecords = 0;
  unknownRecords = 0;
  /** Undefined until the file has said where it belongs. */
  isHere?: boolean;
  private stamp?: string;

  constructor(
    private readonly log: LineLog,
    count: ResultCounter,
  ) {
    this.tally = new Tally(count, log.isSubagent || undefined);
    this.tally.cwd = log.cwd;
    this.isHere = log.mayBeElsewhere ? undefined : true;
  }

  /** Returns the log that now stands for the file: a fresh one if it was truncated or replaced. */
  async follow(stats: Stats, reading: LogReading): Promise<FollowedLog> {
    if (stampOf(stats) === this.stamp) return this;
    const file = await open(this.log.path, 'r');
    try {
      const log = (await this.cursor.continues(file, stats)) ? this : new FollowedLog(this.log, reading.count);
      await log.cursor.read(file, stats, (record) => log.accept(record, reading));
      log.stamp = stampOf(stats);
      if (log.knownRecords > 0) log.tally.writtenAt = stats.mtimeMs;
      return log;
    } finally {
      await file.close();
    }
  }

  private accept(record: unknown, { eventsOf, isHere }: LogReading): boolean {
    const events = record === undefined ? undefined : eventsOf(record);
    if (events) this.knownRecords++;
    else this.unknownRecords++;
    for (const event of events ?? []) {
      this.tally.add(event);
      if (this.isHere === undefined && this.tally.cwd !== undefined) this.isHere = isHere(this.tally.cwd);
      if (this.isHere === false) return false;
    }
    return true;
  }
}
