import { stat } from 'node:fs/promises';
import { setImmediate as nextTick } from 'node:timers/promises';
import { sum } from '../../base/collections';
import { codeOf, InputError } from '../../base/errors';
import { LIMITS } from '../../base/limits';
import { plural } from '../../base/wording';
import type { Place } from '../../clients/client';
import type { LogFormat } from '../../clients/logs';
import { isInside } from '../../files/paths';
import { BusyLog } from '../../clients/logs';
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

/** Reads logs, and remembers how far it got. */
export class LogReader {
  private readonly logs = new Map<string, ReadonlyMap<string, FollowedLog>>();
  private readonly databases = new Map<string, { readonly stamp: string; readonly history: History }>();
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
      return await ('files' in format ? this.readLines(key, format, query) : this.readDatabase(key, format, query));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The writes that disturbed this reading will cause another.
      const earlier = error instanceof BusyLog ? this.databases.get(key)?.history : undefined;
      return earlier ?? { tallies: [], notes: [`Usage is off for ${client}: ${error.message}.`] };
    }
  }

  private async readLines(
    key: string,
    format: LineFormat,
    { place, folder, since, count }: LogQuery,
  ): Promise<History> {
    const reading = {
      count,
      eventsOf: format.eventsOf.bind(format),
      isHere: (cwd: string): boolean => isInside(folder, place.tree.realPath(cwd)),
    };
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
    if (all.some((log) => log.unknownRecords > 0) && all.every((log) => log.knownRecords === 0))
      throw new InputError('its logs are in a format that this version does not know');
    const here = all.filter(({ isHere }) => isHere);
    const overlong = sum(here.map(({ cursor }) => cursor.overlongLines));
    if (overlong > 0) notes.push(`Skipped ${plural(overlong, 'log line')} over ${LIMITS.logLineBytes / 2 ** 20} MiB.`);
    return { tallies: here.map(({ tally }) => tally), notes };
  }

  private async readDatabase(key: string, format: DatabaseFormat, { place, since, count }: LogQuery): Promise<History> {
    const stamps = format
      .databaseFiles(place)
      .filter((path) => place.tree.kind(path) === 'file')
      .map((path) => stat(path).then(stampOf, () => 'gone'));
    const stamp = (await Promise.all(stamps)).join();
    const known = this.databases.get(key);
    if (known?.stamp === stamp) return known.history;
    const tallies: Tally[] = [];
    for (const { events } of await format.conversations(place, since)) {
      const tally = new Tally(count);
      for (const event of events) tally.add(event);
      tallies.push(tally);
      await nextTick();
    }
    const history = { tallies, notes: [] };
    this.databases.set(key, { stamp, history });
    return history;
  }
}
