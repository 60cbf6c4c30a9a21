import { groupBy, uniqueBy } from '../base/collections';
import { InputError, unlessInvalid } from '../base/errors';
import { fileOfText, type FileTree } from '../files/tree';
import type { FileChange } from '../files/write';
import { editData, parseData, type DataEdit } from './data';
import { parseFrontMatter } from './frontMatter';
import { generatedNote, generatorOf } from './generators';
import { appendBlock, difference, inLineEndsOf, replaceSpans, type Replacement } from './text';

/**
 * An edit as plain data. Only `replace` holds offsets; the others say what they want,
 * so any number of them can go into one file.
 */
export type Edit = { readonly path: string } & (
  | ({ readonly type: 'replace' } & Replacement)
  | { readonly type: 'create'; readonly text: string; readonly mode?: number }
  | { readonly type: 'append-text'; readonly text: string }
  | DataEdit
);

const CONFLICT_MARKS = /^(?:<{7} |={7}\r?$|>{7} )/gm;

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
  return unlessInvalid(() => resolveEdits(tree, edits)) ?? [];
}

function editableText(tree: FileTree, path: string): string | undefined {
  const generator = generatorOf(tree, path);
  if (generator) throw new InputError(generatedNote(generator, path, String).slice(0, -1));
  const file = tree.read(path);
  if (file && 'problem' in file) throw new InputError(`${path}: cannot be edited: ${file.problem}`);
  if (file && !file.validUtf8) throw new InputError(`${path}: cannot be edited: it is not saved as UTF-8`);
  if (file && hasMergeConflict(file.text))
    throw new InputError(`${path}: cannot be edited: it has a merge conflict that is not resolved`);
  return file?.text;
}

function hasMergeConflict(text: string): boolean {
  let awaited = '<=>';
  for (const [mark] of text.matchAll(CONFLICT_MARKS))
    if (awaited.startsWith(mark.charAt(0))) awaited = awaited.slice(1);
  return awaited === '';
}

function requireStillValid(path: string, before: string, after: string): void {
  // The front matter of a Cursor rule only looks like YAML.
  if (path.endsWith('.mdc')) return;
  const parse = /\.(jsonc?|ya?ml|toml)$/i.test(path) ? parseData : parseFrontMatter;
  const problem = parse(fileOfText(path, after)).problem;
  if (problem && !parse(fileOfText(path, before)).problem)
    throw new InputError(`${path}: cannot be edited, since afterwards ${problem.message}`);
}

function applyEdit(text: string, edit: Edit): string {
  if (edit.type === 'replace') return text;
  if (edit.type === 'create') return edit.text;
  if (edit.type === 'append-text') return text.includes(edit.text) ? text : appendBlock(text, edit.text);
  return editData(text, edit);
}
