export type JsonObject = Readonly<Record<string, unknown>>;
export type KeyPath = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** The strings of a list; a lone string counts as a list of one. */
export function asStrings(value: unknown): string[] {
  return typeof value === 'string' ? [value] : asArray(value).filter((entry) => typeof entry === 'string');
}

export function asStringMap(value: unknown): Record<string, string> {
  const scalars = Object.entries(asObject(value)).filter(([, entry]) => typeof entry !== 'object');
  return Object.fromEntries(scalars.map(([key, entry]) => [key, String(entry)]));
}

export function valueAt(root: unknown, keys: KeyPath): unknown {
  let value = root;
  for (const key of keys) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

/** A copy with one value changed. Whatever stands in the way becomes an object. */
export function withValueAt(root: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  const changed = withValueAt(valueAt(root, [key]), rest, value);
  if (Array.isArray(root) && typeof key === 'number') return root.toSpliced(key, 1, changed);
  return { ...asObject(root), [key]: changed };
}

/** Objects merge key by key; any other value replaces the earlier one. */
export function mergeDeep(earlier: JsonObject, later: JsonObject): JsonObject {
  const merged = new Map(Object.entries(earlier));
  for (const [key, value] of Object.entries(later)) {
    const before = merged.get(key);
    merged.set(key, isObject(before) && isObject(value) ? mergeDeep(before, value) : value);
  }
  return Object.fromEntries(merged);
}

export function withoutKeys(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Stops at the limit, so it is safe on hostile or circular input. */
export function isDeeperThan(value: unknown, limit: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return limit <= 0 || Object.values(value).some((child) => isDeeperThan(child, limit - 1));
}
