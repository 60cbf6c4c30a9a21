import type { TextFile } from '../../files/tree';
import type { Edit } from '../../formats/edits';
import { parseJson, type JsonDialect } from '../../formats/json';
import { trailingCommaRemovals } from '../../formats/jsonEdits';
import { replaceSpans, type Replacement } from '../../formats/text';
import type { Fix } from '../../report/finding';

/** A fix that replaces one part of a file. */
export function replacing(title: string, { path }: TextFile, replacement: Replacement, safe?: boolean): Fix {
  return { title, safe, edits: [{ type: 'replace', path, ...replacement }] };
}

export function trailingCommaFixes(file: TextFile, dialect: JsonDialect): Fix[] | undefined {
  if (!parseJson(file, dialect).problem || parseJson(file, 'jsonc').problem) return undefined;
  const removals = trailingCommaRemovals(file.text);
  if (parseJson({ ...file, text: replaceSpans(file.text, removals) }, dialect).problem) return undefined;
  const edits = removals.map((removal): Edit => ({ type: 'replace', path: file.path, ...removal }));
  return [{ title: 'Remove the trailing commas', safe: true, edits }];
}
