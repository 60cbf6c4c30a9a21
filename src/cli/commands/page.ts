import { resolve } from 'node:path';
import { changesSince } from '../../features/changes/changes';
import { reviewIfBegun } from '../../features/evals/review';
import { writeAtomically } from '../../files/write';
import { everyClient, sharedAnalysis } from '../../features/trial';
import { exported, exportedRows, pageDataOf } from '../../views/page/data';
import { renderPage } from '../../views/page/page';
import { printJson, printLines } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly out: string;
  readonly base?: string;
  readonly personal?: boolean;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const workspace = new Workspace(dir, options);
  const { session } = workspace;
  const analysis = await workspace.analyseToWrite();
  const { base, personal } = options;
  const changes = base === undefined ? undefined : await changesSince(session, analysis, base, exportedRows(personal));
  const review = await reviewIfBegun(session, analysis, base);
  const data = { ...pageDataOf(analysis, await everyClient(session, analysis), changes), review };
  const shared = personal ? undefined : await sharedAnalysis(session, analysis);
  writeAtomically(resolve(options.out), renderPage(exported(data, analysis, shared)));
  if (options.json) printJson({ version: 1, path: options.out });
  else printLines([`Wrote ${options.out}.`]);
}
