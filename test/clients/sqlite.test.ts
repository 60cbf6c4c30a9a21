import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { InputError } from '../../src/base/errors';
import type { Place } from '../../src/clients/client';
import { openCodeLogs } from '../../src/clients/opencode/logs';
import { readDatabase, type Database } from '../../src/clients/opencode/sqlite/database';
import { LogReader } from '../../src/features/usage/reader';
import { Disk } from '../../src/files/disk';
import { Scratch } from '../support/workspace';

const FIXTURES = path.join(process.env.CONTEXT_RENT_ROOT ?? process.cwd(), 'test/fixtures/sqlite');
const PAGE = 512;
const FRAME = 24 + PAGE;
const fixture = (name: string) => fs.readFileSync(path.join(FIXTURES, name));
const saved = (main: Buffer, wal?: Buffer) =>
  new Scratch({ 'a.db': main, ...(wal && { 'a.db-wal': wal }) }).path('a.db');

async function select(database: Database, table: string, columns: string[]) {
  const rows = [];
  for await (const row of database.newestFirst(table, columns)) rows.push(columns.map(row));
  return rows;
}

const rowsOf = (file: string, table: string, ...columns: string[]) =>
  readDatabase(file, (database) => select(database, table, columns));
const idsOf = async (file: string) => (await rowsOf(file, 'note', 'id')).flat();

