import { memoByObject } from '../../../base/memo';
import { asArray, asObject, isObject, type JsonObject } from '../../../base/values';

export interface Field {
  readonly name: string;
  readonly schema: JsonObject;
}

const MOST_FIELDS = 500;

export function fieldsOf(schema: JsonObject | undefined): Field[] {
  return Object.entries(asObject(schema?.properties))
    .slice(0, MOST_FIELDS)
    .map(([name, value]) => ({ name, schema: asObject(value) }));
}

const nestedFields = memoByObject((root: JsonObject): Field[] => {
  const fields: Field[] = [];
  const queue = [root];
  for (const schema of queue) {
    const own = fieldsOf(schema);
    fields.push(...own);
    if (queue.length > MOST_FIELDS) continue;
    const branches = [schema.anyOf, schema.oneOf, schema.allOf].flatMap(asArray);
    const definitions = Object.values(asObject(schema.$defs ?? schema.definitions));
    const children = [...own.map((field) => field.schema), schema.items, ...branches, ...definitions];
    queue.push(...children.filter(isObject).slice(0, MOST_FIELDS));
  }
  return fields;
});

/** The fields at every depth, outermost first. */
export function allFieldsOf(schema: JsonObject | undefined): readonly Field[] {
  return schema ? nestedFields(schema) : [];
}
