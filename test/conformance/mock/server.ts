import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { asObject, asString, type JsonObject } from '../../../src/base/values';
import { contentOf } from '../request';
import { messagesReply } from './anthropic';
import { geminiReply } from './gemini';
import { completionsReply, responsesReply } from './openai';
import type { Reply, ToolCall, Turn, Usage } from './wire';

export interface MockOptions {
  /** The same figures for every reply, or those for each main request by its index. */
  readonly usage?: Usage | ((turn: number) => Usage);
  /** One call for each main request, in order. After the last, the model answers in text. */
  readonly calls?: readonly ToolCall[];
}

interface Mock {
  readonly url: string;
  /** The bodies of the conversation's own requests, without those for titles and routing. */
  readonly requests: readonly JsonObject[];
  close(): void;
}

/** Distinct figures, so that each can be recognised in a client's log. */
const USAGE: Usage = { input: 35_211, cacheRead: 33_000, cacheWrite: 2200, output: 67 };
const ROUTES: readonly (readonly [RegExp, (body: JsonObject, turn: Turn) => Reply])[] = [
  [/\/messages$/, messagesReply],
  [/\/responses$/, responsesReply],
  [/\/chat\/completions$/, completionsReply],
  [/generateContent$/i, geminiReply],
];

/** Stands in for a model's API on loopback. */
export async function startMock({ usage = USAGE, calls = [] }: MockOptions): Promise<Mock> {
  const requests: JsonObject[] = [];
  let turns = 0;
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const body = asObject(await json(request).catch(() => undefined));
    const route = request.url?.split('?')[0] ?? '';
    const replyOf = request.method === 'POST' ? ROUTES.find(([pattern]) => pattern.test(route))?.[1] : undefined;
    if (/count_?tokens$/i.test(route)) {
      const tokens = Math.ceil(JSON.stringify(body).length / 4);
      return sendJson(response, 200, { input_tokens: tokens, totalTokens: tokens });
    }
    if (!replyOf) return sendJson(response, 404, { type: 'error', error: { type: 'not_found_error', message: route } });
    // Codex asks for a title with its tools attached, but wants the answer in a schema.
    const isMain = contentOf(body).tools.length > 0 && !asObject(body.text).format;
    const call = isMain ? calls[requests.push(body) - 1] : undefined;
    const figures = typeof usage === 'function' ? usage(requests.length - 1) : usage;
    const { whole, events } = replyOf(body, { id: String(++turns), usage: figures, call });
    if (body.stream !== true && !route.includes(':stream')) return sendJson(response, 200, whole);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(serverSent).join(''));
  };
  const server = createServer((request, response) => void answer(request, response));
  // Codex tries a WebSocket first, and falls back at once on this status.
  server.on('upgrade', (_, socket) =>
    socket.on('error', () => socket.destroy()).end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

function sendJson(response: ServerResponse, status: number, value: JsonObject): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

function serverSent(event: Reply['events'][number]): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  const type = asString(event.type);
  return `${type ? `event: ${type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
