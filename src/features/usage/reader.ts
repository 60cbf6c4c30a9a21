import { stat } from 'node:fs/promises';
import { setImmediate as nextTick } from 'node:timers/promises';
import { sum, uniqueBy } from '../../base/collections';
import { codeOf, InputError } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { plural } from '../../base/wording';
import type { Place } from '../../clients/client';
import { BusyLog, type LogFormat } from '../../clients/logs';
import { isInside } from '../../files/paths';
import { FollowedLog, stampOf } from './followedLog';
import { Tally, type ResultCounter } from './tally';

interface LogQuery {
  readonly client: string;
  readonly format: LogFormat;
  readonly place: Place;
  /** The real path of the workspace. */
  readonly folder: string;
  readonly since: number;
  readonly count: ResultCounter;
}

export interface History {
  readonly tallies: readonly Tally[];
  readonly notes: readonly string[];
}

type LineFormat = Extract<LogFormat, { files: unknown }>;
type DatabaseFormat = Exclude<LogFormat, LineFormat>;

interface DatabaseReading {
  readonly stamp: string;
  readonly conversations: readonly { readonly id: string; readonly tally: Tally }[];
}

/** Reads logs, and remembers how far it got. */
export class LogReader {
  private readonly logs = new Map<string, ReadonlyMap<string, FollowedLog>>();
  private readonly databases = new Map<string, DatabaseReading>();
  private queue: Promise<unknown> = Promise.resolve();

  /** Calls take turns, since they share positions. `use` sees the history before the next call adds to it. */
  read<T>(query: LogQuery, use: (history: History) => T): Promise<T> {
    const result = this.queue.then(async () => use(await this.historyOf(query)));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async historyOf(query: LogQuery): Promise<History> {
    const { client, format, folder, place } = query;
    const key = JSON.stringify([client, folder, place.cwd]);
    try {
      return await ('files' in format ? this.readLines(key, format, query) : this.readDatabases(key, format, query));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { tallies: [], notes: [`Usage is off for ${client}: ${error.message}.`] };
    }
  }

  private async readLines(key: string, format: LineFormat, query: LogQuery): Promise<History> {
    const { place, folder, since, count } = query;
    const isHere = (cwd: string): boolean => isInside(folder, place.tree.realPath(cwd));
    const reading = { count, isHere, eventsOf: format.eventsOf.bind(format) };
    const logs = new Map<string, FollowedLog>();
    const notes: string[] = [];
    for (const file of format.files(place, since)) {
      const log = this.logs.get(key)?.get(file.path) ?? new FollowedLog(file, count);
      try {
        if (log.isHere === false) logs.set(file.path, log);
        else if (place.tree.kind(file.path) === 'file') {
          const stats = await stat(file.path);
          if (stats.mtimeMs >= since) logs.set(file.path, await log.follow(stats, reading));
        }
      } catch (error) {
        const code = codeOf(error);
        if (code === undefined) throw error;
        if (code !== 'ENOENT') notes.push(`${file.path}: cannot be read (${code}).`);
      }
    }
    this.logs.set(key, logs);
    const all = [...logs.values()];
    if (all.some(({ lines }) => lines.unknown > 0) && all.every(({ lines }) => lines.known === 0))
      throw new InputError('its logs are in a format that this version does not know');
    const here = all.filter((log) => log.isHere);
    const overlong = sum(here.map(({ lines }) => lines.overlong));
    if (overlong > 0) notes.push(`Skipped ${plural(overlong, 'log line')} over ${LIMITS.logLineBytes / 2 ** 20} MiB.`);
    return { tallies: here.map(({ tally }) => tally), notes };
  }

  private async readDatabases(key: string, format: DatabaseFormat, query: LogQuery): Promise<History> {
    const readings: DatabaseReading[] = [];
    const faults: string[] = [];
    for (const path of format.databases(query.place)) {
      const known = this.databases.get(key + path);
      try {
        const reading = await readDatabase(path, format, query, known);
        this.databases.set(key + path, reading);
        readings.push(reading);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        // The writes that disturbed this reading will cause another.
        if (error instanceof BusyLog && known) readings.push(known);
        else faults.push(error.message);
      }
    }
    if (readings.length === 0 && faults.length > 0) throw new InputError(faults.join('; '));
    // One database may be a copy of another, in which a conversation went on.
    const all = readings
      .flatMap(({ conversations }) => conversations)
      .sort((a, b) => b.tally.activeAt - a.tally.activeAt);
    return {
      tallies: uniqueBy(all, ({ id }) => id).map(({ tally }) => tally),
      notes: faults.map((fault) => `Left out a database: ${fault}.`),
    };
  }
}

async function readDatabase(
  path: string,
  format: DatabaseFormat,
  { place, since, count }: LogQuery,
  known: DatabaseReading | undefined,
): Promise<DatabaseReading> {
  const stamps = [path, `${path}-wal`]
    .filter((file) => place.tree.kind(file) === 'file')
    .map((file) => stat(file).then(stampOf, () => 'gone'));
  const stamp = (await Promise.all(stamps)).join();
  if (known?.stamp === stamp) return known;
  const conversations = [];
  for (const { id, events } of await format.conversations(path, place, since)) {
    const tally = new Tally(count);
    for (const event of events) tally.add(event);
    conversations.push({ id, tally });
    await nextTick();
  }
  return { stamp, conversations };
}
