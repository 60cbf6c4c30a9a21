import { join } from 'node:path';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { memoByObject } from '../base/memo';
import { asObject, valueAt } from '../base/values';
import { Disk } from '../files/disk';
import { asMeant, readIfPossible, type FileTree, type TextFile } from '../files/tree';
import { writePrivateJson } from '../files/write';
import { describeProblem } from '../formats/document';
import { parseJson, tryParseJson } from '../formats/json';
import { parseYaml } from '../formats/yaml';
import { catalogOfListing, isOptionalText, parseCatalog } from './catalog';
import type { Catalog, Measurement, ServerDefinition } from './definition';
import { launchKey } from './launchKey';
import { redactCatalog, redactFailure, redactStored } from './redaction';

const VERSION = 1;
const ORIGINS = ['server', 'import', 'snapshot'] as const;
const NEVER_TRIED: Measurement = {};

const measurementOfFile = memoByObject((file: TextFile): Measurement => {
  const stored = asObject(tryParseJson(file.text));
  const { date, failure } = stored;
  const catalog = parseCatalog(stored.catalog);
  const origin = ORIGINS.find((known) => known === stored.origin);
  if (stored.version !== VERSION || !isOptionalText(date) || !isOptionalText(failure)) return NEVER_TRIED;
  if (origin !== stored.origin || (!catalog && stored.catalog !== undefined)) return NEVER_TRIED;
  if (date !== undefined && Number.isNaN(Date.parse(date))) return NEVER_TRIED;
  return { ...(catalog && { catalog, date, origin }), ...(failure !== undefined && { failure }) };
});

/** A file that is missing, corrupt or from another version reads as never tried. */
export function readMeasurement(tree: FileTree, cacheFolder: string, server: ServerDefinition): Measurement {
  const file = readIfPossible(tree, pathOf(cacheFolder, server));
  return file ? redactStored(server, measurementOfFile(file)) : NEVER_TRIED;
}

/** A failure keeps an earlier catalog. Throws an `InputError` when the file cannot be written. */
export function storeMeasurement(cacheFolder: string, server: ServerDefinition, measurement: Measurement): void {
  const path = pathOf(cacheFolder, server);
  const { catalog, date, origin } = measurement.catalog
    ? measurement
    : readMeasurement(new Disk().view(), cacheFolder, server);
  const stored = {
    version: VERSION,
    catalog: catalog && redactCatalog(server, catalog),
    date,
    origin,
    failure: measurement.failure && redactFailure(server, measurement.failure),
  };
  if (Buffer.byteLength(JSON.stringify(stored)) > LIMITS.fileBytes) {
    throw new InputError(`${path}: cannot be written: the catalog is too large to read back`);
  }
  writePrivateJson(path, stored);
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
