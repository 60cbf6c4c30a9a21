import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { measureServer } from '../../src/mcp/measure';
import { environmentRoute } from '../../src/network/environmentRoute';
import { routeRequests } from '../../src/network/request';
import { startCountingApi } from '../support/countingApi';
import { startLoopback } from '../support/loopback';
import { startRemoteServer } from '../support/mcp/remoteServer';
import { definitionOf } from '../support/mcp/servers';
import { repliesTo, textReply } from '../support/opinions';
import { ANY_PASSWORD, makeCertificates, startProxy } from '../support/proxy';
import { ORDER_TOOLS } from '../support/rivals';
import { queryOf, startStandInModel } from '../support/standInModel';
import { Scratch, tool } from '../support/workspace';

const AGENT = {
  'context-rent.yaml': 'client: shop\nagents:\n  shop: { model: claude-opus-4-5, tools: tools.json }\n',
  'tools.json': [...ORDER_TOOLS, tool('track', 'Locates a parcel.')],
  'cases.json': [{ query: 'Where is my parcel?', expected: 'track' }],
};

describe('the command line behind a proxy', () => {
  let certificates, proxy, mocks;
  before(async () => {
    certificates = makeCertificates();
    mocks = {
      mcp: await startRemoteServer(),
      count: await startCountingApi(),
      model: await startStandInModel(),
      judge: await startLoopback((request) => textReply(repliesTo(queryOf(request)).join('\n') || '{}')),
      files: await startLoopback(() => ({ body: 'other bytes' })),
      moved: await startLoopback(() => ({ status: 302, headers: { location: 'https://files.corp.test/' }, body: '' })),
    };
    const sites = Object.entries<any>(mocks).map(([name, mock]) => [`${name}.corp.test`, mock.url ?? mock.origin]);
    proxy = await startProxy(Object.fromEntries(sites), certificates);
  });
  after(() => [proxy, ...Object.values(mocks)].forEach((each) => each.close()));
  beforeEach(() => (proxy.seen.length = 0));

  function behindProxy(files = {}, env = {}) {
    const scratch = new Scratch(files);
    scratch.env = {
      HTTPS_PROXY: proxy.url,
      http_proxy: proxy.url,
      NODE_EXTRA_CA_CERTS: certificates.authority,
      ...env,
    };
    return scratch;
  }

  /** Everything that measuring these servers prints and stores. */
  async function measure(mcpServers: object, env = {}) {
    const scratch = behindProxy({ '.mcp.json': { mcpServers } }, env);
    const { stdout, stderr } = await scratch.cli('report', '--client', 'claude-code', '--measure', '--json');
    const stored = fs
      .readdirSync(scratch.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8'));
    assert.doesNotMatch([stdout, stderr, ...stored].join(), ANY_PASSWORD);
    return stdout + stderr;
  }
  const http = (url: string) => ({ type: 'http', url });
  const BOTH = { secure: http('https://mcp.corp.test/mcp'), plain: http('http://mcp.corp.test/mcp') };

  it('measures servers through a tunnel, and forwards plain HTTP', async () => {
    const sse = (scheme: string) => ({ type: 'sse', url: `${scheme}://mcp.corp.test/sse` });
    assert.match(await measure({ stream: sse('http') }), /stream\W+list_notes|stream__list_notes/);
    const output = await measure({ ...BOTH, stream: sse('https') });
    for (const name of ['secure', 'plain', 'stream']) assert.match(output, new RegExp(`${name}[\\W_]+list_notes`));
    assert.ok(proxy.seen.includes('CONNECT mcp.corp.test:443') && proxy.seen.includes('POST http://mcp.corp.test/mcp'));
    assert.ok(mocks.mcp.state.requests.every(({ headers }) => !headers['proxy-authorization']));
  });

  it('counts with the API', async () => {
    const scratch = behindProxy(AGENT, { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: 'https://count.corp.test' });
    const { json, stderr } = await scratch.cli('report', '--counter', 'api', '--json');
    assert.deepEqual([json.counter, stderr], ['api', '']);
    delete scratch.env.NODE_EXTRA_CA_CERTS;
    const untrusted = await scratch.cli('count', 'cases.json', '--counter', 'api');
    assert.match(untrusted.stderr, /count\.corp\.test comes from an unknown authority; set NODE_EXTRA_CA_CERTS/);
  });

  it('runs evals on both kinds of API', async () => {
    const scratch = behindProxy(AGENT, { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: 'https://model.corp.test' });
    for (const more of [[], ['--openai-url', 'https://model.corp.test/v1']]) {
      const { json, stderr } = await scratch.cli('eval', '--cases', 'cases.json', '--json', ...more);
      assert.equal(json?.accuracy, 1, stderr);
    }
    assert.deepEqual(
      mocks.model.requests.map(({ url }) => url),
      ['/v1/messages', '/v1/chat/completions'],
    );
  });

  it('asks for a second opinion', async () => {
    const scratch = behindProxy(AGENT, { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: 'https://judge.corp.test' });
    const { stderr } = await scratch.cli('lint', '--ask');
    assert.ok(scratch.exists('.context-rent/opinions.json'), stderr);
  });

  it('downloads the vocabulary, across a redirect', async () => {
    const { stderr } = await behindProxy().cli('vocabulary', '--from', 'http://moved.corp.test');
    assert.match(stderr, /SHA-256 is not the pinned one/);
    assert.ok(proxy.seen.includes('CONNECT files.corp.test:443'));
  });

  it('signs in by the same route', async () => {
    const remote = await startRemoteServer({ oauth: true });
    const open = async (url: string) => (await fetch(url)).ok;
    const signIn = { load: async () => undefined, save: async () => {}, redirectUrl: async (url) => url, open };
    const [route, routed] = [environmentRoute({ HTTP_PROXY: proxy.url }), [] as string[]];
    routeRequests((address, init) => (routed.push(String(address)), route(address, init)));
    try {
      const server = definitionOf({ transport: 'http', url: `${remote.origin}/mcp`, headers: {} });
      assert.equal((await measureServer(server, { timeoutMs: 30_000, signIn })).catalog?.tools.length, 1);
      for (const step of ['register', 'token']) assert.ok(routed.includes(`${remote.origin}/${step}`));
    } finally {
      routeRequests(environmentRoute({}));
      remote.close();
    }
  });

  it('reaches a local server directly, and sends it a refused request once', async () => {
    assert.match(await measure({ local: http(`${mocks.mcp.origin}/mcp`) }), /list_notes/);
    assert.deepEqual(proxy.seen, []);
    const refusing = await startLoopback(() => ({ status: 403, body: {} }));
    const relaying = await startProxy({ '127.0.0.1': refusing.url });
    try {
      const response = await environmentRoute({ HTTP_PROXY: relaying.url })(refusing.url, { method: 'POST' });
      assert.deepEqual([response.status, refusing.requests.length, relaying.seen], [403, 1, []]);
    } finally {
      [refusing, relaying].forEach((each) => each.close());
    }
  });

  it('says that the proxy wants a password', async () => {
    const wrong = proxy.url.replace('me:', 'you:');
    const output = await measure(BOTH, { HTTPS_PROXY: wrong, http_proxy: wrong });
    for (const variable of ['HTTPS_PROXY', 'http_proxy'])
      assert.ok(
        output.includes(`${proxy.origin} wants a valid user name and password (407); put them in ${variable}`),
        output,
      );
  });

  it('says that the proxy is down', async () => {
    const gone = await startProxy({});
    gone.close();
    const output = await measure({ secure: BOTH.secure }, { HTTPS_PROXY: gone.url });
    assert.ok(
      output.includes(`the proxy ${gone.origin} refused the connection (ECONNREFUSED); check HTTPS_PROXY`),
      output,
    );
  });

  it('says that the proxy turned an address down or hung up', async () => {
    const output = await measure({
      secure: http('https://absent.corp.test'),
      plain: http('http://absent.corp.test'),
      rude: http('https://rude.corp.test'),
    });
    assert.match(output, /would not connect to absent\.corp\.test \(502\)/);
    assert.match(output, /HTTP 502.*Bad Gateway \(through the proxy/);
    assert.match(output, /the connection was closed \(through the proxy/);
  });

  it('passes the variables to a local server as its client would, and hides the password that it prints', async () => {
    const echo = { command: process.execPath, args: ['-e', 'console.error(process.env.HTTPS_PROXY)'] };
    assert.match(await measure({ echo }), /It wrote: http:\/\/me:‹hidden›@127/);
  });
});
