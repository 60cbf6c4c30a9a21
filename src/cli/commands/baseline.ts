import { baselineChange } from '../../features/changes/baseline';
import { sharedAnalysis } from '../../features/trial';
import { writeChanges } from '../../files/write';
import { formatTotal } from '../../views/figures';
import { printJson, printLines, shownPath } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

export async function run(dir: string | undefined, options: CommonOptions): Promise<void> {
  const workspace = new Workspace(dir, { ...options, withoutCeiling: true });
  const analysis = await workspace.analyse();
  const shared = await sharedAnalysis(workspace.session, analysis);
  const change = baselineChange(analysis, shared);
  writeChanges([change]);
  const { summary, place } = shared;
  const { client, model, counter, total, complete } = summary;
  const path = shownPath(change.path, place.cwd);
  if (options.json) printJson({ version: 1, path, client, model, counter, total, complete });
  else printLines([`Pinned ${formatTotal(summary)} tokens for ${summary.clientLabel} in ${path}.`]);
}
