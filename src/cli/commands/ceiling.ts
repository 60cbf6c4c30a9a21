import { planCeiling } from '../../features/ceilings/setCeiling';
import { InputError } from '../../base/errors';
import { formatCount, listOf } from '../../base/wording';
import { writeChanges } from '../../files/write';
import { openGate, noteMissing } from '../gate';
import { printJson, printLines, shownPath } from '../output';
import type { CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly reason: string;
  readonly server?: string;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const { reason, server, model, vocabulary } = options;
  const counter = options.counter ?? (vocabulary === undefined ? undefined : 'vocabulary');
  if (counter === 'api') throw new InputError('a ceiling is counted offline; choose the estimate or the vocabulary');
  const [session, analysis] = await openGate(dir, options);
  const plan = await planCeiling(session, analysis, { reason, server, model, counter });
  const { key, used, ceiling, previous, changes } = plan;
  writeChanges(changes);
  noteMissing(plan.snapshot, plan.failing);
  const written = changes.map(({ path }) => shownPath(path, analysis.place.cwd));
  if (options.json) return printJson({ version: 1, key, ...ceiling, used, previous, written });
  const was = previous === undefined ? '' : ` (it was ${formatCount(previous)})`;
  printLines([
    `The ceiling of ${key} is ${formatCount(ceiling.tokens)} tokens${was}; ${formatCount(used)} are used.`,
    ...(written.length > 0 ? [`Commit ${listOf(written)}.`] : []),
  ]);
}
