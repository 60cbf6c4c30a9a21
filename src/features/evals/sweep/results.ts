import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { Analysis } from '../../../analysis/analysis';
import { requireInside } from '../../../files/confinement';
import { fingerprint } from '../../../base/hash';
import { Disk } from '../../../files/disk';
import { writeAtomically } from '../../../files/write';
import { readStored } from '../../../formats/validate';

export const countSchema = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** What a configuration carries through promptfoo, and a stored sweep keeps. */
export const conditionsSchema = v.object({
  version: v.literal(1),
  state: v.string(),
  client: v.optional(v.string()),
  /** A hash of the questions and their checks. */
  task: v.string(),
  seed: countSchema,
  /** Tokens of filler. */
  lengths: v.pipe(v.array(countSchema), v.nonEmpty('is empty')),
  model: v.string(),
  /** What measured the filler. Another counter gives other text. */
  counter: v.optional(v.string()),
  local: v.boolean(),
});

/** `total` counts the answers that were graded. Errors are not among them. */
const pointSchema = v.object({ length: countSchema, passed: countSchema, total: countSchema, errors: countSchema });
const sweepSchema = v.object({ ...conditionsSchema.entries, date: v.string(), points: v.array(pointSchema) });

export type SweepPoint = Readonly<v.InferOutput<typeof pointSchema>>;
export type Sweep = Readonly<v.InferOutput<typeof sweepSchema>>;

export interface SweepPair {
  readonly before?: Sweep;
  readonly after?: Sweep;
}

export function sweepsFolder({ project }: Analysis): string {
  return join(dirname(project.path), '.context-rent', 'sweeps');
}

/** The name follows from the content, so reading the same results twice stores them once. */
export function storeSweep(analysis: Analysis, sweep: Sweep): string {
  const path = join(sweepsFolder(analysis), `${fingerprint(sweep).slice(0, 16)}.json`);
  requireInside(analysis.place.tree, analysis.place.root, path);
  writeAtomically(path, `${JSON.stringify(sweep, null, 2)}\n`);
  return path;
}

/** This client's sweeps, newest first. */
export function readSweeps(analysis: Analysis): Sweep[] {
  const folder = sweepsFolder(analysis);
  const tree = new Disk().view();
  // Looking through the analysis as well lets the editor's watcher see a new sweep.
  analysis.place.tree.list(folder);
  return tree
    .list(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readStored(tree, join(folder, name), sweepSchema) ?? [])
    .filter(({ client = analysis.client.id }) => client === analysis.client.id)
    .sort((a, b) => b.date.localeCompare(a.date));
}

function conditionsOf({ task, seed, lengths, model, local, counter = 'unknown' }: Sweep): Record<string, string> {
  return {
    'task differs': task,
    'seed differs': String(seed),
    'lengths differ': lengths.join(','),
    'model differs': local ? `${model} on this machine` : model,
    'counter differs': counter,
  };
}

/** Names what makes two sweeps incomparable. */
export function sweepDifference(a: Sweep, b: Sweep): string | undefined {
  const after = conditionsOf(b);
  const differences = Object.entries(conditionsOf(a))
    .filter(([words, before]) => before !== after[words])
    .map(([words, before]) => `the ${words} (${before} before, ${after[words] ?? ''} after)`);
  return differences.length > 0 ? differences.join('; ') : undefined;
}

/**
 * The newest sweep of the state `now`, and one of `earlier` (by default, of any other state).
 * Of those, one that can be compared is preferred to a newer one that cannot.
 */
export function pairOfSweeps(sweeps: readonly Sweep[], now: string, earlier?: string): SweepPair {
  const after = sweeps.find(({ state }) => state === now);
  const candidates = sweeps.filter(
    (sweep) => sweep !== after && (earlier === undefined ? sweep.state !== now : sweep.state === earlier),
  );
  return { before: candidates.find((sweep) => after && !sweepDifference(sweep, after)) ?? candidates[0], after };
}
