import * as v from 'valibot';
import { InputError } from '../../../base/errors';
import { isObject } from '../../../base/values';
import { readInputFile } from '../../../files/disk';
import { asMeant } from '../../../files/tree';
import { locateKey } from '../../../formats/document';
import { parseJson } from '../../../formats/json';
import type { Location } from '../../../formats/text';
import { readToolList, type ToolDefinition } from '../../../formats/toolDefinitions';
import { validateInput } from '../../../formats/validate';
import { parseYaml } from '../../../formats/yaml';

/** As the user wrote it: a name, several of which any is right, or no tool. */
export type Expected = string | readonly string[] | null;

export interface EvalCase {
  readonly query: string;
  readonly expected: Expected | { readonly before: Expected; readonly after: Expected };
  /** Replace the workspace's tools, skills and subagents. */
  readonly tools?: readonly ToolDefinition[];
  readonly source: Location;
}

function isExpected(value: unknown): boolean {
  return value === null || [value].flat().every((name) => typeof name === 'string' && name.trim() !== '');
}

const casesSchema = v.pipe(
  v.array(
    v.object(
      {
        query: v.pipe(v.string('must be text'), v.regex(/\S/, 'is empty')),
        expected: v.custom<EvalCase['expected']>(
          (value) => (isObject(value) ? isExpected(value.before) && isExpected(value.after) : isExpected(value)),
          'must be a name, a list of names, "no tool" or {before, after}',
        ),
        tools: v.nullish(v.unknown()),
      },
      'must be {query, expected}',
    ),
    'must be a list of {query, expected}',
  ),
  v.nonEmpty('has no cases'),
);

export function readCases(path: string): EvalCase[] {
  const file = asMeant(readInputFile(path));
  const document = /\.jsonc?$/i.test(path) ? parseJson(file, 'jsonc') : parseYaml(file);
  return validateInput(document, casesSchema).map(({ query, expected, tools }, index) => {
    const source = locateKey(document, [index, 'query']);
    return {
      query,
      expected,
      source,
      tools: tools === undefined || tools === null ? undefined : toolsOf(tools, source),
    };
  });
}

function toolsOf(written: unknown, { path, line }: Location): ToolDefinition[] {
  const list = readToolList(written);
  if ('problem' in list) throw new InputError(`${path}:${line}: "tools": ${list.problem}`);
  if (list.skipped.length > 0) throw new InputError(`${path}:${line}: "tools": ${list.skipped.join('; ')}`);
  return list.tools.map(({ definition }) => definition);
}
