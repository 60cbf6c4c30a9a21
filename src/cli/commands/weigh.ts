import { InputError } from '../../base/errors';
import { plural } from '../../base/wording';
import { readInputFile } from '../../files/disk';
import { stemOf } from '../../files/paths';
import { catalogOfFile } from '../../mcp/cache';
import { candidateServer, catalogOfCandidate, weigh } from '../../features/servers/weigh';
import { toolRows } from '../../views/toolCosts';
import { toolListNotes, weighingRows } from '../../views/weighing';
import { printJson, printLines, table } from '../output';
import { untilInterrupted, Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly catalog?: string;
  readonly dir?: string;
  readonly name?: string;
}

/** Naming a command or an address here is the consent to start or contact it. */
export async function run(words: readonly string[], options: Options): Promise<void> {
  if (words.length > 0 === (options.catalog !== undefined))
    throw new InputError('give one of: an address, "-- COMMAND ARGS", or --catalog FILE');
  const workspace = new Workspace(options.dir, options);
  const analysis = await workspace.analyse();
  const catalog =
    options.catalog === undefined
      ? await untilInterrupted((signal) =>
          catalogOfCandidate(candidateServer(analysis, words), { timeoutMs: workspace.timeoutMs, signal }),
        )
      : catalogOfFile(readInputFile(options.catalog));
  const weighing = await weigh(
    workspace.session,
    analysis,
    options.name ?? stemOf(options.catalog ?? 'server'),
    catalog,
  );
  const { name, tools, toolCosts, overlaps } = weighing;
  const clients = weighing.clients.map(({ summary: { client, total, window, counter }, adds, deferred }) => ({
    client,
    total,
    window,
    counter,
    adds,
    deferred,
  }));
  if (options.json) printJson({ version: 1, name, tools, toolCosts, clients, overlaps });
  else
    printLines([
      `${name}: ${plural(tools, 'tool')}`,
      '',
      ...(tools > 0
        ? [...table(toolRows(toolCosts, weighing.counted), 'lrrr'), '', ...toolListNotes(weighing), '']
        : []),
      ...table(weighingRows(weighing), 'lrr'),
      '',
      ...overlaps.map(({ message }) => message),
      `It brings ${plural(overlaps.length, 'overlap')}.`,
    ]);
}
