import { groupBy, uniqueBy } from '../base/collections';
import { InputError } from '../base/errors';
import { asArray, valueAt, type KeyPath } from '../base/values';
import { fileOfText, type FileTree, type TextFile } from '../files/tree';
import type { FileChange } from '../files/write';
import { describeProblem, type DataDocument } from './document';
import { editFrontMatter, parseFrontMatter, quoteAwkwardValues } from './frontMatter';
import { parseJson } from './json';
import { appendJsonValue, setJsonValue } from './jsonEdits';
import { removeListEntry } from './listEdits';
import { appendBlock, difference, inLineEndsOf, replaceSpans, type Problem, type Replacement } from './text';
import { parseToml } from './toml';
import { appendTomlValue, setTomlValue } from './tomlEdits';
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
  const file = tree.read(path);
  if (file && 'problem' in file) throw new InputError(`${path}: cannot be edited: ${file.problem}`);
  if (file && !file.validUtf8) throw new InputError(`${path}: cannot be edited: it is not saved as UTF-8`);
  return file?.text;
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
      // Ranges in broken YAML cannot be trusted, so it is first quoted as lenient readers quote it.
      return editFrontMatter(text, (yaml) =>
        setYamlValue(problem ? quoteAwkwardValues(yaml) : yaml, edit.keys, edit.value, edit.path),
      );
    }
    case 'remove-from-list': {
      const document = parseData(fileOfText(edit.path, text));
      if (document.problem) throw brokenFile(document.file, document.problem);
      const index = asArray(valueAt(document.value, edit.keys)).findIndex(
        (entry) => valueAt(entry, edit.where) === edit.equals,
      );
      return index < 0 ? text : removeListEntry(document, edit.keys, index);
    }
    case 'set':
    case 'add-to-list': {
      const format = formatOf(edit.path);
      const { file, problem, value } = format.parse(fileOfText(edit.path, text));
      if (problem) throw brokenFile(file, problem);
      const [current, wanted] = [valueAt(value, edit.keys), JSON.stringify(edit.value)];
      if (edit.type === 'set')
        return JSON.stringify(current) === wanted ? text : format.set(text, edit.keys, edit.value, edit.path);
      return asArray(current).some((entry) => JSON.stringify(entry) === wanted)
        ? text
        : format.append(text, edit.keys, edit.value, edit.path);
    }
  }
}
