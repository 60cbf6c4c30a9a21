import { join } from 'node:path';
import { unique } from '../base/collections';
import { fingerprint } from '../base/hash';
import { memoByObject } from '../base/memo';
import { asObject } from '../base/values';
import { asMeant, type FileTree, type TextFile } from '../files/tree';
import { tryParseJson } from '../formats/json';
import { parseCatalog } from './catalog';
import type { Catalog, Measurement, ServerDefinition } from './definition';
import { redactStored } from './redaction';
import { credentialsOf, maskerOf, settingsOf, wordsOf } from './secrets';

const SNAPSHOT_FILE = 'context-rent.catalogs.json';
const VERSION = 1;

export interface SnapshotEntry {
  readonly name: string;
  /** See `definitionKey`. */
  readonly definition: string;
  readonly date: string;
  readonly catalog: Catalog;
}

/** The catalogs that a project commits, so that nobody else has to start its servers. */
export interface CatalogSnapshot {
  readonly path: string;
  readonly servers: readonly SnapshotEntry[];
  readonly problem?: string;
  /** A later release wrote it, so it must not be replaced. */
  readonly isNewer?: boolean;
}

/** Stands for the definition as written. Its folder, its marked secrets and the environment play no part. */
export function definitionKey(server: ServerDefinition): string {
  const { declared } = server;
  const mask = maskerOf(credentialsOf({ ...server, launch: declared, inheritedEnv: {}, expandedValues: [] }));
  const settings = Object.entries(settingsOf(declared)).map(([name, value]) => `${name}=${mask(value)}`);
  const transport = declared.transport === 'http-or-sse' ? 'http' : declared.transport;
  return fingerprint([transport, wordsOf(declared).map(mask), settings.sort()]);
}

export function readSnapshot(tree: FileTree, folder: string): CatalogSnapshot {
  const path = join(folder, SNAPSHOT_FILE);
  const file = tree.read(path);
  return file && 'text' in file ? parse(file) : { path, servers: [], problem: file?.problem };
}

const parse = memoByObject((file: TextFile): CatalogSnapshot => {
  const { version, servers } = asObject(tryParseJson(asMeant(file).text));
  const empty = { path: file.path, servers: [] };
  if (typeof version === 'number' && version > VERSION)
    return { ...empty, problem: `this release reads version ${VERSION} only`, isNewer: true };
  if (version !== VERSION || !Array.isArray(servers)) return { ...empty, problem: 'it is not a catalog snapshot' };
  const entries = servers.flatMap((entry) => parseEntry(entry) ?? []);
  return { ...empty, servers: entries, problem: entries.length < servers.length ? 'an entry is damaged' : undefined };
});

function parseEntry(entry: unknown): SnapshotEntry | undefined {
  const { name, definition, date, catalog: stored } = asObject(entry);
  const catalog = parseCatalog(stored);
  if (typeof name !== 'string' || typeof definition !== 'string' || typeof date !== 'string') return undefined;
  return catalog && !Number.isNaN(Date.parse(date)) ? { name, definition, date, catalog } : undefined;
}

/** Servers that differ only in their folder or secrets share a key, so the name decides between them. */
export function entryOf({ servers }: CatalogSnapshot, server: ServerDefinition): SnapshotEntry | undefined {
  if (servers.length === 0) return undefined;
  const key = definitionKey(server);
  return servers.find(({ name, definition }) => name === server.name && definition === key);
}

export function snapshotMeasurement(snapshot: CatalogSnapshot, server: ServerDefinition): Measurement {
  const entry = entryOf(snapshot, server);
  return entry ? redactStored(server, { catalog: entry.catalog, date: entry.date, origin: 'snapshot' }) : {};
}

/** Tools keep the server's order, which decides what is on the first page. */
export function snapshotText(entries: readonly SnapshotEntry[]): string {
  const order = ({ name, definition }: SnapshotEntry): string => `${name}\0${definition}`;
  const servers = entries.toSorted((a, b) => (order(a) < order(b) ? -1 : 1));
  return `${JSON.stringify({ version: VERSION, servers }, null, 2)}\n`;
}

/** Replaces each folder of this machine by its stand-in, wherever the catalog spells it. */
export function withoutPrivatePaths(catalog: Catalog, standIns: readonly (readonly [string, string])[]): Catalog {
  const spellings = standIns
    .filter(([folder]) => /[\\/][^\\/]/.test(folder))
    .flatMap(([folder, standIn]) => {
      const bare = folder.replace(/[\\/]+$/, '');
      const slashed = bare.replaceAll('\\', '/');
      return unique([bare, slashed, encodeURI(slashed)]).map((spelling) => ({ spelling, standIn }));
    })
    .sort((a, b) => b.spelling.length - a.spelling.length);
  if (spellings.length === 0) return catalog;
  const inJson = spellings.map(({ spelling }) => JSON.stringify(spelling).slice(1, -1));
  const choices = inJson.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  // A whole path only: "/app" is not in "src/app" or "/apple". It may follow an escaped line end.
  const pattern = new RegExp(`(?<=^|[^\\w.-]|\\\\[nrt])(?:${choices})(?![\\w-])`, 'g');
  const text = JSON.stringify(catalog).replace(pattern, (found) => spellings[inJson.indexOf(found)]?.standIn ?? found);
  return JSON.parse(text) as Catalog;
}
