import type { Analysis } from '../../../analysis/analysis';
import { fingerprint } from '../../../base/hash';
import type { EvalCase } from './cases';
import { catalogOf, systemPrompt, type Candidate } from './catalog';
import type { ApiFailure } from '../../../tokens/anthropic';
import type { Prompt } from '../../models/endpoint';
import { expectationOf, type Expectation } from './expectation';
import type { CaseResult } from './runs';

/** One case, as it is put to a model. */
/** The first tool that the model called, if any. */
export type Answer = { readonly tool: string | null } | { readonly failure: ApiFailure };

export interface Question {
  /** Names the request, model included. */
  readonly key: string;
  readonly prompt: Prompt;
  readonly offered: readonly Candidate[];
  readonly expectation: Expectation;
}

export function questionsOf(analysis: Analysis, cases: readonly EvalCase[], model: string): Question[] {
  return cases.map((one) => {
    const offered = catalogOf(analysis, one);
    return questionOf(analysis, { model, query: one.query }, offered, expectationOf(one, offered));
  });
}

export function questionOf(
  analysis: Analysis,
  { model, query }: Pick<Prompt, 'model' | 'query'>,
  offered: readonly Candidate[],
  expectation: Expectation,
): Question {
  const prompt = { model, system: systemPrompt(analysis, offered), tools: offered.map(({ tool }) => tool), query };
  return { key: fingerprint(prompt), prompt, offered, expectation };
}

export function score({ prompt, offered, expectation }: Question, answer: Answer): CaseResult {
  const { names, right, allowsNoTool, lost } = expectation;
  const common = { query: prompt.query, expected: [...names], ...(lost && { lost }) };
  if ('failure' in answer) return { ...common, chosen: null, correct: null, error: answer.failure.message };
  if (answer.tool === null) return { ...common, chosen: null, correct: allowsNoTool };
  const picked = offered.find(({ tool }) => tool.name === answer.tool);
  const spelling = picked && right.get(picked);
  if (spelling !== undefined) return { ...common, chosen: spelling, correct: true };
  const [wanted] = right.keys();
  const wrong = { ...common, chosen: picked?.label ?? answer.tool, correct: false };
  return wanted && picked?.item ? { ...wrong, confusion: [wanted.subject, picked.subject] } : wrong;
}
