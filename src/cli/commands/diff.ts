import { changesSince, SHARED_ROWS } from '../../features/changes/changes';
import { shortened } from '../../base/wording';
import { CHANGE_COLUMNS, changeRows, changesMarkdown, changesNote, changesTitle } from '../../views/changes';
import { printJson, printLines, table } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly markdown?: boolean;
}

export async function run(base: string, dir: string | undefined, options: Options): Promise<void> {
  const workspace = new Workspace(dir, { ...options, withoutCeiling: true });
  const shown = options.markdown ? SHARED_ROWS : undefined;
  const changes = await changesSince(workspace.session, await workspace.analyse(), base, shown);
  const { client, model, counter } = changes.summary;
  if (options.json)
    return printJson({ version: 1, base, client, model, counter, scope: changes.scope, ...changes.difference });
  if (options.markdown) return printLines(changesMarkdown(changes).trimEnd().split('\n'));
  const rows = changeRows(changes).map(({ depth, label, cells }) => [
    '  '.repeat(depth) + shortened(label, 64),
    ...cells,
  ]);
  printLines([changesTitle(changes), '', ...table([CHANGE_COLUMNS, ...rows], 'lrrrr'), '', changesNote(changes)]);
}
