import { LIMITS } from '../base/limits';
import { asObject, asString, isDeeperThan, isObject, valueAt, type JsonObject, type KeyPath } from '../base/values';
import { formatCount } from '../base/wording';

/** A tool in MCP's shape, whichever shape it was written in. */
export interface ToolDefinition {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  readonly _meta?: JsonObject;
}

export interface ListedTool {
  readonly definition: ToolDefinition;
  /** Where its name and description are in the document. */
  readonly keys: KeyPath;
  readonly entry: JsonObject;
}

interface ToolList {
  readonly tools: readonly ListedTool[];
  readonly instructions?: string;
  /** One for each entry that was left out. */
  readonly skipped: readonly string[];
}

const LIST_PLACES: readonly KeyPath[] = [[], ['tools'], ['result', 'tools'], ['functionDeclarations']];

/** Reads an array of tools, a `tools/list` result or its JSON-RPC envelope, in Anthropic's, OpenAI's or MCP's shape. */
export function readToolList(value: unknown): ToolList | { readonly problem: string } {
  const place = LIST_PLACES.find((keys) => Array.isArray(valueAt(value, keys)));
  const entries = place ? (valueAt(value, place) as unknown[]) : [];
  if (!place) return { problem: 'it is neither a list of tools nor a tools/list result' };
  if (entries.length > LIMITS.tools) return { problem: `it lists more than ${formatCount(LIMITS.tools)} tools` };
  const tools: ListedTool[] = [];
  const skipped: string[] = [];
  entries.forEach((written, index) => {
    const wrapped = isObject(asObject(written).function);
    const entry = asObject(wrapped ? asObject(written).function : written);
    const definition = toolDefinitionOf(entry);
    if (!definition) skipped.push(`entry ${index + 1} has no name`);
    else if (isDeeperThan(entry, LIMITS.nesting - 10)) skipped.push(`${definition.name} is nested too deeply`);
    else tools.push({ definition, entry, keys: [...place, index, ...(wrapped ? ['function'] : [])] });
  });
  return { tools, skipped, instructions: asString(asObject(value).instructions) };
}

/** The key under which an entry has its input schema. */
export function schemaKeyOf(entry: JsonObject): string | undefined {
  return ['inputSchema', 'input_schema', 'parameters', 'parametersJsonSchema'].find((key) => isObject(entry[key]));
}

export function toolDefinitionOf(entry: JsonObject): ToolDefinition | undefined {
  const name = asString(entry.name);
  if (!name) return undefined;
  return {
    name,
    description: asString(entry.description),
    inputSchema: asObject(entry[schemaKeyOf(entry) ?? 'inputSchema']),
    ...(isObject(entry.outputSchema) && { outputSchema: entry.outputSchema }),
    ...(isObject(entry._meta) && { _meta: entry._meta }),
  };
}
