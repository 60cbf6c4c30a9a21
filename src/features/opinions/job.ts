import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { shellWord } from '../../base/wording';
import { writeAtomically } from '../../files/write';
import { clientFlagOf } from '../handover';
import type { Inquiry } from './inquiry';

/** Writes the questions outside the repository, and gives a first prompt that holds no workspace text. */
export function opinionJob({ client }: Analysis, inquiry: Inquiry, command: string, flags = ''): string {
  const folder = mkdtempSync(join(tmpdir(), 'context-rent-opinion-'));
  const [questions, answers] = [join(folder, 'questions.md'), join(folder, 'answers.txt')];
  writeAtomically(questions, inquiry.questions(true).join(''));
  return [
    `Give Context Rent a second opinion on this project's ${inquiry.terms.judged}s. Change no file of the project yourself.`,
    `1. Read all of ${shellWord(questions)} and answer it by your own judgement, not with a script.`,
    `2. Write your reply to ${shellWord(answers)} (use the shell if your file tools cannot reach that folder).`,
    `3. In this folder, run: ${command} ${inquiry.terms.command} --answers ${shellWord(answers)}${clientFlagOf(client)}${flags}`,
    '4. If it says that nothing was stored or that some are still to judge, mend your reply and run it again. Then tell the user what you found.',
  ].join('\n');
}
