import { isDeepStrictEqual } from 'node:util';
import { groupBy, uniqueBy } from '../base/collections';
import { InputError } from '../base/errors';
import { asArray, isObject, valueAt, type KeyPath } from '../base/values';
import { fileOfText, type FileTree, type TextFile } from '../files/tree';
import type { FileChange } from '../files/write';
import { describeProblem, type DataDocument } from './document';
import { editFrontMatter, parseFrontMatter } from './frontMatter';
import { generatedNote, generatorOf } from './generators';
import { parseJson } from './json';
import { appendJsonValue, setJsonValue } from './jsonEdits';
import { removeListEntry } from './listEdits';
import { withQuotes } from './quoting';
import { appendBlock, difference, inLineEndsOf, replaceSpans, type Problem, type Replacement } from './text';
import { parseToml } from './toml';
import { appendTomlValue, setTomlValue } from './tomlEdits';
import { withEntry, withValueAt } from './valueEdits';
import { parseYaml } from './yaml';
import { appendYamlValue, setYamlValue } from './yamlEdits';

/**
 * An edit as plain data. Only `replace` holds offsets; the others say what they want,
 * so any number of them can go into one file.
 */
export type Edit = { readonly path: string } & (
  | ({ readonly type: 'replace' } & Replacement)
  | { readonly type: 'create'; readonly text: string; readonly mode?: number }
  | { readonly type: 'append-text'; readonly text: string }
  | { readonly type: 'remove-from-list'; readonly keys: KeyPath; readonly where: KeyPath; readonly equals: string }
  | { readonly type: 'set' | 'add-to-list' | 'set-front-matter'; readonly keys: KeyPath; readonly value: unknown }
);

const MERGE_CONFLICT = /^<{7} .*$[^]*?^={7}\r?$[^]*?^>{7} /m;

interface DataFormat {
  parse(file: TextFile): DataDocument;
  set(text: string, keys: KeyPath, value: unknown, path: string): string;
  append(text: string, keys: KeyPath, value: unknown, path: string): string;
}

function formatOf(path: string): DataFormat {
  if (/\.ya?ml$/i.test(path)) return { parse: parseYaml, set: setYamlValue, append: appendYamlValue };
  if (/\.toml$/i.test(path)) return { parse: parseToml, set: setTomlValue, append: appendTomlValue };
  return { parse: (file) => parseJson(file, 'jsonc'), set: setJsonValue, append: appendJsonValue };
}

/** JSON with comments, YAML or TOML, by the file's extension. */
export function parseData(file: TextFile): DataDocument {
  return formatOf(file.path).parse(file);
}

/** What the edits would make of each file. Nothing is written. */
export function resolveEdits(tree: FileTree, edits: readonly Edit[]): FileChange[] {
  const distinct = uniqueBy(edits, (edit) => JSON.stringify(edit));
  return [...groupBy(distinct, (edit) => tree.realPath(edit.path)).values()].flatMap((group) => {
    const { path } = group[0];
    const before = editableText(tree, path);
    if (before !== undefined && group.some((edit) => edit.type === 'create'))
      throw new InputError(`${path}: already exists`);
    const replacements = group
      .filter((edit) => edit.type === 'replace')
      .map((edit) => ({ ...edit, text: inLineEndsOf(before ?? '', edit.text) }));
    const after = group.reduce(applyEdit, replaceSpans(before ?? '', replacements));
    if (before !== undefined && replacements.length > 0) requireStillValid(path, before, after);
    const mode = group.find((edit) => edit.type === 'create')?.mode;
    // An edit that says what it wants has its range only once it is made.
    const ranges = replacements.length === group.length ? replacements : [difference(before ?? '', after)];
    return after === before ? [] : [{ path, before, after, mode, replacements: ranges }];
  });
}

