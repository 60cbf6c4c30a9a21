import { serversFailingCheck } from '../../features/ceilings/check';
import { planCeiling, type CeilingPlan } from '../../features/ceilings/setCeiling';
import { planSnapshot, type SnapshotPlan } from '../../features/ceilings/snapshot';
import type { BudgetService } from './budgetService';

/** Plans the edits, which the editor then applies so that they can be undone. */
export class CeilingService {
  constructor(private readonly budget: BudgetService) {}

  planCeiling(reason: string): Promise<CeilingPlan> {
    return planCeiling(this.budget.session, this.budget.analysis, { reason });
  }

  async planSnapshot(): Promise<SnapshotPlan & Pick<CeilingPlan, 'failing'>> {
    const { session, analysis } = this.budget;
    const plan = await planSnapshot(session, analysis);
    return { ...plan, failing: await serversFailingCheck(session, analysis, plan.missing, plan.changes) };
  }
}
