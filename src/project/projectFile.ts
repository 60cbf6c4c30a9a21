import { join } from 'node:path';
import * as v from 'valibot';
import { memoByObject } from '../base/memo';
import { asObject, isObject } from '../base/values';
import { ancestors } from '../files/paths';
import { asMeant, type FileTree, type TextFile } from '../files/tree';

import type { DataDocument } from '../formats/document';
import type { Edit } from '../formats/edits';
import { locate, restOfLine, startOfFile, type Location } from '../formats/text';
import { validate } from '../formats/validate';
import { parseYaml } from '../formats/yaml';
import { PROJECT_FILE, PROJECT_FILES, projectFileSchema, type ProjectSettings } from './schema';

export interface ProjectFile {
  /** Where it is, or where it would be created. */
  readonly path: string;
  readonly document?: DataDocument;
  /** Every section that is valid, also when another is not. */
  readonly settings: ProjectSettings;
  readonly problem?: { readonly message: string; readonly source: Location };
}

/** The nearest `context-rent.yaml` or `.yml`, from the folder up to the project's root. */
export function readProjectFile(tree: FileTree, folder: string, root: string): ProjectFile {
  const candidates = ancestors(folder, root).flatMap((parent) => PROJECT_FILES.map((name) => join(parent, name)));
  const path = candidates.find((candidate) => tree.read(candidate)) ?? join(folder, PROJECT_FILE);
  const file = tree.read(path);
  if (!file) return { path, settings: {} };
  return 'problem' in file
    ? { path, settings: {}, problem: { message: file.problem, source: startOfFile(path) } }
    : parse(file);
}

const parse = memoByObject((saved: TextFile): ProjectFile => {
  const document = parseYaml(asMeant(saved));
  const result = validate(document, projectFileSchema, document.value ?? {});
  if ('value' in result) return { path: saved.path, document, settings: result.value };
  const isThisVersion = isObject(document.value) && v.is(projectFileSchema, { version: document.value.version });
  const sections = Object.entries(isThisVersion ? asObject(document.value) : {});
  const valid = sections.filter(([key, value]) => v.is(projectFileSchema, { [key]: value }));
  const source = locate(document.file, restOfLine(document.file.text, result.problem.offset));
  return {
    path: saved.path,
    document,
    settings: Object.fromEntries(valid),
    problem: { message: result.problem.message, source },
  };
});

/** Edits to the project file that also give a new file its version. */
export function projectFileEdits(
  project: Pick<ProjectFile, 'path'> & Partial<Pick<ProjectFile, 'settings'>>,
  type: 'set' | 'add-to-list',
  keys: string[],
  value: unknown,
): Edit[] {
  const { path, settings } = project;
  const edit: Edit = { type, path, keys, value };
  return settings?.version ? [edit] : [{ type: 'set', path, keys: ['version'], value: 1 }, edit];
}
