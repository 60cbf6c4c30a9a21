import { groupBy } from '../base/collections';
import { endOf } from './texts';
import type { SourceTool, SourceTools, ToolKey } from './tools';

/** Names each tool that has no name of its own by the key that any of these files lists it under. */
export function namedByKeys(files: readonly (SourceTools | undefined)[]): (SourceTools | undefined)[] {
  const tools = files.flatMap((file) => file?.tools ?? []);
  const variables = new Set(tools.map(({ variable }) => variable));
  const keysOf = groupBy(
    files.flatMap((file) => file?.keys ?? []),
    (key) => key.variables.find((variable) => variables.has(variable)),
  );
  const taken = new Set(tools.map(({ nameSpan }) => endOf(nameSpan)));
  const renamed = (tool: SourceTool): SourceTool[] => {
    const keys = tool.variable === undefined ? undefined : keysOf.get(tool.variable);
    if (!keys) return [tool];
    // A factory that was read with its arguments is already listed under that key.
    if (keys.some(({ name }) => taken.has(endOf(name.span)))) return [];
    return [{ ...tool, definition: { ...tool.definition, name: likeliestOf(keys) } }];
  };
  return files.map((file) => file && { ...file, tools: file.tools.flatMap(renamed) });
}

/** Ties go by the alphabet, so that the order of the files does not matter. */
function likeliestOf(keys: readonly [ToolKey, ...ToolKey[]]): string {
  const sure = keys.filter(({ isSure }) => isSure);
  const votes = [...groupBy(sure.length > 0 ? sure : keys, ({ name }) => name.value)];
  return votes.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || a.localeCompare(b, 'en'))[0]?.[0] ?? '';
}
