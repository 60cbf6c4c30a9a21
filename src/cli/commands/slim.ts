import { InputError } from '../../base/errors';
import { slimJob, uncommittedAdvice, type SlimOptions } from '../../features/slim/job';
import { handOver, ownCommand } from '../handOver';
import { printJson, printNote, printText } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions, Pick<SlimOptions, 'target'> {
  readonly with?: string;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const { session, request } = new Workspace(dir, options);
  const analysis = await session.analyse(request);
  const agent = request.client ? undefined : options.with;
  const { job, prompt, ...terms } = await slimJob(session, analysis, {
    command: ownCommand(),
    target: options.target,
    agent,
  });
  const advice = terms.uncommitted.length > 0 ? uncommittedAdvice(terms.uncommitted) : undefined;
  if (options.with !== undefined) {
    if (advice) throw new InputError(advice.slice(0, -1));
    return handOver(session.host, options.with, analysis.place.cwd, prompt);
  }
  if (options.json) printJson({ version: 1, ...terms, job });
  else printText(job);
  if (advice) printNote(advice);
}
