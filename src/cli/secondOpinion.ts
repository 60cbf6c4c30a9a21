import { resolve } from 'node:path';
import type { Analysis } from '../analysis/analysis';
import { isLocal } from '../features/models/endpoint';
import { endpointReplier } from '../features/models/endpointReplier';
import { sizeOf } from '../features/models/replier';
import { storeReply, type Stored } from '../features/opinions/answers';
import { askedCount, askParts, storedLine } from '../features/opinions/ask';
import { openParts, partsOf } from '../features/opinions/parts';
import { questionsText } from '../features/opinions/questions';
import { currentStore } from '../features/opinions/store';
import { readInputFile } from '../files/disk';
import type { Host } from '../files/host';
import { writeAtomically } from '../files/write';
import type { Choice } from '../report/item';
import { printNote } from './output';
import { endpointOf, untilInterrupted, type CommonOptions } from './workspace';

export interface OpinionOptions extends CommonOptions {
  readonly ask?: boolean;
  readonly openaiUrl?: string;
  readonly questions?: string;
  readonly answers?: string;
}

const NOTHING_TO_ASK = 'there is nothing to ask: every description has a second opinion';

/** Does what `--ask`, `--questions` or `--answers` says, and gives the notes to print after the findings. */
export async function secondOpinion(
  host: Host,
  analysis: Analysis,
  choices: readonly Choice[],
  { questions, answers, openaiUrl, timeout }: OpinionOptions,
): Promise<string[]> {
  const parts = partsOf(choices);
  const open = openParts(parts, currentStore(analysis));
  const notesOf = (stored: Stored): string[] => [
    ...stored.notes,
    storedLine(stored, openParts(parts, currentStore(analysis))),
  ];
  if (answers !== undefined) {
    const { path, text } = readInputFile(resolve(answers));
    return notesOf(storeReply(analysis, parts, text, path));
  }
  if (questions !== undefined) {
    const text =
      open.length > 0 ? questionsText(open) : 'There are no questions: every description has a second opinion.\n';
    writeAtomically(resolve(questions), text);
    if (open.length === 0) return [NOTHING_TO_ASK];
    return [
      `wrote questions about ${askedCount(open)} to ${questions} (${sizeOf(analysis, [text])}); give it to your agent, and its reply to --answers`,
    ];
  }
  if (open.length === 0) return [NOTHING_TO_ASK];
  const endpoint = { ...endpointOf(host, openaiUrl), timeoutMs: timeout && timeout * 1000 };
  const replier = endpointReplier(analysis, endpoint);
  const size = sizeOf(
    analysis,
    open.map((part) => questionsText([part])),
    !isLocal(endpoint),
  );
  printNote(`asking ${replier.destination} about ${askedCount(open)}: ${size}`);
  return notesOf(await untilInterrupted((signal) => askParts(analysis, open, replier, signal)));
}
