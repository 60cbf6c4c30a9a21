import { resolve } from 'node:path';
import type { Analysis } from '../analysis/analysis';
import { plural } from '../base/wording';
import { isLocal } from '../features/models/endpoint';
import { endpointReplier } from '../features/models/endpointReplier';
import { sizeOf } from '../features/models/replier';
import { askAll, type Inquiry, type Stored } from '../features/opinions/inquiry';
import { readInputFile } from '../files/disk';
import type { Host } from '../files/host';
import { writeAtomically } from '../files/write';
import type { OpinionOptions } from './opinionOptions';
import { printNote } from './output';
import { endpointOf, untilInterrupted } from './workspace';

/** Does what `--ask`, `--questions` or `--answers` says, and gives the notes to print after the command's results. */
export async function secondOpinion(
  host: Host,
  analysis: Analysis,
  inquiry: Inquiry,
  { questions, answers, openaiUrl, timeout }: OpinionOptions,
): Promise<string[]> {
  const { terms } = inquiry;
  const open = inquiry.open();
  const allJudged = `every ${terms.judged} has a second opinion`;
  const notesOf = ({ judged, found, notes }: Stored): string[] => {
    const left = inquiry.open();
    const rest = left > 0 ? `; still to judge: ${plural(left, terms.judged)}` : '';
    return [
      ...notes,
      `the second opinion on ${plural(judged, terms.judged)} and ${plural(found, terms.found)} is in ${terms.file}${rest}`,
    ];
  };
  if (answers !== undefined) {
    const { path, text } = readInputFile(resolve(answers));
    return notesOf(await inquiry.store(text, path));
  }
  if (open === 0) {
    if (questions !== undefined) writeAtomically(resolve(questions), `There are no questions: ${allJudged}.\n`);
    return [`there is nothing to ask: ${allJudged}`];
  }
  const texts = inquiry.questions(questions !== undefined);
  if (questions !== undefined) {
    writeAtomically(resolve(questions), texts.join(''));
    return [
      `wrote questions about ${plural(open, terms.judged)} to ${questions} (${sizeOf(analysis, texts)}); give it to your agent, and its reply to --answers`,
    ];
  }
  const endpoint = { ...endpointOf(host, openaiUrl), timeoutMs: timeout && timeout * 1000 };
  const replier = endpointReplier(analysis, endpoint);
  const size = sizeOf(analysis, texts, !isLocal(endpoint));
  printNote(`asking ${replier.destination} about ${plural(open, terms.judged)}: ${size}`);
  return notesOf(await untilInterrupted((signal) => askAll(inquiry, texts, replier, signal)));
}
