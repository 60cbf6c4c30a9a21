import { mapConcurrently } from '../../base/collections';

/** Requests in flight are paid for, so their answers are worth waiting this long for. */
const GRACE_MS = 5_000;

export interface Reply {
  readonly text: string;
  /** Who answered, as the endpoint or the editor reports it. */
  readonly model?: string;
}

/** Gets the user's own model's reply to a text, whatever the text is about. */
export interface Replier {
  /** The model's name, where it is known before it replies. */
  readonly model?: string;
  /** Where the text goes, for the user to see first. */
  readonly destination: string;
  /** Rejects with an `InputError` that names the cause, or with the signal's reason. */
  reply(text: string, signal: AbortSignal): Promise<Reply>;
}

export interface Signals {
  /** Ends the retries, and the request too unless `inFlight` is given. */
  readonly stop: AbortSignal;
  readonly inFlight?: AbortSignal;
}

/** Asks in order, some at a time. A cancellation or the first error rejects, once the requests in flight have settled. */
export async function askInTurn<Question, Answer>(
  questions: readonly Question[],
  { signal, concurrency = 1 }: { readonly signal: AbortSignal; readonly concurrency?: number },
  ask: (question: Question, signals: Signals) => Promise<Answer>,
): Promise<Answer[]> {
  const [failure, inFlight] = [new AbortController(), new AbortController()];
  const stop = AbortSignal.any([failure.signal, signal]);
  stop.addEventListener('abort', () => setTimeout(() => inFlight.abort(), GRACE_MS).unref());
  const answers = await mapConcurrently(questions, concurrency, async (question) => {
    // Signals of its own keep the listeners of many requests apart.
    const signals = { stop: AbortSignal.any([stop]), inFlight: AbortSignal.any([inFlight.signal]) };
    if (!stop.aborted) return ask(question, signals).catch((error: unknown) => failure.abort(error));
  });
  stop.throwIfAborted();
  return answers as Answer[];
}
