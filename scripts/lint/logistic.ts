export interface Example {
  readonly values: readonly number[];
  readonly isTrue: boolean;
}

const STEPS = 9;

/** Ridge logistic regression by Newton's method. The first value of each example is the constant 1, and is not penalised. */
export function fitLogistic(examples: readonly Example[], penalty: number): number[] {
  const size = examples[0]?.values.length ?? 0;
  let weights = new Array<number>(size).fill(0);
  const terms = new Float64Array(size + 1);
  for (let step = 0; step < STEPS; step++) {
    // The Hessian, with the gradient as its last column.
    const rows = weights.map((weight, row) => {
      const cells = new Float64Array(size + 1);
      cells[row] = row === 0 ? 1e-6 : penalty;
      cells[size] = row === 0 ? 0 : penalty * weight;
      return cells;
    });
    for (const { values, isTrue } of examples) {
      const chance = 1 / (1 + Math.exp(-values.reduce((total, value, at) => total + value * (weights[at] ?? 0), 0)));
      for (let at = 0; at < size; at++) terms[at] = (values[at] ?? 0) * chance * (1 - chance);
      terms[size] = chance - Number(isTrue);
      for (let row = 0; row < size; row++) addScaled(rows[row] as Float64Array, terms, values[row] ?? 0);
    }
    for (const [pivot, cells] of rows.entries())
      for (const other of rows)
        if (other !== cells) addScaled(other, cells, -(other[pivot] ?? 0) / (cells[pivot] ?? 1));
    weights = rows.map((cells, row) => (weights[row] ?? 0) - (cells[size] ?? 0) / (cells[row] ?? 1));
  }
  return weights;
}

function addScaled(target: Float64Array, values: Float64Array, factor: number): void {
  if (factor !== 0)
    for (let at = 0; at < values.length; at++) (target[at] as number) += factor * (values[at] as number);
}
