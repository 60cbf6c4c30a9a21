import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { MessageChannel } from 'node:worker_threads';
import { connect, invoke, remote } from '../../src/editor/worker/channel';
import { measureServer } from '../../src/mcp/measure';
import { environmentRoute } from '../../src/network/environmentRoute';
import { Relay, relayedRoute } from '../../src/network/relay';
import { request, routeRequests } from '../../src/network/request';
import { startRemoteServer } from '../support/mcp/remoteServer';
import { definitionOf } from '../support/mcp/servers';

describe("the relay of the worker's requests", () => {
  let ports, relay, server, url;
  before(async () => {
    ports = new MessageChannel();
    relay = new Relay(() => ({ isStrict: true }));
    connect(ports.port1, ({ method, args }) => invoke(relay, method, args));
    routeRequests(relayedRoute(remote<{ relay: Relay }>(connect(ports.port2, async () => {}).call).relay));
    server = createServer(({ url }, response) => {
      if (url === '/endless') response.write('first');
      if (url === '/empty') response.writeHead(204).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    url = `http://127.0.0.1:${server.address().port}`;
  });
  after(() => {
    routeRequests(environmentRoute({}));
    ports.port1.close();
    server.close().closeAllConnections();
  });
  const hangUp = async () => once((await once(server, 'request'))[1], 'close');

  for (const path of ['/mcp', '/sse'])
    it(`carries a sign-in and a listing at ${path}`, async () => {
      const { origin, close } = await startRemoteServer({ oauth: true });
      const open = async (page: string) => (await fetch(page)).ok;
      const signIn = { load: async () => undefined, save: async () => {}, redirectUrl: async (to) => to, open };
      const definition = definitionOf({ transport: 'http-or-sse', url: origin + path, headers: {} });
      const { catalog, failure } = await measureServer(definition, { timeoutMs: 30_000, signIn }).finally(close);
      assert.equal(catalog?.tools[0]?.name, 'list_notes', failure);
    });

  it('carries an answer without a body', async () => {
    const response = await request(`${url}/empty`);
    assert.deepEqual([response.status, response.body, response.url], [204, null, `${url}/empty`]);
  });

  it('hangs up on an abort before the answer', async () => {
    const [controller, closed] = [new AbortController(), hangUp()];
    server.once('request', () => controller.abort(new Error('Enough')));
    await assert.rejects(request(`${url}/silent`, { signal: controller.signal }), /Enough/);
    await closed;
  });

  it('streams a body, and hangs up on an abort, a cancel or the end of the worker', async () => {
    for (const end of [
      (reader, controller) => (controller.abort(new Error('Enough')), assert.rejects(reader.read(), /Enough/)),
      (reader) => reader.cancel(),
      () => relay.abortAll(),
    ]) {
      const [controller, closed] = [new AbortController(), hangUp()];
      const reader = (await request(`${url}/endless`, { signal: controller.signal })).body!.getReader();
      assert.equal(Buffer.from((await reader.read()).value).toString(), 'first');
      await end(reader, controller);
      await closed;
    }
  });

  it('names the cause of a failure', async () => {
    const { origin, close } = await startRemoteServer();
    close();
    await assert.rejects(request(origin), /^Error: 127\.0\.0\.1:\d+ refused the connection \(ECONNREFUSED\)$/);
  });
});
