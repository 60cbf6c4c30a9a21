import { InputError } from '../../base/errors';
import { agentsOf } from '../../features/audit/since';
import { slimJob, uncommittedAdvice, type SlimOptions } from '../../features/slim/job';
import { handOver, ownCommand } from '../handOver';
import { printJson, printNote, printText } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions, Pick<SlimOptions, 'target'> {
  readonly with?: string;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const { session, request } = new Workspace(dir, options);
  const found = await session.analyse(request);
  // The agent that does the job is measured, if the project has instructions for it.
  const agents = options.with && !request.client ? await agentsOf(session, found) : [];
  const analysis = agents.find(({ client }) => client.id === options.with) ?? found;
  const { job, prompt, ...terms } = await slimJob(session, analysis, { command: ownCommand(), target: options.target });
  const advice = terms.uncommitted.length > 0 ? uncommittedAdvice(terms.uncommitted) : undefined;
  if (options.with !== undefined) {
    if (advice) throw new InputError(advice.slice(0, -1));
    return handOver(session.host, options.with, analysis.place.cwd, prompt);
  }
  if (options.json) printJson({ version: 1, client: analysis.client.id, ...terms, job });
  else printText(job);
  if (advice) printNote(advice);
}
