import { asObject, type JsonObject } from '../../../base/values';
import { subschemasOf } from './subschemas';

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

/** The fields at every depth, outermost first. */
export function allFieldsOf(schema: JsonObject | undefined): readonly Field[] {
  const parts = schema ? subschemasOf(schema).inUse.toSorted((a, b) => a.keys.length - b.keys.length) : [];
  return parts.slice(0, MOST_FIELDS).flatMap(({ node }) => fieldsOf(node));
}
