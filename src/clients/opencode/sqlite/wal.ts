import { readSync } from 'node:fs';
import { setImmediate as yieldTurn } from 'node:timers/promises';

export const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const LITTLE_ENDIAN_MAGIC = 0x377f0682;
const BIG_ENDIAN_MAGIC = 0x377f0683;
const FRAMES_PER_TURN = 256;

type Checksum = readonly [number, number];

/** What the write-ahead log holds up to its last whole commit. */
export interface Committed {
  readonly pageSize: number;
  readonly pageCount: number;
  /** Where the newest copy of each page starts. */
  readonly offsets: ReadonlyMap<number, number>;
}

/** Shorter than `length` where the file ends. */
export function bytesAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

export function isPageSize(size: number): boolean {
  return size >= 512 && size <= 65_536 && (size & (size - 1)) === 0;
}

/** As in SQLite's own recovery, the log ends at the first frame that is torn or left from an earlier round. */
export async function readCommitted(descriptor: number, header: Buffer): Promise<Committed | undefined> {
  if (header.length < WAL_HEADER_BYTES) return undefined;
  const [magic, pageSize] = [header.readUInt32BE(0), header.readUInt32BE(8)];
  if ((magic !== LITTLE_ENDIAN_MAGIC && magic !== BIG_ENDIAN_MAGIC) || !isPageSize(pageSize)) return undefined;
  const isLittleEndian = magic === LITTLE_ENDIAN_MAGIC;
  let sum = checksum([0, 0], header.subarray(0, 24), isLittleEndian);
  if (!isStoredAt(header, 24, sum)) return undefined;

  const frameBytes = FRAME_HEADER_BYTES + pageSize;
  const [offsets, pending] = [new Map<number, number>(), new Map<number, number>()];
  let pageCount = 0;
  for (let index = 0; ; index++) {
    const position = WAL_HEADER_BYTES + index * frameBytes;
    const frame = bytesAt(descriptor, position, frameBytes);
    if (frame.length < frameBytes || !frame.subarray(8, 16).equals(header.subarray(16, 24))) break;
    sum = checksum(sum, frame.subarray(0, 8), isLittleEndian);
    sum = checksum(sum, frame.subarray(FRAME_HEADER_BYTES), isLittleEndian);
    if (!isStoredAt(frame, 16, sum)) break;
    pending.set(frame.readUInt32BE(0), position + FRAME_HEADER_BYTES);
    // Only the frame that ends a transaction states the database's size.
    if (frame.readUInt32BE(4) > 0) {
      pageCount = frame.readUInt32BE(4);
      pending.forEach((offset, page) => offsets.set(page, offset));
      pending.clear();
    }
    if ((index + 1) % FRAMES_PER_TURN === 0) await yieldTurn();
  }
  return pageCount > 0 ? { pageSize, pageCount, offsets } : undefined;
}

function checksum([first, second]: Checksum, bytes: Buffer, isLittleEndian: boolean): Checksum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; at += 8) {
    first = (first + words.getUint32(at, isLittleEndian) + second) >>> 0;
    second = (second + words.getUint32(at + 4, isLittleEndian) + first) >>> 0;
  }
  return [first, second];
}

function isStoredAt(bytes: Buffer, at: number, [first, second]: Checksum): boolean {
  return bytes.readUInt32BE(at) === first && bytes.readUInt32BE(at + 4) === second;
}
