import { resolve } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { analyseRevision } from '../../features/changes/changes';
import { stepsById } from '../../features/plan/selection';
import { trySteps } from '../../features/plan/steps';
import { usageOf } from '../../features/usage/index';
import { InputError } from '../../base/errors';
import { plural } from '../../base/wording';
import { readCases, type EvalCase } from '../../features/evals/selection/cases';
import { caveatsOf, workspaceCatalog } from '../../features/evals/selection/catalog';
import { accuracyOf, compareRuns } from '../../features/evals/selection/compare';
import { isLocal, modelIdOf, type Endpoint } from '../../features/models/endpoint';
import { Examiner } from '../../features/evals/selection/examiner';
import { comparisonLines, conditionLines, costLine, curveLines, runLines } from '../../features/evals/selection/lines';
import { questionsOf, type Question } from '../../features/evals/selection/questions';
import { recordRun, runOf } from '../../features/evals/selection/run';
import { baselineRun, readRuns, type CaseResult } from '../../features/evals/selection/runs';
import { curveOf, questionsBySize } from '../../features/evals/selection/sizes';
import { mergesOf, type Merge } from '../../features/merges';
import { planOf } from '../../features/plan/plan';
import { offlineAnalysis } from '../../features/trial';
import { loadLanguages } from '../../lint/language/language';
import { printJson, printLines, printNote } from '../output';
import { endpointOf, untilInterrupted, Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly cases: string;
  readonly openaiUrl?: string;
  readonly base?: string;
  readonly plan?: readonly string[];
  readonly merged?: true | readonly string[];
  readonly sizes?: readonly number[];
  readonly seed?: number;
  readonly fresh?: boolean;
  readonly concurrency?: number;
}

interface Exam {
  readonly workspace: Workspace;
  readonly analysis: Analysis;
  readonly cases: readonly EvalCase[];
  readonly examiner: Examiner;
  readonly endpoint: Endpoint;
  readonly answerer: { readonly model: string; readonly local: boolean };
}

const PROGRESS_NOTES = 10;

export async function run(given: string | undefined, options: Options): Promise<void> {
  // `--plan` and `--merged` take every word after them, so a folder that comes last arrives among those.
  const names = options.merged === true ? [] : options.merged;
  const trailing =
    given === undefined
      ? (names ?? options.plan?.slice(1))?.find((word) => /^([./\\]|[a-z]:[\\/])/i.test(word))
      : undefined;
  const workspace = new Workspace(given ?? trailing, options);
  const { host, cacheFolder } = workspace.session;
  const cases = readCases(resolve(options.cases));
  const endpoint = endpointOf(host, options.openaiUrl);
  const examiner = new Examiner(cacheFolder, { endpoint, fresh: options.fresh, concurrency: options.concurrency });
  const analysis = await workspace.analyseToWrite();
  const answerer = { model: modelIdOf(analysis, endpoint), local: isLocal(endpoint) };
  const exam = { workspace, analysis, cases, examiner, endpoint, answerer };
  if (options.sizes) return bySize(exam, options.sizes, options);
  const isId = (word: string): boolean => word !== trailing;
  return byState(
    exam,
    { ...options, plan: options.plan?.filter(isId) },
    names && (await mergesIn(analysis, names.filter(isId))),
  );
}

/** Among the tools that the model is offered. */
async function mergesIn(analysis: Analysis, names: readonly string[]): Promise<Merge[]> {
  const input = analysis.lintInput();
  const offered = new Set(workspaceCatalog(analysis).map(({ subject }) => subject));
  const choices = input.choices.filter(({ subject }) => offered.has(subject));
  const merges = mergesOf({ ...input, choices }, analysis.counter.offline, await loadLanguages(), names);
  if (merges.length === 0) throw new InputError('no merge is worth proposing; name two or more tools after --merged');
  return merges;
}

