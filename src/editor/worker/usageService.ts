import { usageOf } from '../../features/usage/index';
import type { Usage } from '../../features/usage/usage';
import type { BudgetService } from './budgetService';
import type { Watcher } from './watcher';

/** What the status bar needs. `changesFigures` asks for a new analysis: the log named another model or version. */
export type Gauge = Pick<Usage, 'conversation' | 'firstTurn' | 'notes'> & { readonly changesFigures: boolean };

export class UsageService {
  /** `watcher` is for the logs alone, so that a new line in one costs no analysis. */
  constructor(
    private readonly budget: BudgetService,
    private readonly watcher: Watcher,
  ) {}

  async read(isAllowed: boolean): Promise<Gauge> {
    const { session, analysis } = this.budget;
    const usage = await this.watcher.track(async () =>
      isAllowed ? usageOf(session, analysis, { observe: this.watcher.observe }) : undefined,
    );
    this.budget.learn(analysis, usage);
    const changesFigures = JSON.stringify(usage?.seen) !== JSON.stringify(analysis.request.seen);
    return {
      conversation: usage?.conversation ?? null,
      firstTurn: usage?.firstTurn,
      notes: usage?.notes ?? [],
      changesFigures,
    };
  }
}
