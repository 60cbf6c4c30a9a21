import { InputError } from '../../base/errors';
import { defaultCasesPath, findCasesFile } from '../../features/evals/casesFile';
import { readCases } from '../../features/evals/selection/cases';
import { coverageOf } from '../../features/evals/selection/expectation';
import type { Exam } from '../../features/evals/selection/exam';
import type { EvalRun } from '../../features/evals/storedRuns';
import { scaffoldCases } from '../../features/evals/selection/scaffold';
import type { Cost } from '../../features/models/cost';
import type { Endpoint } from '../../features/models/endpoint';
import type { FileChange } from '../../files/write';
import type { Location } from '../../formats/text';
import type { BudgetService } from './budgetService';
import type { Remote } from './channel';
import type { EditorCallbacks } from './protocol';

interface ShownCase {
  readonly query: string;
  readonly source?: Location;
  /** No expected tool is left. */
  readonly lost: boolean;
}

export class EvalService {
  private running?: AbortController;

  constructor(
    private readonly budget: BudgetService,
    private readonly editor: Remote<EditorCallbacks>,
  ) {}

  cases(): ShownCase[] {
    const cases = this.read();
    const lost = new Set(coverageOf(this.budget.analysis, cases).lost);
    return cases.map((each) => ({ query: each.query, source: each.source, lost: lost.has(each) }));
  }

  path(): string | undefined {
    return findCasesFile(this.budget.analysis);
  }

  scaffold(): FileChange {
    const { analysis } = this.budget;
    const existing = findCasesFile(analysis);
    if (existing) throw new InputError(`${existing}: already exists`);
    return { path: defaultCasesPath(analysis), after: scaffoldCases(analysis) };
  }

  async cost(queries: readonly string[], endpoint: Endpoint): Promise<Cost> {
    return (await this.exam(queries, endpoint)).cost();
  }

  async run(queries: readonly string[], endpoint: Endpoint): Promise<EvalRun> {
    const { signal } = (this.running = new AbortController());
    const exam = await this.exam(queries, endpoint);
    return exam.record(await exam.results(exam.questions(), signal, (result) => void this.editor.answered(result)));
  }

  private async exam(queries: readonly string[], endpoint: Endpoint): Promise<Exam> {
    const { Exam } = await import('../../features/evals/selection/exam');
    return new Exam(this.budget.analysis, this.read(queries), endpoint);
  }

  cancel(): void {
    this.running?.abort();
  }

  private read(queries?: readonly string[]): ReturnType<typeof readCases> {
    const path = this.path();
    return (path === undefined ? [] : readCases(path)).filter(({ query }) => queries?.includes(query) ?? true);
  }
}
