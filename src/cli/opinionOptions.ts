import { InputError } from '../base/errors';
import type { CommonOptions } from './workspace';

export interface OpinionOptions extends CommonOptions {
  readonly ask?: boolean;
  readonly with?: string;
  readonly again?: boolean;
  readonly judge?: string;
  readonly openaiUrl?: string;
  readonly questions?: string;
  readonly answers?: string;
}

export function wantsOpinion(options: OpinionOptions): boolean {
  const { ask, again, judge, openaiUrl, questions, answers } = options;
  if (openaiUrl !== undefined && !ask) throw new InputError('--openai-url needs --ask');
  if (judge !== undefined && !ask) throw new InputError('--judge needs --ask');
  const asks = ask === true || questions !== undefined || options.with !== undefined;
  if (again && !asks) throw new InputError('--again needs --ask, --with or --questions');
  return asks || answers !== undefined;
}
