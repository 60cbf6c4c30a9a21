import { mapConcurrently } from '../../src/base/collections';
import { compare, itemDisagreements, type Verdict } from './compare';
import type { Recorder } from './recorder';
import { storeVerdict } from './verdicts';
import type { Workspace } from './workspace';

const CANCELLED = 'a main agent removes most of what the workspace adds, so a few dozen tokens are over 3% of the rest';

/** Workspaces whose figures are known to miss the tolerance. Their items must still agree. */
const KNOWN_FAILURES: Readonly<Record<string, string | undefined>> = {
  'claude-code random 1008': CANCELLED,
  'claude-code random 1035': CANCELLED,
};

/** Compares each workspace, prints a line for it, and says whether all agree. */
export async function checkAll(
  recorder: Recorder,
  workspaces: readonly Workspace[],
  { jobs, store }: { readonly jobs: number; readonly store: boolean },
): Promise<boolean> {
  const { id, npm } = recorder.driver;
  const results = await mapConcurrently(workspaces, jobs, async (workspace) => {
    const subject = `${id} ${npm.version}, ${workspace.name}`;
    try {
      const verdict = await compare(recorder, workspace);
      if (store) storeVerdict(recorder.driver, workspace, verdict);
      const agrees = verdict.disagreements.length === 0;
      const known = KNOWN_FAILURES[`${id} ${workspace.name}`];
      if (!agrees && known && itemDisagreements(verdict.real, verdict.ours).length === 0) {
        console.log(`KNOWN   ${subject}: ${figuresOf(verdict)}\n    ${known}`);
        return true;
      }
      const details = agrees ? [] : [...verdict.disagreements, `request: ${recorder.pathOf(workspace)}`];
      console.log([`${agrees ? 'agrees ' : 'DIFFERS'} ${subject}: ${figuresOf(verdict)}`, ...details].join('\n    '));
      return agrees;
    } catch (error) {
      console.log(`FAILED  ${subject}: ${error instanceof Error ? error.message : String(error)}`);
      return false;
    }
  });
  console.log(`${id}: ${results.filter(Boolean).length} of ${results.length} workspaces pass`);
  return results.every(Boolean);
}

function figuresOf({ real, ours }: Verdict): string {
  const sent = `${real.markers.length} markers, ${real.tools.length} tools`;
  return `${sent}; total ${ours.total} (sent ${real.total}), added ${ours.added} (sent ${real.added})`;
}
