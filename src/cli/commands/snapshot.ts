import { requireWholeSetup } from '../../analysis/readable';
import { serversFailingCheck } from '../../features/ceilings/check';
import { planSnapshot } from '../../features/ceilings/snapshot';
import { plural } from '../../base/wording';
import { writeChanges } from '../../files/write';
import { openGate, noteMissing } from '../gate';
import { printJson, printLines, shownPath } from '../output';
import type { CommonOptions } from '../workspace';

export async function run(dir: string | undefined, options: CommonOptions): Promise<void> {
  const [session, analysis] = await openGate(dir, options);
  requireWholeSetup(analysis, (path) => analysis.sharing.isShared(path));
  const plan = await planSnapshot(session, analysis);
  const { servers, missing, changes } = plan;
  writeChanges(changes);
  noteMissing(plan, await serversFailingCheck(session, analysis, missing, changes));
  const path = shownPath(plan.path, analysis.place.cwd);
  if (options.json) return printJson({ version: 1, path, written: changes.length > 0, servers, missing });
  printLines([
    ...servers.map(({ name, tools }) => `${name}: ${plural(tools, 'tool')}`),
    changes.length > 0 ? `Commit ${path}.` : 'There is nothing new to write.',
  ]);
}
