import type { Analysis } from '../../../analysis/analysis';
import { requireInside } from '../../../files/confinement';
import { pinnedState } from '../../changes/baseline';
import { runsPath, storedRuns, type EvalRun } from '../storedRuns';
import { uniqueBy } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { fingerprint } from '../../../base/hash';
import { Disk } from '../../../files/disk';
import { writeAtomically } from '../../../files/write';

export type { CaseResult, EvalRun } from '../storedRuns';

const MOST_RUNS = 20;

/** From the disk as it is now: the analysis may be older, or of a revision. */
function allRuns(analysis: Analysis): EvalRun[] {
  return storedRuns(new Disk().view(), runsPath(analysis));
}

/** This client's runs, newest first. */
export function readRuns(analysis: Analysis): EvalRun[] {
  return allRuns(analysis).filter(({ client }) => client === analysis.client.id);
}

/** Replaces an earlier run of the same cases. The baseline's runs are never dropped, since they cannot be repeated. */
export function storeRun(analysis: Analysis, run: EvalRun): void {
  const pinned = pinnedState(analysis);
  // An API's own words may quote the prompt or an address.
  const cases = run.cases.map((result) => ({ ...result, error: result.error?.split(':')[0] }));
  const runs = uniqueBy([{ ...run, cases }, ...allRuns(analysis)], (one) =>
    fingerprint([one.client, one.state, one.model, one.local, one.cases.map(({ query }) => query)]),
  );
  const dropped = runs.filter(({ client, state }) => client === run.client && state !== pinned).slice(MOST_RUNS);
  const kept = runs.filter((one) => !dropped.includes(one));
  requireInside(analysis.place.tree, analysis.place.root, runsPath(analysis));
  writeAtomically(runsPath(analysis), `${JSON.stringify({ version: 1, runs: kept }, null, 2)}\n`);
}

/** The baseline's run on this model that has most of the queries. */
export function baselineRun(analysis: Analysis, like: Pick<EvalRun, 'model' | 'local'>, queries: string[]): EvalRun {
  const pinned = pinnedState(analysis);
  if (pinned === undefined) throw new InputError(`no baseline is pinned for ${analysis.summary.clientLabel}`);
  const wanted = new Set(queries);
  const shared = ({ cases }: EvalRun): number => cases.filter(({ query }) => wanted.has(query)).length;
  const [run] = readRuns(analysis)
    .filter(({ state, model, local }) => state === pinned && model === like.model && local === like.local)
    .sort((a, b) => shared(b) - shared(a));
  if (run && shared(run) > 0) return run;
  throw new InputError(
    `the baseline has no stored run of these cases on ${like.model}; run "eval" before the change, or give a git revision to --base`,
  );
}
