import { resolve } from 'node:path';
import { reviewOf } from '../../features/evals/review';
import { readCases } from '../../features/evals/selection/cases';
import { reviewLines } from '../../views/review';
import { printJson, printLines } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly base?: string;
  readonly target?: number;
  readonly cases?: string;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const workspace = new Workspace(dir, options);
  const cases = options.cases && resolve(options.cases);
  // A file that the user names must be readable; one that is only found may be anything.
  if (cases) readCases(cases);
  const [base, target] = [options.base, options.target && options.target / 100];
  const review = await reviewOf(workspace.session, await workspace.analyse(), { base, cases, target });
  if (options.json) printJson({ version: 1, passed: review.passed, verdicts: review.verdicts });
  else printLines(reviewLines(review));
  if (!review.passed) process.exitCode = 1;
}
