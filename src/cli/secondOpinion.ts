import { resolve } from 'node:path';
import type { Analysis } from '../analysis/analysis';
import { InputError } from '../base/errors';
import { plural, shellWord } from '../base/wording';
import { isLocal, type Endpoint } from '../features/models/endpoint';
import { endpointReplier, offerOf } from '../features/models/endpointReplier';
import { sizeOf } from '../features/models/cost';
import { listModels } from '../features/models/send';
import { askAll, type Inquiry, type Stored } from '../features/opinions/inquiry';
import { opinionJob } from '../features/opinions/job';
import { readInputFile } from '../files/disk';
import type { Host } from '../files/host';
import { writeAtomically } from '../files/write';
import { handOver, ownCommand } from './handOver';
import type { OpinionOptions } from './opinionOptions';
import { printNote } from './output';
import { endpointOf, untilInterrupted } from './workspace';

/** Does what `--with`, `--ask`, `--questions` or `--answers` says, and gives the notes to print after the command's results. */
export async function secondOpinion(
  host: Host,
  analysis: Analysis,
  inquiry: Inquiry,
  options: OpinionOptions & { readonly catalog?: readonly string[] },
): Promise<string[]> {
  const { questions, answers, openaiUrl, timeout, home, catalog = [] } = options;
  const { terms } = inquiry;
  const open = inquiry.open();
  const allJudged = `every ${terms.judged} has a second opinion`;
  const notesOf = ({ judged, found, notes }: Stored): string[] => {
    const left = inquiry.open();
    const rest = left > 0 ? `; still to judge: ${plural(left, terms.judged)}` : '';
    const things = `${plural(judged, terms.judged)} and ${plural(found, terms.found)}`;
    return [...notes, `the second opinion on ${things} is in ${terms.file}${rest}`];
  };
  if (answers !== undefined) {
    const { path, text } = readInputFile(resolve(answers));
    return notesOf(await inquiry.store(text, path));
  }
  if (open === 0) {
    if (questions !== undefined) writeAtomically(resolve(questions), `There are no questions: ${allJudged}.\n`);
    return [`there is nothing to ask: ${allJudged}; --again asks anew`];
  }
  if (options.with !== undefined) {
    const named = (flag: string, paths: readonly string[]): string[] =>
      paths.map((path) => ` --${flag} ${shellWord(resolve(path))}`);
    const flags = [...named('home', home === undefined ? [] : [home]), ...named('catalog', catalog)].join('');
    await handOver(host, options.with, analysis.place.cwd, opinionJob(analysis, inquiry, ownCommand(), flags));
    return [];
  }
  const texts = inquiry.questions(questions !== undefined);
  if (questions !== undefined) {
    writeAtomically(resolve(questions), texts.join(''));
    return [
      `wrote questions about ${plural(open, terms.judged)} to ${questions} (${sizeOf(analysis, texts)}); give it to your agent, and its reply to --answers`,
    ];
  }
  const endpoint = { ...endpointOf(host, openaiUrl), timeoutMs: timeout && timeout * 1000 };
  const replier = endpointReplier(endpoint, options.judge ?? options.model ?? (await usualJudge(endpoint)));
  const size = sizeOf(analysis, texts, isLocal(endpoint) ? undefined : replier.model);
  printNote(`asking ${replier.destination} about ${plural(open, terms.judged)}: ${size}`);
  return notesOf(await untilInterrupted((signal) => askAll(inquiry, texts, replier, signal)));
}

/** The model that the agent is counted for says nothing about what an endpoint has. */
async function usualJudge(endpoint: Endpoint): Promise<string> {
  if (endpoint.kind === 'anthropic') return 'sonnet';
  const models = await listModels(endpoint);
  if (models.length === 1 && models[0]) return models[0];
  throw new InputError(
    `name the model to ask with --judge${offerOf(models) || '; the endpoint gave no list of models'}`,
  );
}
