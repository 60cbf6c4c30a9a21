/** One equation: the counts of some features should add up to `target`. */
export interface Row {
  readonly features: Uint16Array;
  readonly counts: Float32Array;
  readonly target: number;
  readonly weight: number;
}

const STEPS = 70;

/** Weighted ridge regression by conjugate gradients, scaled by the diagonal, since features differ widely in frequency. */
export function ridge(rows: readonly Row[], penalties: Float64Array): Float64Array {
  const solution = new Float64Array(penalties.length);
  const residual = new Float64Array(penalties.length);
  const diagonal = Float64Array.from(penalties);
  for (const row of rows) {
    addRow(residual, row, row.weight * row.target);
    addRow(diagonal, { ...row, counts: row.counts.map((count) => count * count) }, row.weight);
  }
  let direction = new Float64Array(penalties.length);
  let lastProgress = Infinity;
  for (let step = 0; step < STEPS; step++) {
    const scaled = residual.map((value, index) => value / (diagonal[index] ?? 1));
    const progress = dot(residual, scaled);
    if (progress === 0) break;
    addScaled(scaled, direction, progress / lastProgress);
    direction = scaled;
    lastProgress = progress;
    const image = direction.map((value, index) => value * (penalties[index] ?? 0));
    for (const row of rows) addRow(image, row, row.weight * predict(row, direction));
    const length = progress / dot(direction, image);
    addScaled(solution, direction, length);
    addScaled(residual, image, -length);
  }
  return solution;
}

function predict({ features, counts }: Row, values: Float64Array): number {
  let total = 0;
  for (let index = 0; index < features.length; index++)
    total += (values[features[index] ?? 0] ?? 0) * (counts[index] ?? 0);
  return total;
}

function addRow(target: Float64Array, { features, counts }: Row, factor: number): void {
  for (let index = 0; index < features.length; index++) {
    const feature = features[index] ?? 0;
    target[feature] = (target[feature] ?? 0) + factor * (counts[index] ?? 0);
  }
}

function addScaled(target: Float64Array, values: Float64Array, factor: number): void {
  values.forEach((value, index) => (target[index] = (target[index] ?? 0) + factor * value));
}

function dot(left: Float64Array, right: Float64Array): number {
  return left.reduce((total, value, index) => total + value * (right[index] ?? 0), 0);
}
