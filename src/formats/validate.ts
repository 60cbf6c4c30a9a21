import * as v from 'valibot';
import { InputError } from '../base/errors';
import type { KeyPath } from '../base/values';
import { asMeant, type FileTree } from '../files/tree';
import { describeProblem, nearestKeySpan, type DataDocument } from './document';
import { parseJson } from './json';
import type { Problem } from './text';

type Validated<T> = { readonly value: T } | { readonly problem: Problem };

/** Checks a document against a schema. The problem names the first wrong key and points at it. */
export function validate<S extends v.GenericSchema>(
  document: DataDocument,
  schema: S,
  value: unknown = document.value,
): Validated<v.InferOutput<S>> {
  if (document.problem) return { problem: document.problem };
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return { value: result.output };
  const [issue] = result.issues;
  const keys = (issue.path ?? []).map(({ key }) => key as string | number);
  return { problem: { message: explain(issue, keys), offset: nearestKeySpan(document, keys)?.start ?? 0 } };
}

/** One of the JSON files that Context Rent itself stores in a project, if it is there. */
export function readStored<S extends v.GenericSchema>(
  tree: FileTree,
  path: string,
  schema: S,
): v.InferOutput<S> | undefined {
  const file = tree.read(path);
  if (file && 'problem' in file) throw new InputError(`${path}: ${file.problem}`);
  return file && validateInput(parseJson(asMeant(file), 'json'), schema);
}

export function validateInput<S extends v.GenericSchema>(
  document: DataDocument,
  schema: S,
  value?: unknown,
): v.InferOutput<S> {
  const result = validate(document, schema, value);
  if ('problem' in result) throw new InputError(describeProblem(document.file, result.problem));
  return result.value;
}

function explain(issue: v.BaseIssue<unknown>, keys: KeyPath): string {
  const name = keys.length > 0 ? `"${keys.join('.')}"` : 'the file';
  if (issue.expected === 'never') return `${name} is not a known key`;
  if (issue.input === undefined && keys.length > 0) return `${name} is missing`;
  return `${name}: ${issue.message}`;
}
