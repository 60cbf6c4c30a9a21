import { resolve } from 'node:path';
import { lintCatalogs } from '../../analysis/catalogs';
import { groupBy } from '../../base/collections';
import { plural } from '../../base/wording';
import { readProjectFile } from '../../project/projectFile';
import type { Finding } from '../../report/finding';
import { findingLine, printJson, printLines } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly catalog?: readonly string[];
  readonly all?: boolean;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const workspace = new Workspace(dir, options);
  const tree = workspace.session.disk.view();
  const folder = tree.realPath(workspace.request.folder);
  const findings = options.catalog
    ? lintCatalogs(
        tree,
        options.catalog.map((path) => resolve(path)),
        readProjectFile(tree, folder, folder),
      )
    : (await workspace.analyse()).findings();
  if (options.json) printJson({ version: 1, findings }, folder);
  else
    printLines([
      ...findings
        .filter(({ severity }) => options.all || severity !== 'hint')
        .map((finding) => findingLine(finding, folder)),
      tally(findings),
    ]);
  if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
}

function tally(findings: readonly Finding[]): string {
  return (
    [...groupBy(findings, ({ severity }) => severity)]
      .map(([severity, group]) => plural(group.length, severity === 'info' ? 'note' : severity))
      .join(', ') || 'No findings.'
  );
}
