import { resolve } from 'node:path';
import { listOf } from '../../base/wording';
import { Disk } from '../../files/disk';
import { mergesOf } from '../../features/merges';
import { catalogChoices } from '../../features/servers/catalogs';
import { mergeLines } from '../../views/merges';
import { printJson, printLines, printNote } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly catalog?: readonly string[];
}

export async function run(first: string | undefined, rest: readonly string[], options: Options): Promise<void> {
  // The folder may be left out, and the first word is then a tool's name.
  const disk = new Disk().view();
  const isFolder = first === undefined || /^[./\\]/.test(first) || disk.kind(resolve(first)) === 'folder';
  const workspace = new Workspace(isFolder ? first : undefined, options);
  const catalogs = options.catalog?.map((path) => resolve(path));
  const analysis = await (catalogs ? workspace.session.analyse(workspace.request) : workspace.analyse());
  const toolbox = catalogs ? { choices: catalogChoices(disk, catalogs), unmeasuredServers: [] } : analysis.lintInput();
  const counter = analysis.counter.offline;
  const merges = mergesOf(toolbox, counter, isFolder ? rest : [first, ...rest]);
  const tools = toolbox.choices.filter(({ kind }) => kind === 'tool');
  if (options.json) printJson({ version: 1, merges });
  else printLines(mergeLines(merges, tools.length, counter));
  const unknown = [...toolbox.unmeasuredServers, ...tools.filter((it) => it.unread?.length).map((it) => it.subject)];
  if (unknown.length > 0) printNote(`left out, since not measured or not read in full: ${listOf(unknown)}`);
}
