import { requireWholeSetup } from '../../analysis/readable';
import { serversFailingCheck } from '../../features/ceilings/forecast';
import { planSnapshot } from '../../features/ceilings/snapshot';
import { plural } from '../../base/wording';
import { writeChanges } from '../../files/write';
import { analyseForGate, noteMissing } from '../gate';
import { printJson, printLines, shownPath } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

export async function run(dir: string | undefined, options: CommonOptions): Promise<void> {
  const workspace = new Workspace(dir, options);
  const analysis = await analyseForGate(workspace, options.measure);
  requireWholeSetup(analysis, (path) => analysis.sharing.isShared(path));
  const plan = await planSnapshot(workspace.session, analysis);
  const { servers, missing, changes } = plan;
  writeChanges(changes);
  noteMissing(plan, await serversFailingCheck(workspace.session, analysis, missing, changes));
  const path = shownPath(plan.path, analysis.place.cwd);
  if (options.json) return printJson({ version: 1, path, written: changes.length > 0, servers, missing });
  printLines([
    ...servers.map(({ name, tools }) => `${name}: ${plural(tools, 'tool')}`),
    changes.length > 0 ? `Commit ${path}.` : 'There is nothing new to write.',
  ]);
}