describe('SQLite reader', () => {
  it('reads every type of value, under quoted names and past a computed column', async () => {
    const values = [null, 0, 1, -2, 300, -70000, 2 ** 31 - 1, 2 ** 40, -(2 ** 52), 1.5, 'é€😀', Buffer.from([0, 255])];
    const rows = await rowsOf(saved(fixture('tables.db')), 'odd, one', 'the key', 'any');
    assert.deepEqual(
      rows.reverse(),
      values.map((value, index) => [index - 1, value]),
    );
  });

  it('reads many pages newest first, with overflow and a column added later', async () => {
    const long = [3000, 1000, 479, 478, 477, 476, 475, 474, 473, 472, 471, 470];
    assert.deepEqual(await rowsOf(saved(fixture('tables.db')), 'note', 'id', 'body', 'tag'), [
      [4000, 'last', 'new'],
      ...long.map((size) => [size, '0123456789'.repeat(size).slice(0, size), "it's old"]),
      ...Array.from({ length: 300 }, (_, index) => [300 - index, `note ${300 - index}`, "it's old"]),
    ]);
  });

  it('follows overflow pages only for a column that is asked for', async () => {
    const bytes = fixture('tables.db');
    for (let page = 1; page < bytes.length / PAGE; page++)
      if (bytes[page * PAGE] === 0) bytes.writeUInt32BE(page + 1, page * PAGE);
    assert.equal((await idsOf(saved(bytes))).length, 313);
    await assert.rejects(rowsOf(saved(bytes), 'note', 'body'), /overflow pages form a loop/);
  });

  it('sees commits that are only in the write-ahead log, and changes no file', async () => {
    const file = saved(fixture('live.db'), fixture('live.db-wal'));
    const folder = path.dirname(file);
    const state = () =>
      fs
        .readdirSync(folder)
        .map((name) => [name, fs.statSync(path.join(folder, name)).mtimeMs, fs.readFileSync(path.join(folder, name))]);
    const before = state();
    assert.deepEqual((await rowsOf(file, 'note', 'body')).flat(), ['x'.repeat(900), 'first commit', 'checkpointed']);
    assert.deepEqual(state(), before);
    assert.deepEqual(await idsOf(saved(fixture('live.db'))), [1]);
  });

  it('stops at the last whole commit of a torn log', async () => {
    const withWal = (wal: Buffer) => idsOf(saved(fixture('live.db'), wal));
    const flipped = (at: number) => {
      const wal = fixture('live.db-wal');
      return wal.fill(wal.readUInt8(at) ^ 1, at, at + 1);
    };
    assert.deepEqual(await withWal(fixture('live.db-wal').subarray(0, 32 + 3 * FRAME + 100)), [2, 1]);
    assert.deepEqual(await withWal(flipped(32 + 2 * FRAME + 100)), [2, 1], 'a wrong checksum');
    assert.deepEqual(await withWal(flipped(32 + FRAME + 8)), [2, 1], 'a wrong salt');
    assert.deepEqual(await withWal(flipped(12)), [1], 'a wrong header');
    assert.deepEqual(await withWal(Buffer.alloc(0)), [1]);
  });

  it('reads again after a checkpoint, but only once', async () => {
    const file = saved(fixture('live.db'), fixture('live.db-wal'));
    const rows = await readDatabase(file, (database) => {
      fs.truncateSync(`${file}-wal`);
      return select(database, 'note', ['id']);
    });
    assert.deepEqual(rows, [[1]]);
    await assert.rejects(
      readDatabase(file, () => fs.promises.appendFile(file, Buffer.alloc(PAGE))),
      /kept changing/,
    );
  });

  it('names the file and the cause', async () => {
    const looped = fixture('tables.db');
    for (let page = 1; page < looped.length / PAGE; page++)
      if (looped[page * PAGE] === 5) looped.writeUInt32BE(page + 1, page * PAGE + 8);
    await assert.rejects(idsOf(saved(looped)), /a\.db: its pages form a loop/);
    await assert.rejects(idsOf(saved(Buffer.from('hello'))), /a\.db: not a SQLite database/);
    await assert.rejects(rowsOf(saved(fixture('live.db')), 'gone'), /has no table gone/);
    await assert.rejects(rowsOf(saved(fixture('live.db')), 'note', 'gone'), /has no column gone/);
  });

  it('ends with rows or an input error, whatever is damaged', async () => {
    const file = saved(fixture('tables.db'));
    const damage = fc.array(fc.tuple(fc.nat(fixture('tables.db').length - 1), fc.nat(255)), { minLength: 5 });
    const property = fc.asyncProperty(damage, async (changes) => {
      const bytes = fixture('tables.db');
      for (const [at, value] of changes) bytes[at] = value;
      fs.writeFileSync(file, bytes);
      await rowsOf(file, 'note', 'body').catch((error) => assert.ok(error instanceof InputError));
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe("OpenCode's log", () => {
  async function conversationsIn(scratch: Scratch) {
    assert.ok('conversations' in openCodeLogs);
    const root = '/shop';
    const place = { host: scratch.host, tree: new Disk().view(), root, cwd: root } as unknown as Place;
    const [database] = openCodeLogs.databases(place);
    const found = database ? await openCodeLogs.conversations(database, place, 5) : [];
    return Object.fromEntries(found.map(({ id, events }) => [id, [...events]]));
  }

  const logIn = (folder: string) =>
    new Scratch(
      Object.fromEntries(
        ['opencode.db', 'opencode.db-wal'].map((name) => [`${folder}/opencode/${name}`, fixture(name)]),
      ),
    );

  it("gives this workspace's recent turns, uses and compactions", async () => {
    const model = 'claude-sonnet-4-6';
    assert.deepEqual(await conversationsIn(logIn('~/.local/share')), {
      main: [
        { type: 'about', cwd: '/shop', version: '1.19.5', isSubagent: false },
        { type: 'turn', id: 'm20', time: 20, tokens: 35_211, model },
        { type: 'use', id: 'p22', time: 22, kind: 'tool', name: 'skill' },
        { type: 'use', time: 22, kind: 'skill', name: 'release' },
        { type: 'result', id: 'p22', text: 'Steps' },
        { type: 'use', id: 'p24', time: 24, kind: 'tool', name: 'task' },
        { type: 'use', time: 24, kind: 'subagent', name: 'explore' },
        { type: 'use', id: 'p25', time: 25, kind: 'tool', name: 'shop_find' },
        { type: 'result', id: 'p25', text: 'No such order' },
        { type: 'reset', time: 60 },
        { type: 'turn', id: 'm70', time: 70, tokens: 8000, model },
      ],
      child: [
        { type: 'about', cwd: '/shop/api', version: '1.19.5', isSubagent: true },
        { type: 'turn', id: 'm41', time: 41, tokens: 500, model },
      ],
    });
  });

  it("reads each channel's database, a copied conversation once, and goes on past a broken one", async () => {
    const scratch = new Scratch();
    const add = (name: string, main = fixture('opencode.db')) =>
      scratch.write({
        [`~/.local/share/opencode/${name}`]: main,
        [`~/.local/share/opencode/${name}-wal`]: fixture('opencode.db-wal'),
      });
    const reader = new LogReader();
    const read = () => {
      const place = { host: scratch.host, tree: new Disk().view(), root: '/shop', cwd: '/shop' } as unknown as Place;
      const query = { client: 'OpenCode', format: openCodeLogs, place, folder: '/shop', since: 5, count: () => 1 };
      return reader.read(query, ({ tallies, notes }) => [tallies.length, notes.join()]);
    };
    add('opencode-stable.db');
    assert.deepEqual(await read(), [2, '']);
    add('opencode.db');
    add('opencode-local.db', Buffer.from('not a database'));
    const [conversations, notes] = await read();
    assert.equal(conversations, 2);
    assert.match(String(notes), /^Left out a database: .*opencode-local\.db/);
  });

  it('follows XDG_DATA_HOME, and finds nothing where there is no database', async () => {
    const scratch = logIn('~/data');
    assert.deepEqual(await conversationsIn(scratch), {});
    scratch.env = { XDG_DATA_HOME: scratch.path('~/data') };
    assert.deepEqual(Object.keys(await conversationsIn(scratch)), ['child', 'main']);
  });
});
