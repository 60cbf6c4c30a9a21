import { asArray, asObject, valueAt, withValueAt, withoutKeys, type JsonObject, type KeyPath } from '../base/values';

/**
 * A change to one entry of the object at `keys` in a schema. `fold-null` replaces the entry, a union of one type and
 * null, with that type's keywords and a list of both types.
 */
export interface SchemaChange {
  readonly type: 'remove' | 'fold-null';
  readonly keys: KeyPath;
  readonly key: string;
}

export function changedSchema(schema: unknown, changes: readonly SchemaChange[]): JsonObject {
  let result = schema;
  for (const { type, keys, key } of innermostFirst(changes)) {
    const node = asObject(valueAt(result, keys));
    const branch = type === 'fold-null' ? asObject(valueAt(node, [key, typedBranchOf(node[key])])) : undefined;
    const added = branch && { ...branch, type: [branch.type, 'null'] };
    result = withValueAt(result, keys, { ...added, ...withoutKeys(node, [key]) });
  }
  return asObject(result);
}

/** A fold moves what is inside it. */
export function innermostFirst(changes: readonly SchemaChange[]): SchemaChange[] {
  return changes.toSorted((a, b) => b.keys.length - a.keys.length);
}

/** The index of the branch that is not null, in a union of two. */
export function typedBranchOf(union: unknown): number {
  return asObject(asArray(union)[0]).type === 'null' ? 1 : 0;
}
