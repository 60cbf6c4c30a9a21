import type { Analysis } from '../analysis/analysis';
import type { Session } from '../analysis/session';
import { projectServers, type SnapshotPlan } from '../features/ceilings/snapshot';
import { listOf } from '../base/wording';
import { printNote } from './output';
import { Workspace, type CommonOptions } from './workspace';

/** With `--measure`, starts the project's own servers, and none from the user's home folder. */
export async function openGate(dir: string | undefined, options: CommonOptions): Promise<[Session, Analysis]> {
  const workspace = new Workspace(dir, { ...options, withoutCeiling: true });
  const { session, request } = workspace;
  if (options.measure) await workspace.measure(await projectServers(session, await session.analyse(request)));
  return [session, await session.analyse(request)];
}

export function noteMissing({ missing }: SnapshotPlan, failing: readonly string[]): void {
  const others = missing.filter((name) => !failing.includes(name));
  if (others.length > 0) printNote(`no catalog for ${listOf(others)}: use --measure or "import" to add one`);
  if (failing.length > 0)
    printNote(
      `no catalog for ${listOf(failing)}, so "check" will fail: use --measure or "import", or list each under "unmeasured"`,
    );
}