async function byState(exam: Exam, { base, plan, json }: Options, merges?: readonly Merge[]): Promise<void> {
  const { workspace, analysis, cases, answerer } = exam;
  // A broken store is refused before anything is spent.
  readRuns(analysis);
  const queries = cases.map(({ query }) => query);
  const pinned = base === 'baseline' ? baselineRun(analysis, answerer, queries) : undefined;
  const states = [
    ...(base === undefined || pinned ? [] : [await analyseRevision(workspace.session, analysis, base)]),
    analysis,
    ...(plan ? [await planned(exam, plan)] : []),
  ];
  const batches = states.map((state) => questionsOf(state, cases, answerer.model, exam.endpoint));
  if (merges) batches.push(questionsOf(analysis, cases, answerer.model, exam.endpoint, merges));
  const results = await examine(exam, batches);
  const runs = states.map((state, index) =>
    recordRun(state, cases, answerer.model, exam.endpoint, results[index] ?? []),
  );
  // The merged tools are in no file, so their run is not stored as that of today's state.
  if (merges) runs.push(runOf(analysis, cases, answerer.model, exam.endpoint, results.at(-1) ?? []));
  const [before, after] = [pinned ?? runs.at(-2), runs.at(-1)];
  if (!after) return;
  const comparison = before && compareRuns(before, after);
  if (!json) {
    const title = merges ? `With ${plural(merges.length, 'merge')}` : plan ? 'With the plan' : `Since ${base ?? ''}`;
    const compared = comparison ? comparisonLines(comparison, title) : [];
    return printLines([...runLines(after), ...compared, ...conditionLines(after)]);
  }
  const { value, low, high, scored } = accuracyOf(after.cases);
  printJson({
    ...after,
    accuracy: scored > 0 ? value : null,
    interval: { low, high },
    scored,
    errors: cases.length - scored,
    cases: after.cases.map((result, index) => ({ ...result, expected: batches.at(-1)?.[index]?.expectation.written })),
    comparison,
    merges,
  });
}

async function planned({ workspace: { session }, analysis }: Exam, ids: readonly string[]): Promise<Analysis> {
  const base = await offlineAnalysis(session, analysis);
  const plan = await planOf(session, base, await usageOf(session, base));
  return (await trySteps(session, base, await stepsById(session, analysis, plan, ids))).analysis;
}

async function bySize(exam: Exam, sizes: readonly number[], { seed = 1, json }: Options): Promise<void> {
  const { analysis, cases, answerer } = exam;
  const batches = questionsBySize(analysis, questionsOf(analysis, cases, answerer.model, exam.endpoint), sizes, seed);
  const reached = [...batches.keys()];
  if (sizes.some((size) => !batches.has(size))) printNote(`the catalog allows no size above ${Math.max(...reached)}`);
  const results = await examine(exam, [...batches.values()]);
  const lost = cases.length - (results[0]?.length ?? 0);
  if (lost > 0) printNote(`left out, with no expected tool in the catalog: ${plural(lost, 'case')}`);
  const curve = curveOf(reached.map((size, index) => ({ size, cases: results[index] ?? [] })));
  const conditions = { ...answerer, caveats: caveatsOf(analysis, cases, answerer.model, exam.endpoint) };
  if (json) printJson({ version: 1, ...conditions, seed, ...curve });
  else printLines([...curveLines(curve), ...conditionLines(conditions)]);
}

/** Says what the batches will cost, and then asks them all. */
async function examine({ examiner, analysis }: Exam, batches: readonly Question[][]): Promise<CaseResult[][]> {
  const questions = batches.flat();
  const cost = examiner.costOf(analysis, questions);
  printNote(costLine(cost));
  const step = Math.max(PROGRESS_NOTES, Math.ceil(questions.length / PROGRESS_NOTES));
  let done = 0;
  const onCase = (): void => {
    if (++done % step === 0 && cost.requests > 0) printNote(`${done} of ${questions.length} done`);
  };
  const results = await untilInterrupted((signal) => {
    signal.addEventListener('abort', () => printNote('stopping; the same command resumes from the answers so far'));
    return examiner.examine(questions, { signal, onCase });
  });
  return batches.map(({ length }) => results.splice(0, length));
}
