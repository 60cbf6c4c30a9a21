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

const LOOPBACK = new Map([
  ['127.0.0.1', '127.0.0.1'],
  ['localhost', '127.0.0.1'],
  ['[::1]', '::1'],
]);

/** Listens at this address, on any free port if it has none. A request with the wrong state does not end the wait. */
export async function listenForCallback(address = 'http://127.0.0.1/callback'): Promise<Callback> {
  const wanted = URL.canParse(address) ? new URL(address) : undefined;
  const host = wanted?.protocol === 'http:' && LOOPBACK.get(wanted.hostname);
  if (!host) throw new Error(`The configured redirect is not an http address on this machine: ${address}`);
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
  await once(server.listen(Number(wanted.port), host), 'listening');
  // A registered address is compared letter by letter, so one with a port is not respelt.
  const url = wanted.port ? address : `${wanted.origin}:${(server.address() as AddressInfo).port}${wanted.pathname}`;
  return { url, state, answer, close: () => server.close().closeAllConnections() };
}
