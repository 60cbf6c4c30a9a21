import type { Analysis } from '../../../analysis/analysis';
import { fingerprint } from '../../../base/hash';
import type { EvalCase } from './cases';
import { catalogOf, systemPrompt, type Candidate } from './catalog';
import type { ApiFailure } from '../../../tokens/anthropic';
import { mostToolsOf, type Endpoint, type Prompt } from '../../models/endpoint';
import { expectationOf, type Expectation } from './expectation';
import type { CaseResult } from './runs';

/** The first tool that the model called, if any. */
export type Answer = { readonly tool: string | null } | { readonly failure: ApiFailure };

/** One case, as it is put to a model. */
export interface Question {
  /** Names the request, model included. */
  readonly key: string;
  readonly prompt: Prompt;
  readonly offered: readonly Candidate[];
  readonly expectation: Expectation;
}

export function questionsOf(
  analysis: Analysis,
  cases: readonly EvalCase[],
  model: string,
  endpoint: Endpoint,
): Question[] {
  return cases.map((one) => {
    const catalog = catalogOf(analysis, one);
    const expectation = expectationOf(one, catalog);
    const offered = atMost(mostToolsOf(endpoint, model), catalog, expectation);
    return questionOf(analysis, { model, query: one.query }, offered, expectation);
  });
}

/** The right tools, then their servers' others, then the rest. A hash breaks ties, so that two states offer much the same. */
function atMost(most: number, catalog: readonly Candidate[], { right }: Expectation): readonly Candidate[] {
  if (catalog.length <= most) return catalog;
  const servers = new Set([...right.keys()].map(({ item }) => item?.server));
  const ranked = catalog
    .map((candidate) => {
      const distance = right.has(candidate) ? 0 : servers.has(candidate.item?.server) ? 1 : 2;
      return { candidate, rank: `${distance}${fingerprint(candidate.subject)}` };
    })
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const kept = new Set(ranked.slice(0, most).map(({ candidate }) => candidate));
  return catalog.filter((candidate) => kept.has(candidate));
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
