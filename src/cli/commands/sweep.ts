import { join, resolve } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { earlierState } from '../../features/changes/changes';
import { stateKeyOf } from '../../features/changes/stateKey';
import { InputError } from '../../base/errors';
import { formatCount, plural, shellWord } from '../../base/wording';
import { addressOf, modelIdOf } from '../../features/models/endpoint';
import { sweepOfOutput } from '../../features/evals/sweep/output';
import { prepareSweep } from '../../features/evals/sweep/prepare';
import { CONFIG_FILE } from '../../features/evals/sweep/promptfoo';
import { pairOfSweeps, readSweeps, storeSweep, sweepDifference, type Sweep } from '../../features/evals/sweep/results';
import { readTask } from '../../features/evals/sweep/task';
import { writeAtomically } from '../../files/write';
import { sweepNotes, sweepRows } from '../../views/sweep';
import { printJson, printLines, printNote, shownPath, table } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly task?: string;
  readonly out?: string;
  readonly seed?: string;
  readonly lengths?: string;
  readonly openaiUrl?: string;
  readonly results?: string;
  readonly compare?: boolean;
  readonly base?: string;
}

const PROMPTFOO = 'promptfoo@0.126.0';

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const workspace = new Workspace(dir, options);
  if (options.compare) return compare(workspace, options);
  if (options.results !== undefined) return store(await workspace.analyseToWrite(), options.results, options);
  if (options.task === undefined || options.out === undefined)
    throw new InputError('sweep needs --task with --out, or --results, or --compare');
  write(await workspace.analyseToWrite(), options.task, options.out, options);
}

function wholeNumber(option: string, written: string): number {
  if (!/^\d{1,9}$/.test(written.trim()))
    throw new InputError(`${option}: "${written}" is not a whole number of up to nine digits`);
  return Number(written);
}

function write(analysis: Analysis, task: string, out: string, options: Options): void {
  const kind = options.openaiUrl === undefined ? 'anthropic' : 'openai';
  const url = addressOf({ kind, baseUrl: options.openaiUrl ?? analysis.place.host.env.ANTHROPIC_BASE_URL });
  const provider = { kind, baseUrl: url.origin + url.pathname.replace(/\/$/, '') } as const;
  const { files, requests, tokens, caveats } = prepareSweep(analysis, {
    questions: readTask(resolve(task)),
    seed: wholeNumber('--seed', options.seed ?? '1'),
    lengths: (options.lengths ?? '0,8000,32000').split(',').map((length) => wholeNumber('--lengths', length)),
    provider,
    model: modelIdOf(analysis, provider),
  });
  for (const [name, text] of Object.entries(files)) writeAtomically(resolve(out, name), text, 0o600);
  const [config, results] = [join(out, CONFIG_FILE), join(out, 'results.json')];
  const command = `npx ${PROMPTFOO} eval --config ${shellWord(config)} --output ${shellWord(results)} --no-share`;
  if (options.json) return printJson({ version: 1, config, results, command, requests, tokens, caveats });
  printLines([
    `Wrote ${config}. Nothing was sent.`,
    `Running it takes ${plural(requests, 'request')} and about ${formatCount(tokens)} input tokens.`,
    ...caveats,
    '',
    `  ${command}`,
    `  context-rent sweep --results ${shellWord(results)}`,
  ]);
}

function curveLines(labels: readonly string[], sweeps: readonly Sweep[]): string[] {
  const rows = sweepRows(sweeps).map(({ label, cells }) => [label, ...cells]);
  return [...table([['Filler', ...labels], ...rows], 'rll'), '', ...sweepNotes(sweeps)];
}

function store(analysis: Analysis, results: string, options: Options): void {
  const sweep = sweepOfOutput(resolve(results));
  const path = shownPath(storeSweep(analysis, sweep), analysis.place.cwd);
  if (sweep.state !== stateKeyOf(analysis))
    printNote('this sweep was written for another state of the files, or another agent');
  if (options.json) printJson({ ...sweep, path });
  else printLines([...curveLines(['Passed'], [sweep]), `Stored in ${path}.`]);
}

async function compare(workspace: Workspace, { base, json }: Options): Promise<void> {
  const analysis = await workspace.analyse();
  const earlier = base === undefined ? undefined : await earlierState(workspace.session, analysis, base);
  if (base === 'baseline' && earlier === undefined)
    throw new InputError('no baseline is pinned; pin one first with "context-rent baseline"');
  if (base !== undefined && earlier === undefined) throw new InputError(`this agent did not exist at ${base}`);
  const { before, after } = pairOfSweeps(readSweeps(analysis), stateKeyOf(analysis), earlier);
  if (!after) throw new InputError('no sweep of the current files is stored');
  if (!before && earlier === after.state)
    throw new InputError(`nothing has changed since ${base}, and only one sweep of these files is stored`);
  if (!before) throw new InputError(`no sweep of ${base ?? 'an earlier state'} is stored`);
  const difference = sweepDifference(before, after);
  if (difference) throw new InputError(`the sweeps cannot be compared: ${difference}`);
  if (json) printJson({ version: 1, before, after });
  else printLines(curveLines(['Before', 'After'], [before, after]));
}
