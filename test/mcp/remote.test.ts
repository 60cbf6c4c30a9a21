import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { measureServer } from '../../src/mcp/measure';
import { startRemoteServer } from '../support/mcp/remoteServer';
import { definitionOf } from '../support/mcp/servers';

describe('measuring a remote MCP server', () => {
  let remote;
  afterEach(() => remote.close());

  async function outcome(path, { transport = 'http', headers = {}, origin = remote.origin, ...options } = {}) {
    const server = definitionOf({ transport, url: origin + path, headers });
    const { catalog, failure } = await measureServer(server, { timeoutMs: 30_000, ...options });
    return failure ?? catalog.tools.map(({ name }) => name).join();
  }

  function browser(visit = async (url) => (await fetch(url)).ok) {
    const secrets = new Map();
    const save = async (key, value) => void secrets.set(key, value);
    return { load: async (key) => secrets.get(key), save, redirectUrl: async (url) => url, open: visit };
  }

  for (const [transport, path, legacy] of [
    ['http', '/mcp', 'stateless'],
    ['http', '/mcp', 'reject'],
    ['sse', '/sse', 'stateless'],
    ['http-or-sse', '/sse', 'stateless'],
  ]) {
    it(`lists ${path} as ${transport}, with old handshakes ${legacy}`, async () => {
      remote = await startRemoteServer({ legacy });
      assert.equal(await outcome(path, { transport, headers: { 'X-Team': 'blue' } }), 'list_notes');
      assert.ok(remote.state.requests.every(({ headers }) => headers['x-team'] === 'blue'));
    });
  }

  it('explains failures without secrets', async () => {
    remote = await startRemoteServer();
    const failure = await outcome('/absent?token=swordfish', { headers: { 'X-Team': 'marlin' } });
    assert.match(failure, /HTTP 404.*token=‹hidden› for ‹hidden›/);
    assert.match(await outcome('/flood'), /more than 32 MB/);
    assert.equal(await outcome('/hang', { timeoutMs: 200 }), 'No answer within 0.2 s');
  });

  it('sends the credentials of an address as a header', async () => {
    remote = await startRemoteServer();
    assert.equal(await outcome('/mcp', { origin: remote.origin.replace('//', '//me:p%40ss@') }), 'list_notes');
    assert.equal(remote.state.requests[0].headers.authorization, `Basic ${btoa('me:p@ss')}`);
  });

  for (const path of ['/mcp', '/sse']) {
    it(`signs in at ${path}, reuses the token, refreshes it, and signs in again once it is revoked`, async () => {
      remote = await startRemoteServer({ oauth: true });
      const options = { transport: 'http-or-sse', signIn: browser() };
      for (const change of [{}, {}, { accessToken: 'second' }, { accessToken: 'third', refreshToken: 'other' }]) {
        Object.assign(remote.state, change);
        assert.equal(await outcome(path, options), 'list_notes');
      }
      assert.deepEqual(remote.state.grants, ['authorization_code', 'refresh_token', 'authorization_code']);
    });
  }

  it('turns away a wrong state, and waits for the user beyond the time-out', async () => {
    remote = await startRemoteServer({ oauth: true });
    const signIn = browser(async (url) => {
      const callback = new URL(url).searchParams.get('redirect_uri');
      assert.equal((await fetch(`${callback}?code=other&state=wrong`)).status, 400);
      await sleep(2100);
      return (await fetch(url)).ok;
    });
    assert.equal(await outcome('/mcp', { signIn, timeoutMs: 2000 }), 'list_notes');
  });

  it('says why it could not sign in', async () => {
    remote = await startRemoteServer({ oauth: true });
    assert.match(await outcome('/mcp'), /needs sign-in/);
    assert.match(await outcome('/mcp', { signIn: browser(async () => false) }), /was not opened/);
    assert.match(
      await outcome('/mcp', { signIn: browser(), headers: { Authorization: 'x' } }),
      /configured credentials/,
    );
  });

  it('opens only web pages', async () => {
    remote = await startRemoteServer({ oauth: true, authorizationPage: 'example-app://sign-in' });
    assert.match(await outcome('/mcp', { signIn: browser(() => assert.fail('opened')) }), /not an http or https/);
  });
});
