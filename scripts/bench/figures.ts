export function median(values: readonly number[]): number {
  const middle = values.toSorted((a, b) => a - b)[values.length >> 1];
  if (middle === undefined) throw new Error('There is no sample to take a median of.');
  return middle;
}

/** Takes turns, so that a change in the machine's load falls on every subject alike. The first round warms up. */
export async function interleaved<Name extends string>(
  rounds: number,
  subjects: Readonly<Record<Name, () => number | Promise<number>>>,
): Promise<Record<Name, number>> {
  const runs = (Object.keys(subjects) as Name[]).map((name) => ({ name, samples: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { name, samples } of runs) samples.push(await subjects[name]());
  }
  return Object.fromEntries(runs.map(({ name, samples }) => [name, median(samples.slice(1))])) as Record<Name, number>;
}

export function print(label: string, figure: string): void {
  console.log(`  ${label.padEnd(52)}${figure}`);
}

export function printRatio(label: string, milliseconds: number, against: number): void {
  print(label, `${(milliseconds / against).toFixed(2)}x (${milliseconds.toFixed(0)} ms / ${against.toFixed(0)} ms)`);
}
