import { dirname, join, resolve } from 'node:path';
import { memoByObject } from '../../base/memo';
import { asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import { ancestors } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { parseJson } from '../../formats/json';
import type { Frame, Modules } from '../frame';

/** A file that may import others. It need not be parsed. */
type Importer = Pick<Frame, 'file' | 'modules'>;

const ENDINGS = ['.ts', '.tsx', '.js', '.mts', '.mjs', '.jsx', '.cts', '.cjs', '/index.ts', '/index.tsx', '/index.js'];
const MOST_EXTENDS = 4;

/** The settings files of this name above a file, nearest first, as far as the repository's root. */
function* settingsAbove(name: string, { file, modules }: Importer): Generator<[string, JsonObject]> {
  for (const folder of ancestors(dirname(file.path))) {
    const found = modules.read(join(folder, name));
    if (found) yield [folder, settingsIn(found)];
    if (modules.tree.kind(join(folder, '.git'))) return;
  }
}

function settingsIn(file: TextFile | undefined): JsonObject {
  return asObject(file && parseJson(file, 'jsonc').value);
}

/** The version range under which the nearest package depends on another. */
export function dependencyOf(name: string, frame: Importer): string | undefined {
  for (const [, manifest] of settingsAbove('package.json', frame)) {
    for (const group of ['dependencies', 'devDependencies', 'peerDependencies']) {
      const range = asString(valueAt(manifest, [group, name]));
      if (range) return range;
    }
  }
  return undefined;
}

const resolved = memoByObject((_: Modules) => new Map<string, TextFile | undefined>());

/** The project's own file that an import names. Installed packages are not opened. */
export function importedFile(specifier: string, frame: Importer): TextFile | undefined {
  const [known, key] = [resolved(frame.modules), `${dirname(frame.file.path)} ${specifier}`];
  if (!known.has(key)) known.set(key, firstFile(placesOf(specifier, frame), frame.modules));
  return known.get(key);
}

function firstFile(places: Iterable<string>, modules: Modules): TextFile | undefined {
  for (const place of places) {
    const stem = place.replace(/\.[cm]?[jt]sx?$/, '');
    for (const ending of ENDINGS) {
      const file = modules.read(resolve(stem + ending));
      if (file) return file;
    }
  }
  return undefined;
}

function* placesOf(specifier: string, frame: Importer): Generator<string> {
  const { file, modules } = frame;
  if (specifier.startsWith('.')) yield resolve(dirname(file.path), specifier);
  if (/^\.|^node:/.test(specifier)) return;
  for (const name of ['tsconfig.json', 'jsconfig.json']) {
    const [nearest] = settingsAbove(name, frame);
    if (nearest) yield* aliased(specifier, ...nearest, modules, MOST_EXTENDS);
  }
  if (/^[@~#]\//.test(specifier)) {
    const [[root] = []] = settingsAbove('package.json', frame);
    if (root) yield* [join(root, 'src', specifier.slice(2)), join(root, specifier.slice(2))];
    return;
  }
  const [, name = '', inside = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  if (!/^workspace:|^\*$/.test(dependencyOf(name, frame) ?? '')) return;
  for (const [root] of settingsAbove('package.json', frame)) {
    for (const folder of modules.tree.list(join(root, 'packages')).map((entry) => join(root, 'packages', entry))) {
      if (settingsIn(modules.read(join(folder, 'package.json'))).name !== name) continue;
      yield* [join(folder, 'src', inside), join(folder, inside || 'index')];
    }
  }
}

function aliased(specifier: string, folder: string, config: JsonObject, modules: Modules, hops: number): string[] {
  const { baseUrl, paths } = asObject(config.compilerOptions);
  const base = resolve(folder, asString(baseUrl) ?? '.');
  const mapped = Object.entries(asObject(paths)).flatMap(([pattern, targets]) => {
    const [head = '', tail] = pattern.split('*');
    const fits = tail === undefined ? specifier === head : specifier.startsWith(head) && specifier.endsWith(tail);
    const middle = specifier.slice(head.length, specifier.length - (tail?.length ?? 0));
    return fits ? asStrings(targets).map((target) => resolve(base, target.split('*').join(middle))) : [];
  });
  const inherited = asStrings(config.extends)
    .filter((path) => hops > 0 && !paths && path.startsWith('.'))
    .map((path) => resolve(folder, path.replace(/(?:\.json)?$/, '.json')))
    .flatMap((path) => aliased(specifier, dirname(path), settingsIn(modules.read(path)), modules, hops - 1));
  return [...mapped, ...(baseUrl ? [join(base, specifier)] : []), ...inherited];
}
