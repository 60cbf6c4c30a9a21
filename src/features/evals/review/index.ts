import type { Analysis } from '../../../analysis/analysis';
import { changesSince, earlierState } from '../../changes/changes';
import type { Session } from '../../../analysis/session';
import { stateKeyOf } from '../../changes/stateKey';
import { InputError } from '../../../base/errors';
import { sharedAnalysis, unlessRefused } from '../../trial';
import { arePersonalCases, findCasesFile } from '../casesFile';
import { readCases } from '../selection/cases';
import { coverageOf } from '../selection/expectation';
import { readRuns } from '../selection/runs';
import { RUNS } from '../storedRuns';
import { pairOfSweeps, readSweeps, sweepsFolder, type Sweep, type SweepPair } from '../sweep/results';
import { curation, reliability } from './evidence';
import { definitionQuality, onDemandLoading, reduction } from './files';
import { noEvidence, type Outcome, type Verdict } from './verdict';

const DEFAULT_TARGET = 0.5;

interface ReviewOptions {
  /** A git revision; by default the pinned baseline. */
  readonly base?: string;
  /** The reduction to reach, from 0 to 1. */
  readonly target?: number;
  readonly cases?: string;
}

export interface Review {
  readonly passed: boolean;
  readonly verdicts: readonly Verdict[];
  /** The two curves, for the page. */
  readonly sweeps: SweepPair;
}

/** Missing evidence is never a pass. */
export async function reviewOf(session: Session, analysis: Analysis, options: ReviewOptions = {}): Promise<Review> {
  const { base = 'baseline', target = DEFAULT_TARGET, cases = findCasesFile(analysis) } = options;
  const states = { before: await earlierState(session, analysis, base), after: stateKeyOf(analysis) };
  // The review is written for a pull request.
  const shared = await sharedAnalysis(session, analysis);
  let sweeps: readonly Sweep[] = [];
  const checks: Record<string, () => Outcome | Promise<Outcome>> = {
    'Curation validated': () => {
      const lost = cases === undefined ? [] : coverageOf(analysis, readCases(cases)).lost.map(({ query }) => query);
      const asked = RUNS.personal(session.host, analysis.project).runs.flatMap((run) =>
        run.cases.map(({ query }) => query),
      );
      const personal = cases !== undefined && arePersonalCases(analysis, cases) ? [...asked, ...lost] : asked;
      return curation(readRuns(analysis), states, lost, personal);
    },
    'Definition quality': () => definitionQuality(shared, analysis),
    'On-demand loading': () => onDemandLoading(shared),
    'Reduction measured': async () => {
      const { difference } = await changesSince(session, base === 'baseline' ? analysis : shared, base);
      return reduction(shared, difference, target);
    },
    'Reliability preserved': () => reliability((sweeps = readSweeps(analysis)), states),
  };
  const verdicts: Verdict[] = [];
  for (const [dimension, check] of Object.entries(checks)) {
    try {
      verdicts.push({ dimension, ...(await check()) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      verdicts.push({ dimension, ...noEvidence(`${error.message}.`) });
    }
  }
  const passed = verdicts.every(({ verdict }) => verdict === 'pass');
  return { passed, verdicts, sweeps: pairOfSweeps(sweeps, states.after, states.before) };
}

/** For the page, where a comparison asks for no verdict. Only a stored eval run or sweep begins a review. */
export async function reviewIfBegun(session: Session, analysis: Analysis, base?: string): Promise<Review | undefined> {
  const isBegun = [RUNS.pathIn(analysis.project), sweepsFolder(analysis)].some((path) =>
    analysis.place.tree.kind(path),
  );
  return isBegun ? unlessRefused(reviewOf(session, analysis, { base })) : undefined;
}
