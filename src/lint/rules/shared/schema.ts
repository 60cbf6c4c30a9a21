import { unescape } from 'node:querystring';
import { memoByObject } from '../../../base/memo';
import { asObject, isObject, valueAt, withoutKeys, type JsonObject, type KeyPath } from '../../../base/values';
import { DEFINITION_TABLES, SCHEMA_MAPS, SCHEMA_VALUES } from '../../../formats/jsonSchema';

const OTHER_BASES = new Set(['$id', '$dynamicRef', '$recursiveRef']);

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

export interface Subschema {
  readonly keys: KeyPath;
  readonly node: JsonObject;
}

interface Layout {
  /** The schema and those inside it, without the unused definitions. */
  readonly inUse: readonly Subschema[];
  readonly unused: readonly (readonly [table: string, name: string])[];
  /** Where its references lead; absent if one of them cannot be followed. */
  readonly targets?: readonly (readonly string[])[];
}

export const subschemasOf = memoByObject((schema: JsonObject): Layout => {
  const targets = targetsIn(withoutKeys(schema, ['$id']));
  const unused = targets && DEFINITION_TABLES.some((table) => table in schema) ? unusedDefinitions(schema) : [];
  const dead = new Set(unused.map((keys) => keys.join('/')));
  const inUse: Subschema[] = [];
  const visit = (node: unknown, keys: KeyPath): void => {
    if (Array.isArray(node)) return node.forEach((child, index) => visit(child, [...keys, index]));
    if (!isObject(node) || (keys.length === 2 && dead.has(keys.join('/')))) return;
    inUse.push({ keys, node });
    for (const key of Object.keys(node)) {
      if (SCHEMA_VALUES.has(key)) visit(node[key], [...keys, key]);
      else if (SCHEMA_MAPS.has(key))
        for (const [name, child] of Object.entries(asObject(node[key]))) visit(child, [...keys, key, name]);
    }
  };
  visit(schema, []);
  return { inUse, unused, targets };
});

function unusedDefinitions(schema: JsonObject): [string, string][] {
  const reached = new Set<string>();
  const parts: unknown[] = [withoutKeys(schema, ['$id', ...DEFINITION_TABLES])];
  for (const part of parts)
    for (const target of targetsIn(part) ?? []) {
      const keys = target.slice(0, 2);
      if (!DEFINITION_TABLES.includes(keys[0] ?? '') || reached.has(keys.join('/'))) continue;
      reached.add(keys.join('/'));
      parts.push(valueAt(schema, keys));
    }
  return DEFINITION_TABLES.filter((table) => !reached.has(table)).flatMap((table) =>
    Object.keys(asObject(schema[table]))
      .filter((name) => !reached.has(`${table}/${name}`))
      .map((name): [string, string] => [table, name]),
  );
}

const keyOfSegment = (segment: string): string => segment.replaceAll('~1', '/').replaceAll('~0', '~');

/** Any text that reads as a pointer counts, since keywords such as `discriminator` hold them too. */
function targetsIn(root: unknown): string[][] | undefined {
  const targets: string[][] = [];
  const values = [root];
  for (const parent of values) {
    if (typeof parent !== 'object' || parent === null) continue;
    for (const key of Object.keys(parent)) {
      const value = (parent as JsonObject)[key];
      if (typeof value !== 'string') values.push(value);
      else if (OTHER_BASES.has(key) || (key === '$ref' && !/^#(?:\/|$)/.test(value))) return;
      else if (value.startsWith('#/')) targets.push(unescape(value).split('/').slice(1).map(keyOfSegment));
    }
  }
  return targets;
}
