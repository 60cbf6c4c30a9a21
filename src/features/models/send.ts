import { setTimeout as sleep } from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import { InputError } from '../../base/errors';
import { asArray, asObject, asString } from '../../base/values';
import { modelRequest } from '../../network/request';
import {
  anthropicClient,
  apiTool,
  failureOf,
  failureOfStatus,
  TIMED_OUT,
  unreachable,
  waitBeforeRetry,
  type ApiFailure,
} from '../../tokens/anthropic';
import { addressOf, type Endpoint, type Prompt } from './endpoint';
import { fixedBody, protocolOf, type Protocol } from './protocol';
import { outcomeOf, type Outcome } from './reading';
import type { Signals } from './replier';
import { plainLine } from './replyText';

const LISTING_MS = 10_000;
/** A choice leaves room for a model that thinks first. Node's `fetch` bears no longer silence than a long reply's. */
const SIZES = {
  choice: { tokens: 4096, silenceMs: 180_000 },
  long: { tokens: 32_000, silenceMs: 300_000 },
} as const;

interface Sending extends Signals {
  /** The reply is a long text, so it is streamed. */
  readonly isLong?: boolean;
  readonly mayRetry: (failure: ApiFailure) => boolean;
}

/** Every prompt goes to a model's API through here. Passing failures are retried. */
export async function send(endpoint: Endpoint, prompt: Prompt, sending: Sending): Promise<Outcome> {
  const { stop, inFlight = stop, isLong = false, mayRetry } = sending;
  for (let attempt = 1; ; attempt++) {
    stop.throwIfAborted();
    const outcome = await sendOnce(endpoint, prompt, inFlight, isLong);
    if (!('failure' in outcome)) return outcome;
    stop.throwIfAborted();
    const wait = mayRetry(outcome.failure) ? waitBeforeRetry(outcome.failure, attempt) : undefined;
    if (wait === undefined) return outcome;
    await sleep(wait, undefined, { signal: stop });
  }
}

async function sendOnce(endpoint: Endpoint, prompt: Prompt, cancel: AbortSignal, isLong: boolean): Promise<Outcome> {
  const { key, timeoutMs } = endpoint;
  const size = SIZES[isLong ? 'long' : 'choice'];
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), Math.min(timeoutMs ?? size.silenceMs, SIZES.long.silenceMs));
  const signal = AbortSignal.any([cancel, silence.signal]);
  try {
    const [protocol, response] =
      endpoint.kind === 'anthropic'
        ? (['messages', await postAnthropic(endpoint, prompt, signal, size.tokens, isLong)] as const)
        : await postOpenAi(endpoint, prompt, signal, isLong);
    if (response.ok) return await outcomeOf(protocol, prompt, response, key, () => void timer.refresh());
    const text = await response.text();
    const detail = key ? text.replaceAll(key, '…') : text;
    return { failure: failureOfStatus(response.status, detail, response.headers.get('retry-after')) };
  } catch (error) {
    if (silence.signal.aborted) return { failure: { kind: 'passing', message: TIMED_OUT } };
    const isExplained = error instanceof InputError || error instanceof Anthropic.APIError;
    return { failure: isExplained ? failureOf(error, key) : unreachable(error, key) };
  } finally {
    clearTimeout(timer);
  }
}

function postAnthropic(
  { key, baseUrl }: Endpoint,
  { model, system, tools, query }: Prompt,
  signal: AbortSignal,
  mostTokens: number,
  isLong: boolean,
): Promise<Response> {
  const cached = { cache_control: { type: 'ephemeral' } } as const;
  const body: Anthropic.MessageCreateParams = {
    model,
    max_tokens: mostTokens,
    ...(isLong && { stream: true }),
    ...(system && { system: [{ type: 'text', text: system, ...cached }] }),
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({ ...apiTool(tool), ...(!system && tool === tools.at(-1) && cached) })),
    }),
    messages: [{ role: 'user', content: query }],
  };
  return anthropicClient({ key, baseUrl }, SIZES.long.silenceMs).messages.create(body, { signal }).asResponse();
}

/** Compatible servers differ, so a refusal that shows another way is followed once. */
async function postOpenAi(
  endpoint: Endpoint,
  prompt: Prompt,
  signal: AbortSignal,
  isLong: boolean,
): Promise<[Protocol, Response]> {
  const post = async (protocol: Protocol, stream: boolean, extra?: object): Promise<[Protocol, Response]> => {
    const body = {
      model: prompt.model,
      ...fixedBody(protocol, prompt, [{ role: 'user', content: prompt.query }]),
      ...(stream && { stream, ...(protocol === 'chat' && { stream_options: { include_usage: true } }) }),
      ...extra,
    };
    const path = protocol === 'chat' ? 'chat/completions' : 'responses';
    return [protocol, await openAiRequest(endpoint, path, signal, body)];
  };
  const [protocol, response] = await post(protocolOf(endpoint, prompt), isLong);
  if (![400, 404, 405, 422].includes(response.status)) return [protocol, response];
  const text = await response.text();
  if (protocol === 'chat' && text.includes('v1/responses')) return post('responses', isLong);
  // A gateway may have chat completions alone.
  if (protocol === 'responses' && [404, 405].includes(response.status))
    return post('chat', isLong, { reasoning_effort: 'none' });
  if (isLong && /\bstream/.test(text)) return post(protocol, false);
  return [protocol, new Response(text, response)];
}

function openAiRequest(endpoint: Endpoint, path: string, signal: AbortSignal, body?: object): Promise<Response> {
  const url = addressOf(endpoint);
  url.pathname = `${url.pathname.replace(/(\/chat\/completions|\/responses)?\/?$/, '') || '/v1'}/${path}`;
  return modelRequest(url, {
    method: body ? 'POST' : 'GET',
    // The prompt goes to the address that the user gave, and to no other.
    redirect: 'manual',
    headers: { 'content-type': 'application/json', ...(endpoint.key && { authorization: `Bearer ${endpoint.key}` }) },
    body: body && JSON.stringify(body),
    signal,
  });
}

/** The models that an endpoint offers. Not every gateway has a list, and then there are none. */
export async function listModels(endpoint: Endpoint): Promise<string[]> {
  addressOf(endpoint);
  const signal = AbortSignal.timeout(LISTING_MS);
  try {
    const response = await (endpoint.kind === 'anthropic'
      ? anthropicClient(endpoint, LISTING_MS).models.list({ limit: 1000 }, { signal }).asResponse()
      : openAiRequest(endpoint, 'models', signal));
    const { data } = asObject(await response.json());
    return asArray(data).flatMap((model) => plainLine(asString(asObject(model).id) ?? '') || []);
  } catch {
    return [];
  }
}
