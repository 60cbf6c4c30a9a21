import { InputError } from '../../base/errors';
import { TIMED_OUT } from '../../tokens/anthropic';
import { addressOf, apiSpelling, type Endpoint } from './endpoint';
import type { Replier, Reply } from './replier';
import { listModels, send } from './send';

const MOST_NAMED = 20;

export function endpointReplier(endpoint: Endpoint, judge: string): Replier {
  const model = apiSpelling(judge, endpoint);
  const destination = `${model} at ${addressOf(endpoint).origin}`;
  return {
    model,
    destination,
    async reply(query, stop): Promise<Reply> {
      const outcome = await send(
        endpoint,
        { model, system: '', tools: [], query },
        // A request that timed out may have been paid for, and would take as long again.
        { stop, isLong: true, mayRetry: ({ message }) => message !== TIMED_OUT },
      );
      if (!('failure' in outcome)) return { text: outcome.text, model: outcome.model ?? model };
      const { message } = outcome.failure;
      const offer = message.startsWith('the API answered 404') ? offerOf(await listModels(endpoint)) : '';
      throw new InputError(`${destination}: ${message}${offer}`);
    },
  };
}

/** The end of a message that names an endpoint's models, if it lists any. */
export function offerOf(models: readonly string[]): string {
  const rest = models.length > MOST_NAMED ? ` and ${models.length - MOST_NAMED} more` : '';
  return models.length > 0 ? `; the endpoint has ${models.slice(0, MOST_NAMED).join(', ')}${rest}` : '';
}
