import { unique } from '../base/collections';
import { asArray, asObject, asString, asStrings, valueAt, withoutKeys, type JsonObject } from '../base/values';

const UNIONS = ['anyOf', 'oneOf', 'allOf'];

/** The APIs want a plain object at the top of a schema. The parameters of a union's branches are kept, side by side. */
export function plainObjectSchema(schema: JsonObject): JsonObject {
  const own = withoutKeys(schema, [...UNIONS, 'enum', 'not']);
  const branchesOf = (key: string): JsonObject[] =>
    asArray(schema[key]).map((branch) => {
      const pointer = asString(asObject(branch).$ref);
      return asObject(pointer?.startsWith('#/') ? valueAt(schema, pointer.split('/').slice(1)) : branch);
    });
  const branches = UNIONS.flatMap(branchesOf);
  if (branches.length === 0) return own;
  const properties = [...branches, own].flatMap((part) => Object.entries(asObject(part.properties)));
  const required = [own, ...branchesOf('allOf')].flatMap((part) => asStrings(part.required));
  return { ...own, properties: Object.fromEntries(properties), required: unique(required) };
}
