import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { asArray, asObject, asString, isObject, valueAt } from '../../base/values';
import { tryParseJson } from '../../formats/json';
import { isLoopback } from '../../network/proxyVariables';
import { modelRequest } from '../../network/request';
import {
  anthropicClient,
  apiTool,
  failureOf,
  failureOfStatus,
  TIMED_OUT,
  unreachable,
  type ApiAccess,
  type ApiFailure,
} from '../../tokens/anthropic';
import type { SentTool } from '../../tokens/counter';
import { normaliseModelId } from '../../tokens/models';

const TIMEOUT_MS = 180_000;
/** Leaves room for a model that thinks before it picks. */
const MOST_OUTPUT_TOKENS = 4096;
const MOST_OPENAI_TOOLS = 128;

export type Endpoint = { readonly kind: 'anthropic' | 'openai' } & ApiAccess;

export interface Prompt {
  readonly model: string;
  readonly system: string;
  readonly tools: readonly SentTool[];
  readonly query: string;
}

export interface Response {
  readonly text: string;
  /** The first tool that the model called. */
  readonly tool?: string;
  /** The arguments of that call. */
  readonly input?: unknown;
  readonly isCutShort: boolean;
}

type Outcome = Response | { readonly failure: ApiFailure };

const MALFORMED: Outcome = { failure: { kind: 'request', message: 'the answer is not in the format of the API' } };

export function addressOf({ kind, baseUrl }: Endpoint): URL {
  const written = baseUrl || (kind === 'anthropic' ? 'https://api.anthropic.com' : '');
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InputError("the model's address must start with http:// or https://, and hold no user name or password");
  return url;
}

export function isLocal(endpoint: Endpoint): boolean {
  return isLoopback(addressOf(endpoint));
}

/** As the user or the client's configuration spells it, less what only a client understands. */
export function modelIdOf({ request, client, place, summary }: Analysis, { kind, baseUrl }: Endpoint): string {
  const spellings = [request.model, request.preferred?.model, client.model(place, summary.clientVersion).value];
  const written = spellings.find((id) => id && normaliseModelId(id) === summary.model) ?? summary.model;
  if (kind === 'openai') return written;
  const id = written.replace(/\[1m\]$/i, '');
  const isAlias = /^[a-z]+$/i.test(id);
  return isAlias ? summary.model : baseUrl ? id : id.replace(/^anthropic\//, '');
}

/** OpenAI refuses a request with more tools. A server on this machine has no such limit, unless it relays to OpenAI. */
export function mostToolsOf(endpoint: Endpoint, model: string): number {
  const isLimited = !isLocal(endpoint) || /^(gpt-\d|o\d|codex)/.test(normaliseModelId(model));
  return endpoint.kind === 'openai' && isLimited ? MOST_OPENAI_TOOLS : Infinity;
}

/** On chat completions, these models take tools only with their reasoning turned off. */
export function needsReasoningOff({ kind }: Endpoint, model: string): boolean {
  return kind === 'openai' && normaliseModelId(model).startsWith('gpt-5.6');
}

/** Every request to a model's API goes through here. */
export function send(
  endpoint: Endpoint,
  prompt: Prompt,
  signal: AbortSignal,
  mostTokens = MOST_OUTPUT_TOKENS,
): Promise<Outcome> {
  return endpoint.kind === 'anthropic'
    ? askAnthropic(endpoint, prompt, signal, mostTokens)
    : askOpenAi(endpoint, prompt, signal, prompt.tools.length > 0 && needsReasoningOff(endpoint, prompt.model));
}

async function askAnthropic(
  access: ApiAccess,
  prompt: Prompt,
  signal: AbortSignal,
  mostTokens: number,
): Promise<Outcome> {
  const { model, system, tools, query } = prompt;
  const cached = { cache_control: { type: 'ephemeral' } } as const;
  try {
    const message: unknown = await anthropicClient(access, TIMEOUT_MS).messages.create(
      {
        model,
        max_tokens: mostTokens,
        ...(system && { system: [{ type: 'text', text: system, ...cached }] }),
        ...(tools.length > 0 && {
          tools: tools.map((tool) => ({ ...apiTool(tool), ...(!system && tool === tools.at(-1) && cached) })),
        }),
        messages: [{ role: 'user', content: query }],
      },
      { signal },
    );
    const { content, stop_reason: reason } = asObject(message);
    if (!Array.isArray(content)) return MALFORMED;
    const call = asArray(content).find((block) => asObject(block).type === 'tool_use');
    const text = asArray(content).map((block) => asString(asObject(block).text) ?? '');
    const { name, input } = asObject(call);
    return { text: text.join(''), tool: asString(name), input, isCutShort: reason === 'max_tokens' };
  } catch (error) {
    return { failure: failureOf(error, access.key) };
  }
}

async function askOpenAi(
  endpoint: Endpoint,
  prompt: Prompt,
  signal: AbortSignal,
  isReasoningOff: boolean,
): Promise<Outcome> {
  const { key, timeoutMs = TIMEOUT_MS } = endpoint;
  const url = addressOf(endpoint);
  url.pathname = `${url.pathname.replace(/(\/chat\/completions)?\/?$/, '') || '/v1'}/chat/completions`;
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await modelRequest(url, {
      method: 'POST',
      // The prompt goes to the address that the user gave, and to no other.
      redirect: 'manual',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ ...chatRequest(prompt), ...(isReasoningOff && { reasoning_effort: 'none' }) }, withItems),
      signal: AbortSignal.any([signal, timeout]),
    });
    const text = await response.text();
    // A newer model, or one under a gateway's name, tells of the same rule in its refusal.
    if (response.status === 400 && !isReasoningOff && text.includes('reasoning_effort'))
      return await askOpenAi(endpoint, prompt, signal, true);
    if (!response.ok) {
      const detail = key ? text.replaceAll(key, '…') : text;
      return { failure: failureOfStatus(response.status, detail, response.headers.get('retry-after')) };
    }
    const { message, finish_reason: reason } = asObject(valueAt(tryParseJson(text), ['choices', 0]));
    if (!isObject(message)) return MALFORMED;
    const call = asObject(valueAt(message, ['tool_calls', 0, 'function']));
    const input = tryParseJson(asString(call.arguments) ?? '');
    return { text: asString(message.content) ?? '', tool: asString(call.name), input, isCutShort: reason === 'length' };
  } catch (error) {
    if (error instanceof InputError) return { failure: { kind: 'request', message: error.message } };
    return { failure: timeout.aborted ? { kind: 'passing', message: TIMED_OUT } : unreachable(error, key) };
  }
}

function chatRequest({ model, system, tools, query }: Prompt): object {
  const functions = tools.map(apiTool).map(({ name, description, input_schema: parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  return {
    model,
    messages: [...(system ? [{ role: 'system', content: system }] : []), { role: 'user', content: query }],
    ...(functions.length > 0 && { tools: functions }),
  };
}

/** OpenAI refuses an array's schema that has no `items`. */
function withItems(_key: string, value: unknown): unknown {
  return isObject(value) && value.type === 'array' ? { items: {}, ...value } : value;
}
