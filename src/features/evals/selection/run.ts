import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import { stateKeyOf } from '../../changes/stateKey';
import { today } from '../../../base/wording';
import type { EvalCase } from './cases';
import { caveatsOf } from './catalog';
import { isLocal, modelIdOf, type Endpoint } from '../../models/endpoint';
import { Examiner, type Cost, type ExamOptions, type Watch } from './examiner';
import { questionsOf } from './questions';
import { storeRun, type CaseResult, type EvalRun } from './runs';

export type { Endpoint };

export function expectedCost(
  session: Session,
  analysis: Analysis,
  cases: readonly EvalCase[],
  endpoint: Endpoint,
): Promise<Cost> {
  const questions = questionsOf(analysis, cases, modelIdOf(analysis, endpoint), endpoint);
  return Promise.resolve(new Examiner(session.cacheFolder, { endpoint }).costOf(analysis, questions));
}

export async function runEval(
  session: Session,
  analysis: Analysis,
  cases: readonly EvalCase[],
  options: ExamOptions & Watch,
): Promise<EvalRun> {
  const model = modelIdOf(analysis, options.endpoint);
  const results = await new Examiner(session.cacheFolder, options).examine(
    questionsOf(analysis, cases, model, options.endpoint),
    options,
  );
  return recordRun(analysis, cases, model, options.endpoint, results);
}

/** Stores the run, unless every request failed: that is no evidence, and would displace some. */
export function recordRun(...parts: Parameters<typeof runOf>): EvalRun {
  const run = runOf(...parts);
  if (run.cases.some(({ correct }) => correct !== null)) storeRun(parts[0], run, parts[1]);
  return run;
}

export function runOf(
  analysis: Analysis,
  cases: readonly EvalCase[],
  model: string,
  endpoint: Endpoint,
  results: CaseResult[],
): EvalRun {
  return {
    version: 1,
    date: today(),
    state: stateKeyOf(analysis),
    client: analysis.client.id,
    model,
    local: isLocal(endpoint),
    caveats: caveatsOf(analysis, cases, model, endpoint),
    cases: results,
  };
}
