import type { Analysis } from '../../../analysis/analysis';
import type { Audience } from '../../../analysis/sharing';
import { groupBy, uniqueBy } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { fingerprint } from '../../../base/hash';
import { Disk } from '../../../files/disk';
import { pinnedState } from '../../changes/baseline';
import { arePersonalCases } from '../casesFile';
import { RUNS, type CaseResult, type EvalRun } from '../storedRuns';
import type { EvalCase } from './cases';
import { workspaceCatalog } from './catalog';

const MOST_RUNS = 20;
const PERSONAL = '(a personal item)';

/** This client's runs, newest first. */
export function readRuns(analysis: Analysis): EvalRun[] {
  // From the disk as it is now: the analysis may be older, or of a revision.
  const stored = RUNS.tryRead(new Disk().view(), analysis.project);
  if (stored instanceof InputError) throw stored;
  return [...RUNS.personal(analysis.place.host, analysis.project).runs, ...(stored?.runs ?? [])]
    .filter(({ client }) => client === analysis.client.id)
    .sort((a, b) => b.date.localeCompare(a.date));
}

/** The model is offered personal items, but the file is committed. */
function withoutPersonalNames(analysis: Analysis): (result: CaseResult) => CaseResult {
  const catalog = groupBy(workspaceCatalog(analysis), ({ item }) => item && analysis.sharing.of(item));
  const namesOf = (audience: Audience): string[] => (catalog.get(audience) ?? []).flatMap(({ spellings }) => spellings);
  const personal = new Set(namesOf('personal'));
  for (const name of namesOf('shared')) personal.delete(name);
  const shown = (name: string): string => (personal.has(name) ? PERSONAL : name);
  return ({ expected, chosen, confusion, ...rest }) => ({
    ...rest,
    expected: expected.map(shown),
    chosen: chosen && shown(chosen),
    confusion: confusion?.some((subject) => personal.has(subject)) ? undefined : confusion,
  });
}

/** Replaces an earlier run of the same cases. The baseline's runs are never dropped, since they cannot be repeated. */
export function storeRun(analysis: Analysis, run: EvalRun, asked: readonly EvalCase[]): void {
  // A run whose every request failed is no evidence, and would displace some.
  if (run.cases.every(({ correct }) => correct === null)) return;
  const { place, project } = analysis;
  const pinned = pinnedState(analysis);
  const anonymous = withoutPersonalNames(analysis);
  // An API's own words may quote the prompt or an address.
  const cases = run.cases.map((result) => ({ ...anonymous(result), error: result.error?.split(':')[0] }));
  const withRun = (earlier: { runs: EvalRun[] }): { version: 1; runs: EvalRun[] } => {
    const runs = uniqueBy([{ ...run, cases }, ...earlier.runs], (one) =>
      fingerprint([one.client, one.state, one.model, one.local, one.cases.map(({ query }) => query)]),
    );
    const dropped = runs.filter(({ client, state }) => client === run.client && state !== pinned).slice(MOST_RUNS);
    return { version: 1, runs: runs.filter((one) => !dropped.includes(one)) };
  };
  if (asked.some(({ source }) => arePersonalCases(analysis, source.path)))
    RUNS.storePersonal(place.host, project, withRun(RUNS.personal(place.host, project)));
  else RUNS.update(analysis, withRun);
}

/** The baseline's run on this model that has most of the queries. */
export function baselineRun(
  analysis: Analysis,
  like: Pick<EvalRun, 'model' | 'local'>,
  asked: readonly EvalCase[],
): EvalRun {
  const pinned = pinnedState(analysis);
  if (pinned === undefined) throw new InputError(`no baseline is pinned for ${analysis.summary.clientLabel}`);
  const wanted = new Set(asked.map(({ query }) => query));
  const shared = ({ cases }: EvalRun): number => cases.filter(({ query }) => wanted.has(query)).length;
  const [run] = readRuns(analysis)
    .filter(({ state, model, local }) => state === pinned && model === like.model && local === like.local)
    .sort((a, b) => shared(b) - shared(a));
  if (run && shared(run) > 0) return run;
  throw new InputError(
    `the baseline has no stored run of these cases on ${like.model}; run "eval" before the change, or give a git revision to --base`,
  );
}
