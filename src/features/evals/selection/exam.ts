import type { Analysis } from '../../../analysis/analysis';
import { sum, uniqueBy } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { memoByObject } from '../../../base/memo';
import { asStringMap, valueAt } from '../../../base/values';
import { today } from '../../../base/wording';
import { cacheFolder } from '../../../files/host';
import type { SentTool } from '../../../tokens/counter';
import { stateKeyOf } from '../../changes/stateKey';
import type { Merge } from '../../merges';
import { costOf, type Cost } from '../../models/cost';
import { isLocal, modelIdOf, mostToolsOf, type Endpoint, type Prompt } from '../../models/endpoint';
import type { Completion } from '../../models/reading';
import { askInTurn, type Signals } from '../../models/replier';
import { send } from '../../models/send';
import type { CaseResult, EvalRun } from '../storedRuns';
import { AnswerCache } from './answerCache';
import type { EvalCase } from './cases';
import { caveatsOf } from './catalog';
import { questionsOf, score, type Answer, type Picked, type Question } from './questions';
import { storeRun } from './runs';

/** After this many requests in a row have used up their retries, the API is taken to be down. */
const OUTAGE = 8;
const USUAL_CONCURRENCY = 4;

/** Puts cases to one model at one endpoint, and never the same question twice. */
export class Exam {
  readonly model: string;
  readonly local: boolean;
  private readonly cache: AnswerCache;
  private failuresInARow = 0;

  /** `fresh` ignores the answers of earlier runs. */
  constructor(
    readonly analysis: Analysis,
    readonly cases: readonly EvalCase[],
    private readonly endpoint: Endpoint,
    private readonly options: { readonly fresh?: boolean; readonly concurrency?: number } = {},
  ) {
    this.model = modelIdOf(analysis, endpoint);
    this.local = isLocal(endpoint);
    this.cache = new AnswerCache(cacheFolder(analysis.place.host), endpoint, options.fresh);
  }

  questions(state = this.analysis, merges?: readonly Merge[]): Question[] {
    return questionsOf(state, this.cases, this.model, mostToolsOf(this.endpoint, this.model), merges);
  }

  /** Answers at hand are left out. */
  cost(questions = this.questions()): Cost {
    const {
      model,
      counter: { offline },
    } = this.analysis.setup.context;
    const toolTokens = memoByObject((tool: SentTool) => offline.tool(tool));
    const sizeOf = ({ prompt: { system, query, tools } }: Question): number =>
      model.frame +
      offline.text(system) +
      offline.text(query) +
      (tools.length && offline.preamble()) +
      sum(tools.map(toolTokens));
    const unpaid = uniqueBy(questions, ({ key }) => key).filter(({ key }) => !this.cache.answers.has(key));
    return costOf(unpaid.map(sizeOf), this.local ? undefined : model);
  }

  results(
    questions: readonly Question[],
    signal: AbortSignal,
    onCase: (result: CaseResult) => void,
  ): Promise<CaseResult[]> {
    const asked = new Map<string, Promise<Answer>>();
    return askInTurn(
      questions,
      { signal, concurrency: this.options.concurrency ?? USUAL_CONCURRENCY },
      async (question, signals) => {
        const answer = asked.get(question.key) ?? this.answer(question, signals);
        asked.set(question.key, answer);
        const result = score(question, await answer);
        onCase(result);
        return result;
      },
    );
  }

  runOf(cases: CaseResult[], state = this.analysis): EvalRun {
    const { model, local } = this;
    const caveats = caveatsOf(state, this.cases, mostToolsOf(this.endpoint, model));
    return {
      version: 1,
      date: today(),
      state: stateKeyOf(state),
      client: state.client.id,
      model,
      local,
      caveats,
      cases,
    };
  }

  record(results: CaseResult[], state = this.analysis): EvalRun {
    const run = this.runOf(results, state);
    storeRun(state, run, this.cases);
    return run;
  }

  private async answer({ key, prompt }: Question, signals: Signals): Promise<Answer> {
    const known = this.cache.answers.get(key);
    if (known) return known;
    const outcome = await send(this.endpoint, prompt, { ...signals, mayRetry: () => this.failuresInARow < OUTAGE });
    if ('failure' in outcome) {
      if (outcome.failure.kind === 'access') throw new InputError(outcome.failure.message);
      if (outcome.failure.kind === 'passing') this.failuresInARow++;
      return outcome;
    }
    this.failuresInARow = 0;
    const picked = pickedIn(outcome, prompt);
    this.cache.add(key, picked);
    return picked;
  }
}

function pickedIn(completion: Completion, prompt: Prompt): Picked {
  const { tool = null } = completion;
  const given = Object.entries(asStringMap(completion.input));
  const schema = prompt.tools.find(({ name }) => name === tool)?.inputSchema;
  // Free text may quote anything, so it stays out of the cache.
  const values = given.filter(([name]) => valueAt(schema, ['properties', name, 'enum']) !== undefined);
  return given.length > 0 ? { tool, values: Object.fromEntries(values) } : { tool };
}
