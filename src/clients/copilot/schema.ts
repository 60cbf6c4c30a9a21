import { memoByObject } from '../../base/memo';
import { asArray, asObject, asString, isObject, withoutKeys, type JsonObject } from '../../base/values';
import { mapSchema, propertiesOf } from '../../formats/jsonSchema';

/** Keywords that move into the description for every model, in the order in which they are written there. */
const CONSTRAINTS = [
  'not', 'if', 'then', 'else', 'patternProperties', 'propertyNames', 'contains', 'contentEncoding', 'contentMediaType',
  'minimum', 'maximum', 'multipleOf', 'exclusiveMinimum', 'exclusiveMaximum', 'minLength', 'maxLength', 'pattern', 'format',
  'minItems', 'maxItems', 'uniqueItems', 'minProperties', 'maxProperties',
]; // prettier-ignore
const UNIONS = ['anyOf', 'oneOf', 'allOf'];
const KEPT_FOR_CLAUDE = [
  'type', 'title', 'description', 'enum', 'const', 'properties', 'required', 'items', 'additionalProperties',
  'anyOf', 'allOf', '$ref', '$defs', 'definitions',
]; // prettier-ignore

export const schemaForOthers = memoByObject((schema: JsonObject): JsonObject => {
  const root = withoutRootUnion(asObject(withSortedKeys(schema)));
  return mapSchema({ ...root, type: 'object', properties: root.properties ?? {} }, (node) =>
    described(node.type === 'array' ? { ...node, items: node.items ?? {} } : node, CONSTRAINTS),
  );
});

export const schemaForClaude = memoByObject((schema: JsonObject): JsonObject =>
  mapSchema(schemaForOthers(schema), ({ oneOf, ...rest }) => {
    const node = oneOf === undefined ? rest : { ...rest, anyOf: oneOf };
    return described(
      node,
      Object.keys(node).filter((key) => !KEPT_FOR_CLAUDE.includes(key)),
    );
  }),
);

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, withSortedKeys(value[key])]),
  );
}

/** The branches become text, and their property names are declared without a type. */
function withoutRootUnion(root: JsonObject): JsonObject {
  const branches = UNIONS.flatMap((key) => asArray(root[key]));
  if (branches.length === 0) return root;
  const named = branches.flatMap((branch) => propertiesOf(asObject(branch))).map(([name]) => [name, {}] as const);
  return described({ ...root, properties: { ...Object.fromEntries(named), ...asObject(root.properties) } }, UNIONS);
}

function described(node: JsonObject, keywords: readonly string[]): JsonObject {
  const moved = keywords.filter((key) => node[key] !== undefined);
  if (moved.length === 0) return node;
  const note = `{${moved.map((key) => `${key}: ${JSON.stringify(node[key])}`).join(', ')}}`;
  return { ...withoutKeys(node, moved), description: [asString(node.description), note].filter(Boolean).join('\n\n') };
}
