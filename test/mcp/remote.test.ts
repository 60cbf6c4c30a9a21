import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { measureServer } from '../../src/mcp/measure';
import { startRemoteServer } from '../support/mcp/remoteServer';
import { definitionOf } from '../support/mcp/servers';

describe('measuring a remote MCP server', () => {
  let remote;
  afterEach(() => remote.close());

  async function outcome(path, { transport = 'http', headers = {}, origin = remote.origin, oauth, ...options } = {}) {
    const server = definitionOf({ transport, url: origin + path, headers }, { oauth });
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
    assert.match(failure, /^No MCP server answers at this address \(HTTP 404.*token=‹hidden› for ‹hidden›/);
    assert.match(await outcome('/flood'), /more than 32 MiB/);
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

  it('signs in as the configured client, at its own redirect, once the user allows its variables', async () => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const redirectUrl = `http://127.0.0.1:${probe.address().port}/mine`;
    await once(probe.close(), 'close');
    remote = await startRemoteServer({ oauth: true, redirect: redirectUrl });
    const oauth = { id: 'ours', secret: 'swordfish', scope: 'read', redirectUrl, variables: ['${SECRET}'] };
    const requestsTo = (wanted) => remote.state.requests.filter(({ path }) => path === wanted);
    const declining = { ...browser(), mayUseVariables: async () => false };
    assert.match(await outcome('/mcp', { oauth, signIn: declining }), /use of \$\{SECRET\} was declined/);
    assert.deepEqual([requestsTo('/authorize'), requestsTo('/token')], [[], []]);

    const signIn = { ...browser(), mayUseVariables: async () => true };
    for (const accessToken of ['first', 'second']) {
      remote.state.accessToken = accessToken;
      assert.equal(await outcome('/mcp', { oauth, signIn }), 'list_notes');
    }
    assert.deepEqual([remote.state.grants, requestsTo('/register')], [['authorization_code', 'refresh_token'], []]);
    const { client_id: id, scope } = Object.fromEntries(requestsTo('/authorize')[0].query);
    assert.deepEqual([id, scope], ['ours', 'read']);
    assert.equal(requestsTo('/token')[0].headers.authorization, `Basic ${btoa('ours:swordfish')}`);
    const elsewhere = { ...oauth, redirectUrl: 'example-app://callback' };
    remote.state.accessToken = 'third';
    assert.match(await outcome('/mcp', { oauth: elsewhere, signIn }), /not an http address on this machine/);
  });

  it("gives the editor's GitHub token to GitHub's server alone", async () => {
    remote = await startRemoteServer({ oauth: true });
    const asked = [];
    const gitHubToken = async (host) => (asked.push(host), remote.state.accessToken);
    const signIn = { ...browser(async () => false), gitHubToken };
    const realFetch = globalThis.fetch;
    // Every request goes to the server on loopback, whatever its address says.
    globalThis.fetch = (address, init) => realFetch(remote.origin + new URL(address).pathname, init);
    try {
      const host = 'api.githubcopilot.com';
      for (const origin of [`http://${host}`, `https://${host}:8443`, `https://${host}.example`, `https://a.${host}`])
        assert.match(await outcome('/mcp', { origin, signIn }), /Could not sign in/);
      assert.deepEqual(asked, []);
      const origin = `https://${host}`;
      assert.equal(await outcome('/mcp', { origin, signIn }), 'list_notes');
      assert.deepEqual(asked, [host]);
      signIn.gitHubToken = () => Promise.reject(new Error('No consent'));
      assert.equal(await outcome('/mcp', { origin, signIn }), 'Could not sign in: No consent');
    } finally {
      globalThis.fetch = realFetch;
    }
  });

  it('opens only web pages', async () => {
    remote = await startRemoteServer({ oauth: true, authorizationPage: 'example-app://sign-in' });
    assert.match(await outcome('/mcp', { signIn: browser(() => assert.fail('opened')) }), /not an http or https/);
  });
});
