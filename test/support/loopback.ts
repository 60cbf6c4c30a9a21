import http from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Request {
  readonly url: string;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: any;
}

/** Nothing leaves the request unanswered. */
export type Reply = { status?: number; headers?: Record<string, string>; body: object | string } | undefined;

export async function startLoopback(answer: (request: Request) => Reply | Promise<Reply>) {
  const requests: Request[] = [];
  const server = http.createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const request = { url: incoming.url!, headers: incoming.headers, body: text ? JSON.parse(text) : undefined };
    requests.push(request);
    const reply = await answer(request);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}
