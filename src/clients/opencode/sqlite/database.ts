// Reads tables as https://www.sqlite.org/fileformat2.html describes them. SQLite itself would lock and write to a
// database in WAL mode even to read it, and its WebAssembly builds load the whole file.
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { InputError, messageOf } from '../../../base/errors';
import { columnsOf, type Column } from './columns';
import { DatabaseFiles, FILE_HEADER_BYTES, type Pages } from './pages';
import { StoredRecord, type Value } from './record';
import { BusyLog } from '../../logs';

/** Gives a column's value, or `undefined` for one past the size limit. Valid only while the database is open. */
export type Row<Name extends string> = (column: Name) => Value | undefined;

export interface Database {
  /** A table's rows, highest row id first. Column names are in lower case, and one that is missing is an error. */
  newestFirst<Name extends string>(table: string, columns: readonly Name[]): AsyncIterable<Row<Name>>;
}

const [INTERIOR_PAGE, LEAF_PAGE] = [5, 13];
const SCHEMA = { root: 1, type: 0, name: 1, rootPage: 3, sql: 4 };
const ATTEMPTS = 2;
const MILLISECONDS_PER_TURN = 10;

/** Runs `read` on the last commit, and once more if a checkpoint came between. Every failure is an `InputError`. */
export async function readDatabase<T>(path: string, read: (database: Database) => Promise<T>): Promise<T> {
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const outcome = await readUndisturbed(path, read);
      if (outcome) return outcome.value;
    }
  } catch (error) {
    throw new InputError(`${path}: ${error instanceof RangeError ? 'a page is damaged' : messageOf(error)}`);
  }
  throw new BusyLog(`${path}: it kept changing while it was read`);
}

async function readUndisturbed<T>(
  path: string,
  read: (database: Database) => Promise<T>,
): Promise<{ value: T } | undefined> {
  const files = new DatabaseFiles(path);
  try {
    const pages = await files.pages();
    const value = await read({ newestFirst: (table, columns) => rowsOf(pages, table, columns) });
    return files.wereOverwritten() ? undefined : { value };
  } catch (error) {
    if (files.wereOverwritten()) return undefined;
    throw error;
  } finally {
    files.close();
  }
}

async function* rowsOf<Name extends string>(
  pages: Pages,
  table: string,
  names: readonly Name[],
): AsyncIterable<Row<Name>> {
  const { root, columns } = findTable(pages, table);
  const indexes = new Map(columns.map(({ name }, index) => [name, index]));
  const missing = names.find((name) => !indexes.has(name));
  if (missing !== undefined) throw new Error(`table ${table} has no column ${missing}`);
  let turnStart = performance.now();
  for (const record of recordsOf(pages, root)) {
    yield (name): Value | undefined => {
      const index = indexes.get(name) ?? 0;
      return columns[index]?.isRowId ? record.rowId : record.value(index, columns[index]?.fallback);
    };
    if (performance.now() - turnStart < MILLISECONDS_PER_TURN) continue;
    await yieldTurn();
    turnStart = performance.now();
  }
}

function findTable(pages: Pages, table: string): { root: number; columns: readonly Column[] } {
  for (const record of recordsOf(pages, SCHEMA.root)) {
    if (record.value(SCHEMA.type) === 'table' && record.value(SCHEMA.name) === table)
      return { root: Number(record.value(SCHEMA.rootPage)), columns: columnsOf(String(record.value(SCHEMA.sql))) };
  }
  throw new Error(`it has no table ${table}`);
}

/** Walks a table's b-tree from right to left. */
function* recordsOf(pages: Pages, root: number): Iterable<StoredRecord> {
  const waiting = [root];
  const seen = new Set<number>();
  for (let number = waiting.pop(); number !== undefined; number = waiting.pop()) {
    if (seen.has(number)) throw new Error('its pages form a loop');
    seen.add(number);
    const page = pages.read(number);
    const start = number === 1 ? FILE_HEADER_BYTES : 0;
    const type = page.readUInt8(start);
    if (type !== INTERIOR_PAGE && type !== LEAF_PAGE)
      throw new Error(`page ${number} is not part of an ordinary table`);
    const pointers = start + (type === LEAF_PAGE ? 8 : 12);
    const cells = Array.from({ length: page.readUInt16BE(start + 3) }, (_, index) =>
      page.readUInt16BE(pointers + 2 * index),
    );
    if (type === LEAF_PAGE) for (const cell of cells.reverse()) yield new StoredRecord(pages, page, cell);
    else waiting.push(...cells.map((cell) => page.readUInt32BE(cell)), page.readUInt32BE(start + 8));
  }
}
