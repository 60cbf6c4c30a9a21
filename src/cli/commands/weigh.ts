import { InputError } from '../../base/errors';
import { plural } from '../../base/wording';
import { readInputFile } from '../../files/disk';
import { stemOf } from '../../files/paths';
import { catalogOfFile } from '../../mcp/cache';
import { candidateServer, catalogOfCandidate, weigh } from '../../features/servers/weigh';
import { toolRows } from '../../views/toolCosts';
import { toolListNotes, weighingRows } from '../../views/weighing';
import { printJson, printParagraphs, table } from '../output';
import { untilInterrupted, Workspace, type CommonOptions } from '../workspace';

interface Options extends Omit<CommonOptions, 'catalog'> {
  readonly catalog?: string;
  readonly dir?: string;
  readonly name?: string;
}

/** Naming a command or an address here is the consent to start or contact it. */
export async function run(words: readonly string[], options: Options): Promise<void> {
  const { catalog: file, ...common } = options;
  if (words.length > 0 === (file !== undefined))
    throw new InputError('give one of: an address, "-- COMMAND ARGS", or --catalog FILE');
  const workspace = new Workspace(options.dir, common);
  const { session, timeoutMs } = workspace;
  const analysis = await workspace.analyse();
  const catalog =
    file === undefined
      ? await untilInterrupted((signal) => catalogOfCandidate(candidateServer(analysis, words), { timeoutMs, signal }))
      : catalogOfFile(readInputFile(file));
  const weighing = await weigh(session, analysis, options.name ?? stemOf(file ?? 'server'), catalog);
  const { name, tools, toolCosts, overlaps } = weighing;
  const clients = weighing.clients.map(({ summary, adds, deferred }) => {
    const { client, total, window, counter } = summary;
    return { client, total, window, counter, adds, deferred };
  });
  if (options.json) return printJson({ version: 1, name, tools, toolCosts, clients, overlaps });
  printParagraphs([
    [`${name}: ${plural(tools, 'tool')}`],
    ...(tools > 0 ? [table(toolRows(toolCosts, weighing.counted), 'lrrr'), toolListNotes(weighing)] : []),
    table(weighingRows(weighing), 'lrr'),
    [...overlaps.map(({ message }) => message), `It brings ${plural(overlaps.length, 'overlap')}.`],
  ]);
}
