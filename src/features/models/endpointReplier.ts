import { setTimeout as sleep } from 'node:timers/promises';
import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { TIMED_OUT, waitBeforeRetry } from '../../tokens/anthropic';
import { addressOf, modelIdOf, send, type Endpoint } from './endpoint';
import type { Replier } from './replier';

/** Slow models take minutes over a long list. Node's `fetch` waits no longer than this for a response. */
const LONGEST_WAIT_MS = 300_000;
const MOST_REPLY_TOKENS = 16_000;

export function endpointReplier(analysis: Analysis, endpoint: Endpoint): Replier {
  const model = modelIdOf(analysis, endpoint);
  const destination = `${model} at ${addressOf(endpoint).origin}`;
  const patient = { ...endpoint, timeoutMs: Math.ceil(Math.min(endpoint.timeoutMs ?? Infinity, LONGEST_WAIT_MS)) };
  return {
    model,
    destination,
    async reply(query, signal): Promise<string> {
      for (let attempt = 1; ; attempt++) {
        const response = await send(patient, { model, system: '', tools: [], query }, signal, MOST_REPLY_TOKENS);
        signal.throwIfAborted();
        if (!('failure' in response)) {
          if (response.isCutShort) throw new InputError(`${destination}: the reply was cut short`);
          return response.text;
        }
        const { failure } = response;
        // A request that timed out may have been paid for, and would take as long again.
        const wait = failure.message === TIMED_OUT ? undefined : waitBeforeRetry(failure, attempt);
        if (wait === undefined) throw new InputError(`${destination}: ${failure.message}`);
        await sleep(wait, undefined, { signal });
      }
    },
  };
}
