import { resolve } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { InputError } from '../../base/errors';
import { plural } from '../../base/wording';
import { analyseRevision } from '../../features/changes/changes';
import { readCases } from '../../features/evals/selection/cases';
import { workspaceCatalog } from '../../features/evals/selection/catalog';
import { accuracyOf, compareRuns } from '../../features/evals/selection/compare';
import { Exam } from '../../features/evals/selection/exam';
import { comparisonLines, conditionLines, curveLines, runLines } from '../../features/evals/selection/lines';
import type { Question } from '../../features/evals/selection/questions';
import { baselineRun, readRuns } from '../../features/evals/selection/runs';
import { curveOf, questionsBySize } from '../../features/evals/selection/sizes';
import type { CaseResult } from '../../features/evals/storedRuns';
import { mergesOf, type Merge } from '../../features/merges';
import { costText } from '../../features/models/cost';
import { planOf } from '../../features/plan/plan';
import { stepsById } from '../../features/plan/selection';
import { trySteps } from '../../features/plan/steps';
import { offlineAnalysis } from '../../features/trial';
import { usageOf } from '../../features/usage/index';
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

const PROGRESS_NOTES = 10;

export async function run(given: string | undefined, options: Options): Promise<void> {
  // `--plan` and `--merged` take every word after them, so a folder that comes last arrives among those.
  const names = options.merged === true ? [] : options.merged;
  const trailing =
    given === undefined
      ? (names ?? options.plan?.slice(1))?.find((word) => /^([./\\]|[a-z]:[\\/])/i.test(word))
      : undefined;
  const workspace = new Workspace(given ?? trailing, options);
  const { session } = workspace;
  const cases = readCases(resolve(options.cases));
  const endpoint = endpointOf(session.host, options.openaiUrl);
  const exam = new Exam(await workspace.analyseToWrite(), cases, endpoint, options);
  if (options.sizes) return bySize(exam, options.sizes, options);
  const isId = (word: string): boolean => word !== trailing;
  const merges = names && mergesIn(exam.analysis, names.filter(isId));
  return byState(session, exam, { ...options, plan: options.plan?.filter(isId) }, merges);
}

/** Among the tools that the model is offered. */
function mergesIn(analysis: Analysis, names: readonly string[]): Merge[] {
  const input = analysis.lintInput();
  const offered = new Set(workspaceCatalog(analysis).map(({ subject }) => subject));
  const choices = input.choices.filter(({ subject }) => offered.has(subject));
  const merges = mergesOf({ ...input, choices }, analysis.counter.offline, names);
  if (merges.length === 0) throw new InputError('no merge is worth proposing; name two or more tools after --merged');
  return merges;
}

async function byState(session: Session, exam: Exam, { base, plan, json }: Options, merges?: Merge[]): Promise<void> {
  const { analysis, cases } = exam;
  // A broken store is refused before anything is spent.
  readRuns(analysis);
  const pinned = base === 'baseline' ? baselineRun(analysis, exam, cases) : undefined;
  const states = [
    ...(base === undefined || pinned ? [] : [await analyseRevision(session, analysis, base)]),
    analysis,
    ...(plan ? [await planned(session, analysis, plan)] : []),
  ];
  const batches = [
    ...states.map((state) => exam.questions(state)),
    ...(merges ? [exam.questions(analysis, merges)] : []),
  ];
  // The merged tools are in no file, so their run has no state to be stored for.
  const runs = (await examine(exam, batches)).map((results, index) =>
    states[index] ? exam.record(results, states[index]) : exam.runOf(results),
  );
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

async function planned(session: Session, analysis: Analysis, ids: readonly string[]): Promise<Analysis> {
  const base = await offlineAnalysis(session, analysis);
  const plan = await planOf(session, base, await usageOf(session, base));
  return (await trySteps(session, base, await stepsById(session, analysis, plan, ids))).analysis;
}

async function bySize(exam: Exam, sizes: readonly number[], { seed = 1, json }: Options): Promise<void> {
  const batches = questionsBySize(exam.analysis, exam.questions(), sizes, seed);
  const reached = [...batches.keys()];
  if (sizes.some((size) => !batches.has(size))) printNote(`the catalog allows no size above ${Math.max(...reached)}`);
  const results = await examine(exam, [...batches.values()]);
  const lost = exam.cases.length - (results[0]?.length ?? 0);
  if (lost > 0) printNote(`left out, with no expected tool in the catalog: ${plural(lost, 'case')}`);
  const curve = curveOf(reached.map((size, index) => ({ size, cases: results[index] ?? [] })));
  const { model, local, caveats } = exam.runOf([]);
  if (json) printJson({ version: 1, model, local, caveats, seed, ...curve });
  else printLines([...curveLines(curve), ...conditionLines({ model, local, caveats })]);
}

/** Says what the batches will cost, and then asks them all. */
async function examine(exam: Exam, batches: readonly Question[][]): Promise<CaseResult[][]> {
  const questions = batches.flat();
  const cost = exam.cost(questions);
  const expected = cost.requests > 0 ? costText(cost, 'prompt caching and output') : 'none, as every answer is cached';
  printNote(`expected cost: ${expected}`);
  const step = Math.max(PROGRESS_NOTES, Math.ceil(questions.length / PROGRESS_NOTES));
  let done = 0;
  const onCase = (): void => {
    if (++done % step === 0 && cost.requests > 0) printNote(`${done} of ${questions.length} done`);
  };
  const results = await untilInterrupted((signal) => {
    signal.addEventListener('abort', () => printNote('stopping; the same command resumes from the answers so far'));
    return exam.results(questions, signal, onCase);
  });
  return batches.map(({ length }) => results.splice(0, length));
}
