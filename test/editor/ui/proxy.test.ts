import assert from 'node:assert/strict';
import { startCountingApi } from '../../support/countingApi';
import { startRemoteServer } from '../../support/mcp/remoteServer';
import { ANY_PASSWORD, makeCertificates, startProxy } from '../../support/proxy';
import { Scratch } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe("behind the editor's proxy", () => {
  let editor: Editor;
  let scratch: Scratch;
  let mcp, api, proxy;

  before(async () => {
    const certificates = makeCertificates();
    [mcp, api] = [await startRemoteServer(), await startCountingApi()];
    const sites = { 'mcp.corp.test': mcp.origin, 'api.corp.test': api.url };
    proxy = await startProxy(sites, certificates);
    scratch = new Scratch({ 'CLAUDE.md': 'Be brief.\n' });
    editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      // A test must not change the system's certificates, and VS Code heeds this variable only without them.
      env: { NODE_EXTRA_CA_CERTS: certificates.authority },
      settings: {
        'http.proxy': proxy.url,
        'http.systemCertificates': false,
        'http.useLocalProxyConfiguration': true,
        'contextRent.apiBaseUrl': 'https://api.corp.test',
      },
    });
  });
  after(async () => {
    await editor?.close();
    [mcp, api, proxy].forEach((each) => each?.close());
  });

  it('measures remote and local servers, and names the cause for one that the proxy turns down', async () => {
    const mcpServers = {
      absent: { type: 'http', url: 'https://absent.corp.test/mcp' },
      local: { type: 'http', url: `${mcp.origin}/mcp` },
      secure: { type: 'http', url: 'https://mcp.corp.test/mcp' },
      stream: { type: 'sse', url: 'https://mcp.corp.test/sse' },
    };
    scratch.write({ '.mcp.json': { mcpServers } });
    await editor.runCommand('Context Rent: Measure MCP Servers');
    for (const name of Object.keys(mcpServers)) {
      await until(`consent for ${name}`, async () => (await editor.dialogText()).includes(`"${name}"`));
      await editor.clickDialogButton('Measure');
    }
    const notice = await until('the outcome', async () =>
      (await editor.notifications()).find((text) => text.includes('Not measured')),
    );
    assert.match(notice, /absent: the proxy would not connect to absent\.corp\.test \(502\)/);
    const { stdout } = await scratch.cli('report', '--json', '--client', 'claude-code');
    for (const name of ['local', 'secure', 'stream']) assert.match(stdout, new RegExp(`${name}[\\W_]+list_notes`));
    assert.ok(!proxy.seen.some((line) => line.includes('127.0.0.1')));
    assert.doesNotMatch(stdout + editor.log(), ANY_PASSWORD);
  });

  it('counts with the API', async () => {
    await editor.runCommand('Context Rent: Count with the Anthropic API');
    await editor.answer('dummy-key');
    await until('a count after the first answer', () => api.requests.length > 1);
    assert.ok(proxy.seen.includes('CONNECT api.corp.test:443'));
  });
});
