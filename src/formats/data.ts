import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../base/errors';
import { asArray, isObject, valueAt, withValueAt, type KeyPath } from '../base/values';
import { fileOfText, type TextFile } from '../files/tree';
import { describeProblem, type DataDocument } from './document';
import { editFrontMatter, parseFrontMatter } from './frontMatter';
import { parseJson } from './json';
import { appendJsonValue, setJsonValue } from './jsonEdits';
import { cutEntry } from './listEdits';
import { withQuotes } from './quoting';
import type { Problem } from './text';
import { parseToml } from './toml';
import { appendTomlValue, setTomlValue } from './tomlEdits';
import { parseYaml, parseYamlPart } from './yaml';
import { appendYamlValue, removeYamlEntry, setYamlValue, withoutSharing } from './yamlEdits';

export type DataEdit = { readonly path: string; readonly keys: KeyPath } & (
  | { readonly type: 'remove-from-list'; readonly where: KeyPath; readonly equals: string }
  | { readonly type: 'set' | 'add-to-list' | 'set-front-matter'; readonly value: unknown }
);

/** `append` and `remove` give nothing where the list is not written in place, and it is then set as a whole. */
interface DataFormat {
  parse(file: TextFile): DataDocument;
  set(text: string, keys: KeyPath, value: unknown): string;
  append(text: string, keys: KeyPath, value: unknown): string | undefined;
  remove(document: DataDocument, keys: KeyPath, index: number): string | undefined;
  /** The same data, in which no other value depends on the one at the keys. */
  withoutSharing?(text: string, keys: KeyPath): string;
}

const YAML = { parse: parseYaml, set: setYamlValue, append: appendYamlValue, remove: removeYamlEntry, withoutSharing };
/** Agents accept a key twice there. */
const FRONT_MATTER: DataFormat = { ...YAML, parse: (file) => parseYamlPart(file, file.text, 0, false) };

function formatOf(path: string): DataFormat {
  if (/\.ya?ml$/i.test(path)) return YAML;
  if (/\.toml$/i.test(path)) return { parse: parseToml, set: setTomlValue, append: appendTomlValue, remove: cutEntry };
  return { parse: (file) => parseJson(file, 'jsonc'), set: setJsonValue, append: appendJsonValue, remove: cutEntry };
}

/** JSON with comments, YAML or TOML, by the file's extension. */
export function parseData(file: TextFile): DataDocument {
  return formatOf(file.path).parse(file);
}

export function editData(text: string, edit: DataEdit): string {
  if (edit.type !== 'set-front-matter') return changeOnly(formatOf(edit.path), text, edit);
  const file = fileOfText(edit.path, text);
  const { problem, repaired } = parseFrontMatter(file);
  if (problem && !repaired) throw brokenFile(file, problem);
  // Ranges in broken YAML cannot be trusted, so it is mended first.
  return editFrontMatter(text, (yaml) => changeOnly(FRONT_MATTER, problem ? withQuotes(yaml) : yaml, edit));
}

/** Reads the result back, and refuses it unless the value at the edit's keys is all that changed. */
function changeOnly(format: DataFormat, text: string, edit: DataEdit): string {
  const { path, keys } = edit;
  const read = (source: string): DataDocument => format.parse(fileOfText(path, source));
  const { file, problem, value: root } = read(text);
  if (problem) throw brokenFile(file, problem);
  const current = valueAt(root, keys);
  const change = (value: unknown, splice?: (source: string) => string | undefined): string => {
    const attempt = (source: string): string | undefined => {
      const edited = splice?.(source) ?? format.set(source, keys, value);
      return isDeepStrictEqual(read(edited).value, withValueAt(root, keys, value)) ? edited : undefined;
    };
    if (isInTheWay(root, keys)) refuse(edit);
    return attempt(text) ?? attempt(format.withoutSharing?.(text, keys) ?? text) ?? refuse(edit);
  };
  if (edit.type === 'remove-from-list') {
    const index = asArray(current).findIndex((entry) => valueAt(entry, edit.where) === edit.equals);
    if (index < 0) return text;
    return change(asArray(current).toSpliced(index, 1), (source) => format.remove(read(source), keys, index));
  }
  const json = JSON.stringify(edit.value);
  // Without the fields that are undefined, since those are not written.
  const value: unknown = JSON.parse(json);
  if (edit.type !== 'add-to-list') return JSON.stringify(current) === json ? text : change(value);
  if (asArray(current).some((entry) => JSON.stringify(entry) === json)) return text;
  const entries = typeof current === 'string' ? [current] : (current ?? []);
  if (!Array.isArray(entries)) refuse(edit);
  return change([...asArray(entries), value], (source) => format.append(source, keys, value));
}

/** Whether a value stands where the keys need a map or a list, and so would be overwritten. */
function isInTheWay(root: unknown, keys: KeyPath): boolean {
  return keys.some((key, depth) => {
    const holder = valueAt(root, keys.slice(0, depth)) ?? {};
    return !isObject(holder) && !(Array.isArray(holder) && typeof key === 'number');
  });
}

function refuse({ path, keys }: DataEdit): never {
  throw new InputError(`${path}: "${keys.join('.')}" cannot be edited without changing another value; edit it by hand`);
}

function brokenFile(file: TextFile, problem: Problem): InputError {
  return new InputError(`${describeProblem(file, problem)}; mend it before it can be edited`);
}
