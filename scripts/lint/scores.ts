export interface Score {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  readonly falseAlarms: readonly string[];
  readonly misses: readonly string[];
  readonly hits: number;
}

export function scoreOf(flagged: ReadonlySet<string>, expected: ReadonlySet<string>): Score {
  const falseAlarms = [...flagged].filter((key) => !expected.has(key));
  const misses = [...expected].filter((key) => !flagged.has(key));
  const hits = expected.size - misses.length;
  const [precision, recall] = [hits && hits / flagged.size, hits && hits / expected.size];
  return { precision, recall, f1: hits && (2 * hits) / (flagged.size + expected.size), falseAlarms, misses, hits };
}

export function describeScore({ precision, recall, f1, hits, falseAlarms, misses }: Score): string {
  return `precision ${precision.toFixed(2)}  recall ${recall.toFixed(2)}  F1 ${f1.toFixed(2)}  (${hits} found, ${falseAlarms.length} false, ${misses.length} missed)`;
}

export function pairKey(subjects: readonly string[]): string {
  return [...subjects].sort().join(' ~ ');
}
