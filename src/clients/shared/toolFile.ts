import { memoByObject } from '../../base/memo';
import { stemOf } from '../../files/paths';
import { asMeant, type TextFile } from '../../files/tree';
import { locateKey } from '../../formats/document';
import { parseData } from '../../formats/data';
import { locate, type Problem } from '../../formats/text';
import { readToolList, schemaKeyOf, type ListedTool } from '../../formats/toolDefinitions';
import type { ToolOrigin } from './servers';

export interface ToolFile {
  readonly tools: readonly (ListedTool & { readonly origin: ToolOrigin })[];
  readonly skipped: readonly string[];
}

/** A JSON or YAML file of tools, each with the place of its description. The file's base name is the server name. */
export const readToolFile = memoByObject((saved: TextFile): ToolFile | { readonly problem: Problem } => {
  const file = asMeant(saved);
  const document = parseData(file);
  if (document.problem) return { problem: document.problem };
  const list = readToolList(document.value);
  if ('problem' in list) return { problem: { message: list.problem, offset: 0 } };
  const syntax = /\.ya?ml$/i.test(file.path) ? 'yaml' : 'code';
  const tools = list.tools.map((tool) => {
    const value = tool.definition.description;
    const span = value === undefined ? undefined : document.valueSpan([...tool.keys, 'description']);
    const source = span ? locate(file, span) : locateKey(document, [...tool.keys, 'name']);
    const schemaKey = schemaKeyOf(tool.entry);
    return {
      ...tool,
      origin: {
        server: stemOf(file.path),
        source,
        site: span && ({ file, span, syntax, value: value ?? '' } as const),
        schemaSite: schemaKey === undefined ? undefined : { file, keys: [...tool.keys, schemaKey] },
      },
    };
  });
  return { tools, skipped: list.skipped };
});
