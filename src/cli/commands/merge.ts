import { resolve } from 'node:path';
import { listOf } from '../../base/wording';
import { mergesOf } from '../../features/merges';
import { Disk } from '../../files/disk';
import { mergeLines } from '../../views/merges';
import { printJson, printLines, printNote } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

export async function run(first: string | undefined, rest: readonly string[], options: CommonOptions): Promise<void> {
  // The folder may be left out, and the first word is then a tool's name.
  const isFolder = first === undefined || /^[./\\]/.test(first) || new Disk().view().kind(resolve(first)) === 'folder';
  const analysis = await new Workspace(isFolder ? first : undefined, options).analyse();
  const toolbox = analysis.lintInput();
  const counter = analysis.counter.offline;
  const merges = mergesOf(toolbox, counter, isFolder ? rest : [first, ...rest]);
  const tools = toolbox.choices.filter(({ kind }) => kind === 'tool');
  if (options.json) printJson({ version: 1, merges });
  else printLines(mergeLines(merges, tools.length, counter));
  const unknown = [...toolbox.unmeasuredServers, ...tools.filter((it) => it.unread?.length).map((it) => it.subject)];
  if (unknown.length > 0) printNote(`left out, since not measured or not read in full: ${listOf(unknown)}`);
}