/** None where a file cannot take the edits. */
export function changesIfPossible(tree: FileTree, edits: readonly Edit[]): FileChange[] {
  try {
    return resolveEdits(tree, edits);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function editableText(tree: FileTree, path: string): string | undefined {
  const generator = generatorOf(tree, path);
  if (generator) throw new InputError(generatedNote(generator, path, String).slice(0, -1));
  const file = tree.read(path);
  if (file && 'problem' in file) throw new InputError(`${path}: cannot be edited: ${file.problem}`);
  if (file && !file.validUtf8) throw new InputError(`${path}: cannot be edited: it is not saved as UTF-8`);
  if (file && MERGE_CONFLICT.test(file.text))
    throw new InputError(`${path}: cannot be edited: it has a merge conflict that is not resolved`);
  return file?.text;
}

function requireStillValid(path: string, before: string, after: string): void {
  // The front matter of a Cursor rule only looks like YAML.
  if (path.endsWith('.mdc')) return;
  const parse = /\.(jsonc?|ya?ml|toml)$/i.test(path) ? parseData : parseFrontMatter;
  const problem = parse(fileOfText(path, after)).problem;
  if (problem && !parse(fileOfText(path, before)).problem)
    throw new InputError(`${path}: cannot be edited, since afterwards ${problem.message}`);
}

function brokenFile(file: TextFile, problem: Problem): InputError {
  return new InputError(`${describeProblem(file, problem)}; mend it before it can be edited`);
}

function applyEdit(text: string, edit: Edit): string {
  switch (edit.type) {
    case 'replace':
      return text;
    case 'create':
      return edit.text;
    case 'append-text':
      return text.includes(edit.text) ? text : appendBlock(text, edit.text);
    case 'set-front-matter': {
      const file = fileOfText(edit.path, text);
      const { problem, repaired } = parseFrontMatter(file);
      if (problem && !repaired) throw brokenFile(file, problem);
      // Ranges in broken YAML cannot be trusted, so it is mended first.
      return editFrontMatter(text, (yaml) =>
        setYamlValue(problem ? withQuotes(yaml) : yaml, edit.keys, edit.value, edit.path),
      );
    }
    default:
      return editData(text, edit);
  }
}

/** Reads the result back, and refuses it unless the value at the edit's keys is all that changed. */
export function editData(text: string, edit: Extract<Edit, { keys: KeyPath }>): string {
  const { path, keys } = edit;
  const format = formatOf(path);
  const document = format.parse(fileOfText(path, text));
  if (document.problem) throw brokenFile(document.file, document.problem);
  const current = valueAt(document.value, keys);
  const refusal = new InputError(
    `${path}: "${keys.join('.')}" cannot be edited without changing another value; edit it by hand`,
  );
  const readBack = (edited: string, value: unknown): string => {
    const { problem, value: read } = format.parse(fileOfText(path, edited));
    const isAsMeant = isDeepStrictEqual(plain(read), plain(withValueAt(document.value, keys, value)));
    if (problem || !isAsMeant || isInTheWay(document.value, keys)) throw refusal;
    return edited;
  };
  if (edit.type === 'remove-from-list') {
    const index = asArray(current).findIndex((entry) => valueAt(entry, edit.where) === edit.equals);
    return index < 0 ? text : readBack(removeListEntry(document, keys, index), asArray(current).toSpliced(index, 1));
  }
  const isWanted = (value: unknown): boolean => JSON.stringify(value) === JSON.stringify(edit.value);
  if (edit.type !== 'add-to-list')
    return isWanted(current) ? text : readBack(format.set(text, keys, edit.value, path), edit.value);
  if (asArray(current).some(isWanted)) return text;
  if (typeof (current ?? '') !== 'string' && !Array.isArray(current)) throw refusal;
  return readBack(format.append(text, keys, edit.value, path), withEntry(current, edit.value));
}

/** Whether a value stands where the keys need a map or a list, and so would be overwritten. */
function isInTheWay(root: unknown, keys: KeyPath): boolean {
  return keys.some((key, depth) => {
    const holder = valueAt(root, keys.slice(0, depth)) ?? {};
    return !isObject(holder) && !(Array.isArray(holder) && typeof key === 'number');
  });
}

function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}
