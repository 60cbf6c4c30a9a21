import { asObject, isObject, withoutKeys, type JsonObject } from '../base/values';

export const DEFINITION_TABLES = ['$defs', 'definitions'];
/** The keywords that hold subschemas by name. */
export const SCHEMA_MAPS = new Set(['properties', 'patternProperties', ...DEFINITION_TABLES]);
/** The keywords that hold one subschema, or a list of them. */
export const SCHEMA_VALUES = new Set([
  'items',
  'additionalProperties',
  'not',
  'anyOf',
  'oneOf',
  'allOf',
  'prefixItems',
]);

/** Rewrites every subschema, innermost first. Property names and example data are never taken for keywords. */
export function mapSchema(schema: JsonObject, rewrite: (node: JsonObject) => JsonObject): JsonObject {
  const visit = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(visit) : isObject(value) ? mapSchema(value, rewrite) : value;
  const entries = Object.entries(schema).map(([key, value]): [string, unknown] => {
    if (SCHEMA_VALUES.has(key)) return [key, visit(value)];
    if (!SCHEMA_MAPS.has(key) || !isObject(value)) return [key, value];
    return [key, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, visit(child)]))];
  });
  return rewrite(Object.fromEntries(entries));
}

export function withoutKeywords(schema: JsonObject, keywords: readonly string[]): JsonObject {
  return mapSchema(schema, (node) => withoutKeys(node, keywords));
}

export function propertiesOf(schema: JsonObject): [name: string, schema: JsonObject][] {
  return Object.entries(asObject(schema.properties)).map(([name, property]) => [name, asObject(property)]);
}
