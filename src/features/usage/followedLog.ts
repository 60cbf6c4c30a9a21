import type { Stats } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { sha256 } from '../../base/hash';
import { LIMITS } from '../../base/limits';
import type { LineLog, LogEvent } from '../../clients/logs';
import { tryParseJson } from '../../formats/json';
import { Tally, type ResultCounter } from './tally';

const CHUNK_BYTES = 256 * 1024;
/** Enough of what was last read to notice a file that was rewritten in place. */
const MARK_BYTES = 256;
const LINE_FEED = 0x0a;

interface LogReading {
  readonly count: ResultCounter;
  readonly eventsOf: (record: unknown) => readonly LogEvent[] | undefined;
  readonly isHere: (cwd: string) => boolean;
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

/** One file of JSON lines, read on from where the last read ended. Between reads it holds none of the file's content. */
export class FollowedLog {
  readonly tally: Tally;
  readonly lines = { known: 0, unknown: 0, overlong: 0 };
  /** Undefined until the file has said where it belongs. */
  isHere?: boolean;
  private offset = 0;
  private isSkipping = false;
  private stamp?: string;
  private mark?: string;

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
      const continues = this.offset === 0 || (await this.markOf(file, stats)) === this.mark;
      const log = continues ? this : new FollowedLog(this.log, reading.count);
      await log.read(file, stats.size, reading);
      log.mark = await log.markOf(file, stats);
      log.stamp = stampOf(stats);
      if (log.lines.known > 0) log.tally.writtenAt = stats.mtimeMs;
      return log;
    } finally {
      await file.close();
    }
  }

  private async read(file: FileHandle, size: number, reading: LogReading): Promise<void> {
    // One buffer is reused, since garbage outside the heap is collected late.
    let buffer = Buffer.allocUnsafe(2 * CHUNK_BYTES);
    let held = 0;
    while (this.offset + held < size) {
      if (held + CHUNK_BYTES > buffer.length) buffer = Buffer.concat([buffer], 2 * buffer.length);
      const { bytesRead } = await file.read(buffer, held, CHUNK_BYTES, this.offset + held);
      if (bytesRead === 0) break;
      const data = buffer.subarray(0, held + bytesRead);
      let start = 0;
      for (let end = data.indexOf(LINE_FEED, held); end >= 0; end = data.indexOf(LINE_FEED, start)) {
        if (end - start > LIMITS.logLineBytes) this.skipLine();
        const line = this.isSkipping ? '' : data.toString('utf8', start, end).trim();
        this.isSkipping = false;
        this.offset += end + 1 - start;
        start = end + 1;
        if (line) this.accept(tryParseJson(line), reading);
        if (this.isHere === false) return;
      }
      held = data.length - start;
      if (this.isSkipping || held > LIMITS.logLineBytes) {
        this.skipLine();
        this.offset += held;
        held = 0;
      } else if (start > 0) data.copy(buffer, 0, start);
    }
    // Half an object is never valid JSON, so a last line that parses lacks only its line end.
    const last = tryParseJson(buffer.toString('utf8', 0, held).trim());
    if (typeof last !== 'object') return;
    this.offset += held;
    this.accept(last, reading);
  }

  private skipLine(): void {
    if (!this.isSkipping) this.lines.overlong++;
    this.isSkipping = true;
  }

  private accept(record: unknown, { eventsOf, isHere }: LogReading): void {
    const events = record === undefined ? undefined : eventsOf(record);
    this.lines[events ? 'known' : 'unknown']++;
    for (const event of events ?? []) {
      this.tally.add(event);
      if (this.tally.cwd !== undefined) this.isHere ??= isHere(this.tally.cwd);
      if (this.isHere === false) return;
    }
  }

  private async markOf(file: FileHandle, { ino }: Stats): Promise<string> {
    const bytes = Buffer.alloc(Math.min(MARK_BYTES, this.offset));
    const { bytesRead } = await file.read(bytes, 0, bytes.length, this.offset - bytes.length);
    return `${ino}:${bytesRead}:${sha256(bytes)}`;
  }
}
