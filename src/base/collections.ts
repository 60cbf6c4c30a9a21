export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

/** Keeps the first value of each key. */
export function uniqueBy<T>(values: Iterable<T>, keyOf: (value: T) => unknown): T[] {
  return [...groupBy(values, keyOf).values()].map(([first]) => first);
}

export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

/** The first of those with the highest score, if that is above zero. */
export function best<T>(candidates: readonly T[], scoreOf: (candidate: T) => number): T | undefined {
  let [winner, highest]: [T | undefined, number] = [undefined, 0];
  for (const candidate of candidates) {
    const score = scoreOf(candidate);
    if (score > highest) [winner, highest] = [candidate, score];
  }
  return winner;
}

/** Nearest-rank percentile, with `fraction` from 0 to 1. Zero for no values. */
export function percentile(values: readonly number[], fraction: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)] ?? 0;
}

/** Runs `task` on every value, at most `limit` at a time, and keeps their order in the result. */
export async function mapConcurrently<T, R>(
  values: readonly T[],
  limit: number,
  task: (value: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const queue = values.entries();
  const drain = async (): Promise<void> => {
    for (const [index, value] of queue) results[index] = await task(value);
  };
  await Promise.all(Array.from({ length: Math.min(limit, values.length) }, drain));
  return results;
}
