import { InputError } from '../../base/errors';
import { defaultCasesPath, findCasesFile } from '../../features/evals/casesFile';
import { readCases } from '../../features/evals/selection/cases';
import { coverageOf } from '../../features/evals/selection/coverage';
import type { Endpoint, expectedCost } from '../../features/evals/selection/run';
import type { EvalRun } from '../../features/evals/storedRuns';
import { scaffoldCases } from '../../features/evals/selection/scaffold';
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

  async cost(queries: readonly string[], endpoint: Endpoint): ReturnType<typeof expectedCost> {
    return (await import('../../features/evals/selection/run')).expectedCost(
      this.budget.session,
      this.budget.analysis,
      this.read(queries),
      endpoint,
    );
  }

  async run(queries: readonly string[], endpoint: Endpoint): Promise<EvalRun> {
    const { session, analysis } = this.budget;
    const { signal } = (this.running = new AbortController());
    const { runEval } = await import('../../features/evals/selection/run');
    return runEval(session, analysis, this.read(queries), {
      endpoint,
      signal,
      onCase: (_, result) => void this.editor.answered(result),
    });
  }

  cancel(): void {
    this.running?.abort();
  }

  private read(queries?: readonly string[]): ReturnType<typeof readCases> {
    const path = this.path();
    return (path === undefined ? [] : readCases(path)).filter(({ query }) => queries?.includes(query) ?? true);
  }
}
