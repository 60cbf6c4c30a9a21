import { Stream } from '@anthropic-ai/sdk/core/streaming';
import { asArray, asNumber, asObject, asString, isObject, valueAt } from '../../base/values';
import { formatCount, shortened } from '../../base/wording';
import { tryParseJson } from '../../formats/json';
import type { ApiFailure } from '../../tokens/anthropic';
import type { Prompt } from './endpoint';
import type { Protocol } from './protocol';
import type { Reply } from './replier';
import { plainLine } from './replyText';

export interface Completion extends Reply {
  /** The first tool that the model called. */
  readonly tool?: string;
  /** The arguments of that call. */
  readonly input?: unknown;
}

export type Outcome = Completion | { readonly failure: ApiFailure };

/** What one body, or one event of a stream, tells. */
interface Piece extends Partial<Completion> {
  readonly stop?: string;
  readonly refusal?: string;
  readonly promptTokens?: number;
}

const CUT_SHORT = 'the reply was cut short';
const REFUSED = 'the model refused to answer';
const BAD_STOPS = new Map([
  ['refusal', REFUSED],
  ['content_filter', "the endpoint's content filter stopped the reply"],
  ['model_context_window_exceeded', "the model's context window was exceeded"],
  ...['max_tokens', 'length', 'max_output_tokens'].map((stop) => [stop, CUT_SHORT] as const),
]);
/** No window is smaller. Below this, a server has counted only what its cache lacked, or nothing. */
const SMALLEST_WINDOW = 256;
/** Tokenizers split text into these before they look anything up, so a text has at least about as many tokens. */
const PRE_TOKEN = /[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{N}]+/gu;
const MARGIN = 0.85;

const READERS: Readonly<Record<Protocol, (body: unknown) => Piece>> = {
  messages(body) {
    const { message, content, delta, stop_reason: stop } = asObject(body);
    const blocks = asArray(content).map(asObject);
    const call = blocks.find(({ type }) => type === 'tool_use');
    return {
      text: Array.isArray(content) ? textIn(blocks, 'text') : asString(asObject(delta).text),
      tool: asString(call?.name),
      input: call?.input,
      stop: asString(stop ?? asObject(delta).stop_reason),
      model: asString(asObject(message ?? body).model),
    };
  },
  chat(body) {
    const { message, delta, finish_reason: stop } = asObject(valueAt(body, ['choices', 0]));
    const { content, refusal } = asObject(message ?? delta);
    return {
      text: isObject(message ?? delta) ? (asString(content) ?? '') : undefined,
      ...callOf(valueAt(message, ['tool_calls', 0, 'function'])),
      stop: asString(stop),
      refusal: asString(refusal),
      model: asString(asObject(body).model),
      promptTokens: asNumber(valueAt(body, ['usage', 'prompt_tokens'])),
    };
  },
  // The last event of a stream holds the whole response.
  responses(body) {
    const { output, status, model, incomplete_details: details, usage } = asObject(asObject(body).response ?? body);
    if (!Array.isArray(output) || status === 'in_progress' || status === 'queued') return {};
    const items = asArray(output).map(asObject);
    const content = items.flatMap((item) => (item.type === 'message' ? asArray(item.content) : []));
    return {
      text: textIn(content, 'text'),
      ...callOf(items.find(({ type }) => type === 'function_call')),
      stop: status === 'incomplete' ? (asString(asObject(details).reason) ?? 'length') : asString(status),
      refusal: textIn(content, 'refusal'),
      model: asString(model),
      promptTokens: asNumber(asObject(usage).input_tokens),
    };
  },
};

function textIn(blocks: readonly unknown[], field: string): string {
  return blocks.map((block) => asString(asObject(block)[field]) ?? '').join('');
}

function callOf(call: unknown): Piece {
  const { name, arguments: written } = asObject(call);
  return { tool: asString(name), input: tryParseJson(asString(written) ?? '') };
}

/** Reads a reply, streamed or not. Whatever is not the model's answer to the whole prompt is a failure. */
export async function outcomeOf(
  protocol: Protocol,
  prompt: Prompt,
  response: Response,
  key: string,
  onEvent: () => void,
): Promise<Outcome> {
  const isStream = response.headers.get('content-type')?.includes('text/event-stream');
  const pieces: Piece[] = [];
  for await (const { data } of isStream ? Stream.rawEvents(response) : [{ data: await response.text() }]) {
    onEvent();
    const body = tryParseJson(data);
    const { error, response: whole, type } = asObject(body);
    const fault = error ?? asObject(whole).error ?? (type === 'error' ? body : undefined);
    if (fault) {
      const message = asString(asObject(fault).message ?? fault) ?? '';
      return failed(`the API reported an error: ${quoted(key ? message.replaceAll(key, '…') : message)}`);
    }
    pieces.push(READERS[protocol](body));
  }
  const last = <Key extends keyof Piece>(field: Key): Piece[Key] | undefined =>
    pieces.findLast((it) => it[field])?.[field];
  const [stop, tool, refusal] = [last('stop'), last('tool'), textIn(pieces, 'refusal')];
  const fault = refusal ? `${REFUSED}: ${quoted(refusal)}` : BAD_STOPS.get(stop ?? '');
  const cut = cutIn(prompt, last('promptTokens') ?? 0);
  if (cut) return failed(cut);
  // A choice stands even if its arguments are unfinished.
  if (fault && !(fault === CUT_SHORT && tool)) return failed(fault);
  if (isStream && !stop) return failed('the connection ended before the reply did');
  if (pieces.every(({ text }) => text === undefined)) return failed('the answer is not in the format of the API');
  return { text: textIn(pieces, 'text'), tool, input: last('input'), model: last('model') };
}

/** Ollama drops what does not fit and answers all the same. Only its count of the prompt shows that. */
function cutIn({ system, query, tools }: Prompt, counted: number): string | undefined {
  if (counted < SMALLEST_WINDOW) return undefined;
  // A chat template may leave out the rest of a schema.
  const ofTools = tools.flatMap(({ description = '', inputSchema }) => [
    description,
    ...Object.values(asObject(inputSchema?.properties)).map((it) => asString(asObject(it).description) ?? ''),
  ]);
  const least = [system, query, ...ofTools].join('\n').match(PRE_TOKEN)?.length ?? 0;
  return counted < least * MARGIN
    ? `the endpoint cut the prompt: it read ${formatCount(counted)} of at least ${formatCount(least)} tokens; give the model a larger context window (for Ollama, OLLAMA_CONTEXT_LENGTH)`
    : undefined;
}

function quoted(text: string): string {
  return shortened(plainLine(text), 200);
}

function failed(message: string): Outcome {
  return { failure: { kind: 'request', message } };
}
