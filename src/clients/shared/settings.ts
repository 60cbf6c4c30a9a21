import { join } from 'node:path';
import { unique } from '../../base/collections';
import { asObject, asStrings, mergeDeep, valueAt, type JsonObject, type KeyPath } from '../../base/values';
import { readIfPossible, type FileTree } from '../../files/tree';
import { locateKey, type DataDocument } from '../../formats/document';
import { parseJson, tryParseJson, type JsonDialect } from '../../formats/json';
import { locate, type Location } from '../../formats/text';
import type { Place } from '../place';
import { Scan } from './scan';

/** The JSON files that exist and are sound. A broken one is passed over in silence. */
export function readQuietly({ tree }: Place, paths: readonly string[], dialect: JsonDialect = 'jsonc'): DataDocument[] {
  return paths
    .flatMap((path) => readIfPossible(tree, path) ?? [])
    .map((file) => parseJson(file, dialect))
    .filter(({ problem }) => !problem);
}

/** The content of a file that a program keeps for itself. A missing or broken one counts as empty. */
export function storedJson(tree: FileTree, path: string): JsonObject {
  return asObject(tryParseJson(readIfPossible(tree, path)?.text ?? '{}'));
}

export function mergedValues(documents: readonly DataDocument[]): JsonObject {
  return documents.map(({ value }) => asObject(value)).reduce(mergeDeep, {});
}

/** A list that adds up across the files. */
export function listIn(documents: readonly DataDocument[], keys: KeyPath): string[] {
  return documents.flatMap(({ value }) => asStrings(valueAt(value, keys)));
}

/** The last of the files that has a value for these keys. */
export function holderOf(documents: readonly DataDocument[], keys: KeyPath): DataDocument | undefined {
  return documents.findLast(({ value }) => valueAt(value, keys) !== undefined);
}

export const WILL_NOT_START = 'which will not start until it is mended';

/** A client's settings files, merged field by field. */
export abstract class LayeredSettings {
  /** Lowest precedence first. */
  abstract readonly documents: readonly DataDocument[];
  abstract readonly merged: JsonObject;

  /** With a scan, each broken file becomes a finding. Without one, it is passed over in silence. */
  constructor(
    protected readonly place: Place,
    protected readonly scan?: Scan,
  ) {}

  value(...keys: KeyPath): unknown {
    return valueAt(this.merged, keys);
  }

  table(...keys: KeyPath): JsonObject {
    return asObject(this.value(...keys));
  }

  list(...keys: KeyPath): string[] {
    return unique(listIn(this.documents, keys));
  }

  /** The file whose value wins. */
  documentOf(...keys: KeyPath): DataDocument | undefined {
    return holderOf(this.documents, keys);
  }

  sourceOf(...keys: KeyPath): Location | undefined {
    const document = this.documentOf(...keys);
    return document && locateKey(document, keys);
  }

  readJson(paths: readonly string[], dialect: JsonDialect, consequence: string): DataDocument[] {
    const { scan, place } = this;
    if (!scan) return readQuietly(place, paths, dialect);
    return paths.flatMap((path) => scan.readJson(path, dialect, consequence) ?? []);
  }

  /** For files that the client rejects when they start with a byte order mark. */
  readJsonWithoutBom(paths: readonly string[], dialect: JsonDialect, consequence: string): DataDocument[] {
    const documents = this.readJson(paths, dialect, consequence);
    for (const { file } of documents)
      if (file.bom) this.scan?.reject(locate(file), consequence, 'it starts with a byte order mark');
    return documents.filter(({ file }) => !file.bom);
  }
}

export function inFolders(folders: readonly string[], names: readonly string[]): string[] {
  return folders.flatMap((folder) => names.map((name) => join(folder, name)));
}
