import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { defaultCasesPath, findCasesFile } from '../../features/evals/casesFile';
import { readCases } from '../../features/evals/selection/cases';
import { coverageOf } from '../../features/evals/selection/expectation';
import { Exam } from '../../features/evals/selection/exam';
import type { Cost } from '../../features/models/cost';
import type { EvalRun } from '../../features/evals/storedRuns';
import { scaffoldCases } from '../../features/evals/selection/scaffold';
import type { Endpoint } from '../../features/models/endpoint';
import type { FileChange } from '../../files/write';
import type { Location } from '../../formats/text';
import type { Latest } from './protocol';
import type { Run } from './channel';

export type Result = EvalRun['cases'][number];

interface ShownCase {
  readonly query: string;
  readonly source?: Location;
  /** No expected tool is left. */
  readonly lost: boolean;
}

export function cases({ analysis }: Latest): ShownCase[] {
  const all = casesOf(analysis);
  const lost = new Set(coverageOf(analysis, all).lost);
  return all.map((each) => ({ query: each.query, source: each.source, lost: lost.has(each) }));
}

export function path({ analysis }: Latest): string | undefined {
  return findCasesFile(analysis);
}

export function scaffold({ analysis }: Latest): FileChange {
  const existing = findCasesFile(analysis);
  if (existing) throw new InputError(`${existing}: already exists`);
  return { path: defaultCasesPath(analysis), after: scaffoldCases(analysis) };
}

export function cost({ analysis }: Latest, queries: string[], endpoint: Endpoint): Cost {
  return new Exam(analysis, casesOf(analysis, queries), endpoint).cost();
}

export async function run({ analysis }: Latest, queries: string[], to: Endpoint, run: Run<Result>): Promise<EvalRun> {
  const exam = new Exam(analysis, casesOf(analysis, queries), to);
  return exam.record(await exam.results(exam.questions(), run.signal, (result) => run.report(result)));
}

function casesOf(analysis: Analysis, queries?: readonly string[]): ReturnType<typeof readCases> {
  const file = findCasesFile(analysis);
  return (file === undefined ? [] : readCases(file)).filter(({ query }) => queries?.includes(query) ?? true);
}
