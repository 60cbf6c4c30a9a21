import { asArray, asObject, valueAt, type KeyPath } from '../base/values';

/** A copy with one value changed. Whatever stands in the way becomes an object. */
export function withValueAt(root: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  const changed = withValueAt(valueAt(root, [key]), rest, value);
  if (Array.isArray(root) && typeof key === 'number') return root.toSpliced(key, 1, changed);
  return { ...asObject(root), [key]: changed };
}

/** A lone string counts as a list of one. */
export function withEntry(list: unknown, entry: unknown): unknown[] {
  return [...(typeof list === 'string' ? [list] : asArray(list)), entry];
}
