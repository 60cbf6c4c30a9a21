import { planCeiling, type CeilingPlan } from '../analysis/setCeiling';
import { planSnapshot, type SnapshotPlan } from '../analysis/snapshot';
import type { BudgetService } from './budgetService';

/** Plans the edits, which the editor then applies so that they can be undone. */
export class CeilingService {
  constructor(private readonly budget: BudgetService) {}

  planCeiling(reason: string): Promise<CeilingPlan> {
    return planCeiling(this.budget.session, this.budget.analysis, { reason });
  }

  planSnapshot(): Promise<SnapshotPlan> {
    return planSnapshot(this.budget.session, this.budget.analysis);
  }
}
