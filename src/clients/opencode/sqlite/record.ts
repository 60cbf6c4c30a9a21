import { LIMITS } from '../../../base/limits';
import type { Pages } from './pages';

/** Integers past 2^53 lose their last digits. */
export type Value = null | number | string | Buffer;

const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8];
const [FLOAT, ZERO, ONE, FIRST_BLOB] = [7, 8, 9, 12];
const POINTER_BYTES = 4;

/** One row of a table's leaf page. Its overflow pages are read only as far as the column that is asked for. */
export class StoredRecord {
  readonly rowId: number;
  private readonly size: number;
  private payload: Buffer;
  private nextPage: number;

  constructor(
    private readonly pages: Pages,
    page: Buffer,
    cell: number,
  ) {
    const [size, afterSize] = varintAt(page, cell);
    const [rowId, start] = varintAt(page, afterSize);
    const end = start + localBytes(size, pages.usableBytes);
    if (size < 1 || end > page.length) throw new Error('a row does not fit its page');
    this.rowId = rowId;
    this.size = size;
    this.payload = page.subarray(start, end);
    this.nextPage = this.payload.length < size ? page.readUInt32BE(end) : 0;
  }

  /** `fallback` if the row is older than the column, and `undefined` if the value lies past the size limit. */
  value(column: number, fallback: Value = null): Value | undefined {
    const [headerBytes, firstType] = varintAt(this.payload, 0);
    if (headerBytes > LIMITS.fileBytes) throw new Error('a row has a broken header');
    const header = this.bytes(0, headerBytes);
    for (let index = 0, at = firstType, start = headerBytes; at < headerBytes; index++) {
      const [type, next] = varintAt(header, at);
      const end = start + bytesOfType(type);
      if (index === column) return end > LIMITS.fileBytes ? undefined : decode(type, this.bytes(start, end));
      [at, start] = [next, end];
    }
    return fallback;
  }

  private bytes(start: number, end: number): Buffer {
    if (end > this.size) throw new Error('a value runs past its row');
    if (end > this.payload.length) this.readOverflow(end);
    return this.payload.subarray(start, end);
  }

  private readOverflow(end: number): void {
    const chunks = [this.payload];
    const seen = new Set<number>();
    for (let length = this.payload.length; length < end; length += this.pages.usableBytes - POINTER_BYTES) {
      if (seen.has(this.nextPage)) throw new Error('its overflow pages form a loop');
      seen.add(this.nextPage);
      const page = this.pages.read(this.nextPage);
      chunks.push(page.subarray(POINTER_BYTES));
      this.nextPage = page.readUInt32BE(0);
    }
    this.payload = Buffer.concat(chunks);
  }
}

/** The value, and where the next field starts. */
function varintAt(bytes: Buffer, start: number): [number, number] {
  let value = 0;
  for (let at = start; at < start + 8; at++) {
    const byte = bytes.readUInt8(at);
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
  // Only the nine-byte form can be negative, which takes exact arithmetic.
  const high = bytes.subarray(start, start + 8).reduce((sum, byte) => (sum << 7n) | BigInt(byte & 0x7f), 0n);
  return [Number(BigInt.asIntN(64, (high << 8n) | BigInt(bytes.readUInt8(start + 8)))), start + 9];
}

/** How much of a row stays on its leaf page, by the rule in "B-tree Pages" of the file format. */
function localBytes(size: number, usableBytes: number): number {
  const most = usableBytes - 35;
  if (size <= most) return size;
  const least = Math.floor(((usableBytes - 12) * 32) / 255) - 23;
  const fillingLastPage = least + ((size - least) % (usableBytes - POINTER_BYTES));
  return fillingLastPage <= most ? fillingLastPage : least;
}

function bytesOfType(type: number): number {
  if (type >= FIRST_BLOB) return Math.floor((type - FIRST_BLOB) / 2);
  if (type < 0 || type > ONE) throw new Error(`${type} is not a type of value`);
  return type === FLOAT ? 8 : (INTEGER_BYTES[type] ?? 0);
}

function decode(type: number, bytes: Buffer): Value {
  if (type === 0) return null;
  if (type >= FIRST_BLOB) return type % 2 === 0 ? bytes : bytes.toString('utf8');
  if (type === ZERO || type === ONE) return type - ZERO;
  if (type === FLOAT) return bytes.readDoubleBE();
  return bytes.length === 8 ? Number(bytes.readBigInt64BE()) : bytes.readIntBE(0, bytes.length);
}
