import { InputError } from '../base/errors';
import type { CommonOptions } from './workspace';

export interface OpinionOptions extends CommonOptions {
  readonly ask?: boolean;
  readonly openaiUrl?: string;
  readonly questions?: string;
  readonly answers?: string;
}

export function wantsOpinion({ ask, openaiUrl, questions, answers }: OpinionOptions): boolean {
  if (openaiUrl !== undefined && !ask) throw new InputError('--openai-url needs --ask');
  return ask === true || questions !== undefined || answers !== undefined;
}
