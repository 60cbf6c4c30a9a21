import type { Analysis } from '../../../analysis/analysis';
import { mapConcurrently, sum, uniqueBy } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { memoByObject } from '../../../base/memo';
import { asStringMap, valueAt } from '../../../base/values';
import { rentOf } from '../../../report/totals';
import type { SentTool } from '../../../tokens/counter';
import { AnswerCache } from './answerCache';
import { isLocal, type Endpoint, type Prompt } from '../../models/endpoint';
import type { Completion } from '../../models/reading';
import { send } from '../../models/send';
import { score, type Answer, type Picked, type Question } from './questions';
import type { CaseResult } from './runs';

const DEFAULT_CONCURRENCY = 4;
/** After this many requests in a row have used up their retries, the API is taken to be down. */
const OUTAGE = 8;
/** Requests in flight are paid for, so a cancelled run waits this long to keep their answers. */
const GRACE_MS = 5_000;

/** Of the input alone, before the provider's prompt cache. Answers at hand are left out. */
export interface Cost {
  readonly requests: number;
  readonly tokens: number;
  readonly dollars?: number;
}

export interface ExamOptions {
  readonly endpoint: Endpoint;
  /** Ignores the answers of earlier runs. */
  readonly fresh?: boolean;
  readonly concurrency?: number;
}

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onCase?: (index: number, result: CaseResult) => void;
}

/** Puts questions to one endpoint, and never the same one twice. */
export class Examiner {
  private readonly cache: AnswerCache;
  private failuresInARow = 0;

  constructor(
    cacheFolder: string,
    private readonly options: ExamOptions,
  ) {
    this.cache = new AnswerCache(cacheFolder, options.endpoint, options.fresh);
  }

  costOf({ setup }: Analysis, questions: readonly Question[]): Cost {
    const { model } = setup.context;
    const counter = setup.context.counter.offline;
    const toolTokens = memoByObject((tool: SentTool) => counter.tool(tool));
    const unpaid = uniqueBy(questions, ({ key }) => key).filter(({ key }) => this.cache.get(key) === undefined);
    const sizes = unpaid.map(
      ({ prompt: { system, query, tools } }) =>
        model.frame +
        counter.text(system) +
        counter.text(query) +
        (tools.length > 0 ? counter.preamble() + sum(tools.map(toolTokens)) : 0),
    );
    const isPriced = model.price !== undefined && !isLocal(this.options.endpoint);
    const dollars = isPriced ? sum(sizes.map((size) => rentOf(size, model, '')?.perTurn.uncached ?? 0)) : undefined;
    return { requests: unpaid.length, tokens: sum(sizes), dollars };
  }

  /** Rejects when cancelled or refused, once the requests in flight have settled. */
  async examine(questions: readonly Question[], { signal, onCase }: Watch): Promise<CaseResult[]> {
    const [refusal, inFlight] = [new AbortController(), new AbortController()];
    const stop = AbortSignal.any([refusal.signal, ...(signal ? [signal] : [])]);
    stop.addEventListener('abort', () => setTimeout(() => inFlight.abort(), GRACE_MS).unref());
    const asked = new Map<string, Promise<Answer>>();
    const { concurrency = DEFAULT_CONCURRENCY } = this.options;
    const results = await mapConcurrently([...questions.entries()], concurrency, async ([index, question]) => {
      try {
        // A signal of its own keeps the listeners of many requests apart.
        const own = { stop: AbortSignal.any([stop]), inFlight: AbortSignal.any([inFlight.signal]) };
        const answer = asked.get(question.key) ?? this.answer(question, own.stop, own.inFlight);
        asked.set(question.key, answer);
        const result = score(question, await answer);
        onCase?.(index, result);
        return [result];
      } catch (error) {
        refusal.abort(error);
        return [];
      }
    });
    stop.throwIfAborted();
    return results.flat();
  }

  private async answer({ key, prompt }: Question, stop: AbortSignal, inFlight: AbortSignal): Promise<Answer> {
    const known = this.cache.get(key);
    if (known !== undefined) return known;
    const mayRetry = (): boolean => this.failuresInARow < OUTAGE;
    const outcome = await send(this.options.endpoint, prompt, { stop, inFlight, mayRetry });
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
