import { readIfPossible } from '../../files/tree';
import type { DataDocument } from '../../formats/document';
import { parseJson, type JsonDialect } from '../../formats/json';
import type { Place } from '../client';
import type { Scan } from './scan';

/** The JSON files that exist and that the client accepts. With a scan, each rejected one becomes a finding. */
export function readConfigs(
  place: Place,
  paths: readonly string[],
  dialect: JsonDialect,
  scan: Scan | undefined,
  consequence: string,
): DataDocument[] {
  return paths.flatMap((path) => {
    if (scan) return scan.readJson(path, dialect, consequence) ?? [];
    const file = readIfPossible(place.tree, path);
    return file && !parseJson(file, dialect).problem ? parseJson(file, dialect) : [];
  });
}
