import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { codeOf } from '../../../base/errors';
import { bytesAt, isPageSize, readCommitted, WAL_HEADER_BYTES, type Committed } from './wal';

export const FILE_HEADER_BYTES = 100;
const MAGIC = 'SQLite format 3\0';
const UTF_8 = 1;
/** Opening a pipe would otherwise wait for a writer. */
const READ_ONLY = constants.O_RDONLY | constants.O_NONBLOCK;

/** A database as of one commit. */
export interface Pages {
  /** The size of a page without the part that extensions reserve. */
  readonly usableBytes: number;
  /** Pages are numbered from 1. */
  read(number: number): Buffer;
}

/** A database file and its write-ahead log, opened without a lock. */
export class DatabaseFiles {
  private readonly main: number;
  private readonly stamp: string;
  private wal?: { readonly descriptor: number; readonly header: Buffer };

  constructor(private readonly path: string) {
    this.main = openSync(path, READ_ONLY);
    this.stamp = this.currentStamp();
  }

  async pages(): Promise<Pages> {
    const committed = await this.openWal();
    const bytesOf = (number: number, length: number): Buffer => {
      const offset = committed?.offsets.get(number);
      return this.wal && offset !== undefined
        ? bytesAt(this.wal.descriptor, offset, length)
        : bytesAt(this.main, (number - 1) * length, length);
    };
    const header = bytesOf(1, FILE_HEADER_BYTES);
    const pageSize = pageSizeOf(header);
    if (committed && committed.pageSize !== pageSize) throw new Error('its write-ahead log is of another database');
    const count = committed?.pageCount ?? Math.floor(fstatSync(this.main).size / pageSize);
    const usableBytes = pageSize - header.readUInt8(20);
    const read = (number: number): Buffer => {
      const page = number >= 1 && number <= count ? bytesOf(number, pageSize) : undefined;
      if (page?.length !== pageSize) throw new Error(`page ${number} is missing`);
      return page.subarray(0, usableBytes);
    };
    return { usableBytes, read };
  }

  /** Appending to the log is harmless. A checkpoint overwrites pages, and a restarted log overwrites frames. */
  wereOverwritten(): boolean {
    if (this.currentStamp() !== this.stamp) return true;
    if (this.wal?.header.length !== WAL_HEADER_BYTES) return false;
    return !bytesAt(this.wal.descriptor, 0, WAL_HEADER_BYTES).equals(this.wal.header);
  }

  close(): void {
    closeSync(this.main);
    if (this.wal) closeSync(this.wal.descriptor);
  }

  private async openWal(): Promise<Committed | undefined> {
    try {
      const descriptor = openSync(`${this.path}-wal`, READ_ONLY);
      const header = fstatSync(descriptor).isFile() ? bytesAt(descriptor, 0, WAL_HEADER_BYTES) : Buffer.alloc(0);
      this.wal = { descriptor, header };
      return await readCommitted(descriptor, header);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  private currentStamp(): string {
    const { size, mtimeNs } = fstatSync(this.main, { bigint: true });
    return `${size} ${mtimeNs}`;
  }
}

function pageSizeOf(header: Buffer): number {
  if (header.length < FILE_HEADER_BYTES || header.toString('latin1', 0, MAGIC.length) !== MAGIC)
    throw new Error('not a SQLite database');
  // The encoding is 0 until the first table is made.
  if (header.readUInt32BE(56) > UTF_8) throw new Error('its text is not UTF-8');
  const stored = header.readUInt16BE(16);
  const size = stored === 1 ? 65_536 : stored;
  if (!isPageSize(size)) throw new Error(`${size} is not a page size`);
  return size;
}
