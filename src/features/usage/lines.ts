import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { LIMITS } from '../../base/limits';

const CHUNK_BYTES = 64 * 1024;
/** Enough of what was last read to notice a file that was rewritten in place. */
const MARK_BYTES = 256;
const LINE_FEED = 0x0a;

/** A position in a file of JSON lines. Between reads it holds none of the file's content. */
export class LineCursor {
  overlongLines = 0;
  private offset = 0;
  private isSkipping = false;
  private inode?: number;
  private mark?: string;

  /** False when the file was truncated or replaced since the last read. */
  async continues(file: FileHandle, stats: Stats): Promise<boolean> {
    if (this.offset === 0) return true;
    return stats.ino === this.inode && stats.size >= this.offset && (await this.markOf(file)) === this.mark;
  }

  /** Hands on each new record, or `undefined` for a line that is not JSON, until `accept` returns false. */
  async read(file: FileHandle, stats: Stats, accept: (record: unknown) => boolean): Promise<void> {
    await this.readRecords(file, stats.size, accept);
    this.inode = stats.ino;
    this.mark = await this.markOf(file);
  }

  private async readRecords(file: FileHandle, size: number, accept: (record: unknown) => boolean): Promise<void> {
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
        if (line && !accept(parsed(line))) return;
      }
      held = data.length - start;
      if (this.isSkipping || held > LIMITS.logLineBytes) {
        this.skipLine();
        this.offset += held;
        held = 0;
      } else if (start > 0) data.copy(buffer, 0, start);
    }
    // Half an object is never valid JSON, so a last line that parses lacks only its line end.
    const last = parsed(buffer.toString('utf8', 0, held).trim());
    if (typeof last !== 'object') return;
    this.offset += held;
    accept(last);
  }

  private skipLine(): void {
    if (!this.isSkipping) this.overlongLines++;
    this.isSkipping = true;
  }

  private async markOf(file: FileHandle): Promise<string> {
    const bytes = Buffer.alloc(Math.min(MARK_BYTES, this.offset));
    await file.read(bytes, 0, bytes.length, this.offset - bytes.length);
    return createHash('sha256').update(bytes).digest('base64');
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
