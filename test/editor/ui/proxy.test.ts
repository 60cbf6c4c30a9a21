import assert from 'node:assert/strict';
import { startCountingApi } from '../../support/countingApi';
import { startRemoteServer } from '../../support/mcp/remoteServer';
import { ANY_PASSWORD, makeCertificates, startProxy } from '../../support/proxy';
import { Scratch } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe("behind the editor's proxy", () => {
  let editor: Editor;
  let scratch: Scratch;
  let certificates, mcp, api, proxy;

  before(async () => {
    certificates = makeCertificates();
    [mcp, api] = [await startRemoteServer(), await startCountingApi()];
    proxy = await startProxy({ 'mcp.corp.test': mcp.origin, 'api.corp.test': api.url }, certificates);
  });
  afterEach(() => editor?.close());
  after(() => [mcp, api, proxy].forEach((each) => each?.close()));

  /** Opens an editor, measures four servers, and gives the notice and the names of those that were listed. */
  async function measure(settings = {}, env = {}) {
    const mcpServers = {
      absent: { type: 'http', url: 'https://absent.corp.test/mcp' },
      local: { type: 'http', url: `${mcp.origin}/mcp` },
      secure: { type: 'http', url: 'https://mcp.corp.test/mcp' },
      stream: { type: 'sse', url: 'https://mcp.corp.test/sse' },
    };
    scratch = new Scratch({ 'CLAUDE.md': 'Be brief.\n', '.mcp.json': { mcpServers } });
    editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      env,
      settings: { 'http.proxy': proxy.url, 'contextRent.apiBaseUrl': 'https://api.corp.test', ...settings },
    });
    await editor.runCommand('Context Rent: Measure MCP Servers');
    for (const name of Object.keys(mcpServers)) {
      await until(`consent for ${name}`, async () => (await editor.dialogText()).includes(`"${name}"`));
      await editor.clickDialogButton('Measure');
    }
    const notice = await until('the outcome', async () =>
      (await editor.notifications()).find((text) => text.includes('Not measured')),
    );
    const { stdout } = await scratch.cli('report', '--json', '--client', 'claude-code');
    assert.doesNotMatch(notice + stdout + editor.log(), ANY_PASSWORD);
    return { notice, stdout, listed: Object.keys(mcpServers).filter((name) => stdout.includes(`${name}/list_notes`)) };
  }

  it('names the cause of each failure, and reaches a local server directly', async () => {
    const { notice, stdout, listed } = await measure();
    assert.match(notice, /absent: the proxy would not connect to absent\.corp\.test \(502\)/);
    assert.match(stdout, /the certificate for mcp\.corp\.test comes from an unknown authority; add it/);
    assert.deepEqual(listed, ['local']);
    assert.ok(!proxy.seen.some((line) => line.includes('127.0.0.1')));
  });

  it('measures servers and counts with the API, trusting the authority in NODE_EXTRA_CA_CERTS', async () => {
    const { listed, notice } = await measure({}, { NODE_EXTRA_CA_CERTS: certificates.authority });
    assert.deepEqual(listed, ['local', 'secure', 'stream'], notice);
    await editor.runCommand('Context Rent: Count with the Anthropic API');
    await editor.answer('dummy-key');
    await until('a count after the first answer', () => api.requests.length > 1);
    assert.ok(proxy.seen.includes('CONNECT api.corp.test:443'));
  });

  it('accepts any authority when http.proxyStrictSSL is off', async () => {
    const { listed, notice } = await measure({ 'http.proxyStrictSSL': false });
    assert.deepEqual(listed, ['local', 'secure', 'stream'], notice);
  });
});
