import { join } from 'node:path';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { memoByObject } from '../base/memo';
import { asObject, valueAt, withoutKeys, type JsonObject } from '../base/values';
import { Disk } from '../files/disk';
import { asMeant, readIfPossible, type FileTree, type TextFile } from '../files/tree';
import { writePrivateJson } from '../files/write';
import { describeProblem } from '../formats/document';
import { parseJson, tryParseJson } from '../formats/json';
import { parseYaml } from '../formats/yaml';
import { catalogOfListing, isOptionalText, parseCatalog } from './catalog';
import type { Catalog, Measurement, ServerDefinition } from './definition';
import { capabilitiesKey, launchKey } from './launchKey';
import { redactCatalog, redactFailure, redactStored } from './redaction';

const VERSION = 1;
const ORIGINS = ['server', 'import', 'snapshot'] as const;
const NEVER_TRIED: Measurement = {};

const contentOf = memoByObject((file: TextFile): JsonObject => asObject(tryParseJson(file.text)));

const measurementOf = memoByObject((stored: JsonObject): Measurement => {
  const { date, failure } = stored;
  const catalog = parseCatalog(stored.catalog);
  const origin = ORIGINS.find((known) => known === stored.origin);
  if (stored.version !== VERSION || !isOptionalText(date) || !isOptionalText(failure)) return NEVER_TRIED;
  if (origin !== stored.origin || (!catalog && stored.catalog !== undefined)) return NEVER_TRIED;
  if (date !== undefined && Number.isNaN(Date.parse(date))) return NEVER_TRIED;
  return { ...(catalog && { catalog, date, origin }), ...(failure !== undefined && { failure }) };
});

/**
 * The catalog that was listed for these capabilities, or else the latest. A file that is missing, corrupt or from
 * another version reads as never tried.
 */
export function readMeasurement(tree: FileTree, cacheFolder: string, server: ServerDefinition): Measurement {
  const stored = readStored(tree, pathOf(cacheFolder, server));
  const latest = measurementOf(stored);
  const own = latest.catalog && measurementOf(asObject(valueAt(stored, ['others', capabilitiesKey(server)])));
  return redactStored(server, own?.catalog ? { ...latest, ...own } : latest);
}

/** A failure keeps earlier catalogs, and an import replaces them all. Throws an `InputError` when the file cannot be written. */
export function storeMeasurement(cacheFolder: string, server: ServerDefinition, measurement: Measurement): void {
  const path = pathOf(cacheFolder, server);
  const before = readStored(new Disk().view(), path);
  const { catalog, date, origin } = measurement.catalog ? measurement : redactStored(server, measurementOf(before));
  const capabilities = measurement.catalog ? capabilitiesKey(server) : before.capabilities;
  const stored = {
    version: VERSION,
    catalog: catalog && redactCatalog(server, catalog),
    date,
    origin,
    failure: measurement.failure && redactFailure(server, measurement.failure),
    capabilities: origin === 'server' ? capabilities : undefined,
  };
  if (!fits(stored)) throw new InputError(`${path}: cannot be written: the catalog is too large to read back`);
  const whole = { ...stored, others: origin === 'server' ? otherListings(before, String(capabilities)) : undefined };
  writePrivateJson(path, fits(whole) ? whole : stored);
}

/** What the server listed for other capabilities than these. */
function otherListings(stored: JsonObject, key: string): JsonObject {
  const { version, catalog, date, origin, capabilities, others } = stored;
  const latest = typeof capabilities === 'string' && { [capabilities]: { version, catalog, date, origin } };
  return withoutKeys({ ...asObject(others), ...latest }, [key]);
}

function readStored(tree: FileTree, path: string): JsonObject {
  const file = readIfPossible(tree, path);
  return file ? contentOf(file) : {};
}

function fits(stored: JsonObject): boolean {
  return Buffer.byteLength(JSON.stringify(stored)) <= LIMITS.fileBytes;
}

/** Reads a saved `tools/list` result, in JSON or YAML. */
export function catalogOfFile(saved: TextFile): Catalog {
  const file = asMeant(saved);
  const isJson = !/\.ya?ml$/i.test(file.path) && (/\.jsonc?$/i.test(file.path) || /^\s*[[{]/.test(file.text));
  const { value, problem } = isJson ? parseJson(file, 'jsonc') : parseYaml(file);
  if (problem) throw new InputError(describeProblem(file, problem));
  try {
    const catalog = catalogOfListing(value);
    const [reason] = catalog.notes.filter((note) => note.startsWith('Left out'));
    if (catalog.tools.length === 0 && reason) throw new InputError(`it has no usable tool. ${reason}`);
    const isPage = valueAt(value, ['nextCursor']) ?? valueAt(value, ['result', 'nextCursor']);
    return isPage ? { ...catalog, notes: [...catalog.notes, 'The file is one page of a longer list.'] } : catalog;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file.path}: ${error.message}`) : error;
  }
}

function pathOf(cacheFolder: string, server: ServerDefinition): string {
  return join(cacheFolder, 'catalogs', `${launchKey(server.declared)}.json`);
}
