import type { Analysis } from '../analysis/analysis';
import { projectServers, type SnapshotPlan } from '../features/ceilings/snapshot';
import { listOf } from '../base/wording';
import { printNote } from './output';
import type { Workspace } from './workspace';

/** With `--measure`, starts the project's own servers, and none from the user's home folder. */
export async function analyseForGate(workspace: Workspace, measure = false): Promise<Analysis> {
  const { session, request } = workspace;
  if (measure) await workspace.measure(await projectServers(session, await session.analyse(request)));
  return session.analyse(request);
}

export function noteMissing({ missing }: SnapshotPlan, failing: readonly string[]): void {
  const others = missing.filter((name) => !failing.includes(name));
  if (others.length > 0) printNote(`no catalog for ${listOf(others)}: use --measure or "import" to add one`);
  if (failing.length > 0)
    printNote(
      `no catalog for ${listOf(failing)}, so "check" will fail: use --measure or "import", or list each under "unmeasured"`,
    );
}
