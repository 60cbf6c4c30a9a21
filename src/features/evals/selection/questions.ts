import type { Analysis } from '../../../analysis/analysis';
import { fingerprint } from '../../../base/hash';
import { asString, valueAt } from '../../../base/values';
import type { EvalCase } from './cases';
import type { Merge } from '../../merges';
import { withNewCalls, type Call } from '../../merges/calls';
import { catalogOf, mergedCatalog, systemPrompt, type Candidate } from './catalog';
import type { ApiFailure } from '../../../tokens/anthropic';
import type { Prompt } from '../../models/endpoint';
import { expectationOf, type Expectation } from './expectation';
import type { CaseResult } from '../storedRuns';

export interface Picked {
  /** The first tool that the model called, if any. */
  readonly tool: string | null;
  /** Its arguments that are values of an enum. Absent if the reply gave no arguments at all. */
  readonly values?: Readonly<Record<string, string>>;
}

export type Answer = Picked | { readonly failure: ApiFailure };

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
  mostTools: number,
  merges: readonly Merge[] = [],
): Question[] {
  const merged = merges.length > 0 ? mergedCatalog(analysis, merges) : undefined;
  const calls = merges.flatMap((merge) => merge.calls);
  return cases.map((one) => {
    const catalog = merged && !one.tools ? merged : catalogOf(analysis, one);
    const expectation = expectationOf(one, catalog);
    const offered = atMost(mostTools, catalog, expectation);
    return questionOf(analysis, { model, query: one.query }, offered, expectation, one.tools ? [] : calls);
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
  calls: readonly Call[] = [],
): Question {
  const system = systemPrompt(analysis, offered);
  const tools = offered.map(({ tool }) => tool);
  const prompt = { model, system: calls.length > 0 ? withNewCalls(system, calls) : system, tools, query };
  return { key: fingerprint(prompt), prompt, offered, expectation };
}

export function score({ prompt, offered, expectation }: Question, answer: Answer): CaseResult {
  const { names, right, matches, allowsNoTool, lost } = expectation;
  const common = { query: prompt.query, expected: [...names], ...(lost && { lost }) };
  if ('failure' in answer) return { ...common, chosen: null, correct: null, error: answer.failure.message };
  if (answer.tool === null) return { ...common, chosen: null, correct: allowsNoTool };
  const picked = offered.find(({ tool }) => tool.name === answer.tool);
  const given = (selector: string): string | undefined =>
    answer.values &&
    (answer.values[selector] ?? asString(valueAt(picked?.tool.inputSchema, ['properties', selector, 'default'])));
  const onTool = matches.filter(({ candidate }) => candidate === picked);
  const match = onTool.findLast(({ selection: it }) => !it || (given(it.selector) ?? it.value) === it.value);
  if (match) return { ...common, chosen: match.name, correct: true };
  const selector = onTool[0]?.selection?.selector;
  if (picked && selector !== undefined)
    return { ...common, chosen: `${picked.label}(${selector}=${given(selector) ?? ''})`, correct: false };
  const [wanted] = right.keys();
  const wrong = { ...common, chosen: picked?.label ?? answer.tool, correct: false };
  return wanted && picked?.item ? { ...wrong, confusion: [wanted.subject, picked.subject] } : wrong;
}
