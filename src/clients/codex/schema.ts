import { memoByObject } from '../../base/memo';
import { asArray, asObject, isObject, withoutKeys, type JsonObject } from '../../base/values';
import { mapSchema, withoutKeywords } from '../../formats/jsonSchema';

const DEFINITIONS = ['$defs', 'definitions'];
const COMPOSITIONS = ['anyOf', 'oneOf', 'allOf'];
const STRUCTURE = ['properties', 'items', 'additionalProperties', '$ref', ...COMPOSITIONS];
const KEPT = ['type', 'description', 'enum', 'required', 'minItems', ...STRUCTURE, ...DEFINITIONS];
const TYPE_HINTS = {
  object: ['properties', 'required', 'additionalProperties'],
  array: ['items', 'prefixItems'],
  string: ['enum', 'const', 'format'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
};
const MOST_BYTES = 5000;
const DEEPEST_KEPT = 3;

/** Each loses more than the one before, and applies only while the schema is too large. */
const REDUCTIONS: readonly ((schema: JsonObject) => JsonObject)[] = [
  (schema): JsonObject => withoutKeywords(schema, ['description']),
  (schema): JsonObject => mapSchema(withoutKeys(schema, DEFINITIONS), (node) => ('$ref' in node ? {} : node)),
  (schema): JsonObject => flattened(schema, 0),
  (schema): JsonObject => mapSchema(schema, (node) => (COMPOSITIONS.some((key) => key in node) ? {} : node)),
];

/** A tool's input schema as Codex passes it on. */
export const sentSchema = memoByObject((schema: JsonObject): JsonObject =>
  REDUCTIONS.reduce(
    (current, reduce) => (Buffer.byteLength(JSON.stringify(current)) > MOST_BYTES ? reduce(current) : current),
    withoutUnusedDefinitions(mapSchema({ properties: {}, ...schema }, normalised)),
  ),
);

function normalised(node: JsonObject): JsonObject {
  const isComposed = ['$ref', ...COMPOSITIONS].some((key) => key in node);
  const hinted = Object.entries(TYPE_HINTS).find(([, keys]) => keys.some((key) => key in node))?.[0];
  const type = node.type ?? (isComposed ? undefined : hinted);
  if (type === undefined && !isComposed) return {};
  const types = [type, ...asArray(type)];
  const properties = Object.entries(asObject(node.properties))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, property]) => [name, isObject(property) ? property : { type: 'string' }] as const);
  return {
    ...Object.fromEntries(Object.entries(node).filter(([key]) => KEPT.includes(key))),
    ...(type !== undefined && { type }),
    ...('const' in node && { enum: [node.const] }),
    ...(types.includes('object') && { properties: Object.fromEntries(properties) }),
    ...(types.includes('array') && !isObject(node.items) && { items: { type: 'string' } }),
  };
}

function withoutUnusedDefinitions(schema: JsonObject): JsonObject {
  const body = withoutKeys(schema, DEFINITIONS);
  const tables: Record<string, JsonObject> = {};
  const reached = [body];
  for (const part of reached)
    for (const [, table = '', name = ''] of JSON.stringify(part).matchAll(
      /"\$ref":"#\/(\$defs|definitions)\/([^"/]+)/g,
    )) {
      const definitions = asObject(schema[table]);
      if (!Object.hasOwn(definitions, name) || Object.hasOwn(tables[table] ?? {}, name)) continue;
      tables[table] = { ...tables[table], [name]: definitions[name] };
      reached.push(asObject(definitions[name]));
    }
  return { ...body, ...tables };
}

function flattened(node: JsonObject, depth: number): JsonObject {
  if (depth >= DEEPEST_KEPT && STRUCTURE.some((key) => key in node)) return {};
  const child = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(child) : isObject(value) ? flattened(value, depth + 1) : value;
  const mapped = (object: unknown, change: (value: unknown, key: string) => unknown): JsonObject =>
    Object.fromEntries(Object.entries(asObject(object)).map(([key, value]) => [key, change(value, key)]));
  return mapped(node, (value, key) =>
    key === 'properties' ? mapped(value, child) : STRUCTURE.includes(key) ? child(value) : value,
  );
}
