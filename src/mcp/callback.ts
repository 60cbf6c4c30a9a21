import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Where the browser delivers the outcome of one sign-in. */
export interface Callback {
  readonly url: string;
  readonly state: string;
  readonly answer: Promise<URLSearchParams>;
  close(): void;
}

/** A request with the wrong state is turned away, and does not end the wait. */
export async function listenForCallback(): Promise<Callback> {
  const state = randomUUID();
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const query = new URLSearchParams(/\?(.*)/.exec(request.url ?? '')?.[1]);
      const isOurs = query.get('state') === state;
      response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
      if (isOurs) response.once('close', () => resolve(query));
      response.end(isOurs ? 'You can close this page and return to the editor.' : 'This sign-in is not known.');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  return { url, state, answer, close: () => server.close().closeAllConnections() };
}
