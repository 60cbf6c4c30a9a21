/** Negative if `a` is the older release. Only the parts that both have count, so 2.1 matches 2.1.7. */
export function compareVersions(a: string, b: string): number {
  const others = b.split('.').map(Number);
  const differences = a.split('.').map((part, index) => Number(part) - (others[index] ?? Number(part)));
  return differences.find((difference) => difference !== 0) ?? 0;
}
