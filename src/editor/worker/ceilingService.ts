import { serversFailingCheck } from '../../features/ceilings/check';
import { planCeiling, type CeilingPlan } from '../../features/ceilings/setCeiling';
import { planSnapshot, type SnapshotPlan } from '../../features/ceilings/snapshot';
import type { Latest } from './protocol';

export function ceiling({ session, analysis }: Latest, reason: string): Promise<CeilingPlan> {
  return planCeiling(session, analysis, { reason });
}

export async function snapshot({ session, analysis }: Latest): Promise<SnapshotPlan & Pick<CeilingPlan, 'failing'>> {
  const plan = await planSnapshot(session, analysis);
  return { ...plan, failing: await serversFailingCheck(session, analysis, plan.missing, plan.changes) };
}
