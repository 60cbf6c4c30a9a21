import assert from 'node:assert/strict';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { serversOf } from '../../src/analysis/analysis';
import { measureServers } from '../../src/features/servers/measure';
import { consentKey } from '../../src/mcp/consent';
import { launchKey } from '../../src/mcp/launchKey';
import { definitionKey } from '../../src/mcp/snapshot';
import { analyse } from '../support/analyse';
import { definitionOf, supportFile } from '../support/mcp/servers';
import { Scratch } from '../support/workspace';

const garden = (habit: string, ...words: string[]) => ({
  command: process.execPath,
  args: [supportFile('changingServer.mjs'), habit, 'seen.json', ...words],
});
const toolsOf = ({ items }) => items.flatMap(({ kind, name }) => (kind === 'tool' ? name : [])).sort();
const seenIn = (scratch: Scratch) => JSON.parse(fs.readFileSync(scratch.path('seen.json'), 'utf8'));
const serverOf = async (client: string, files) => serversOf((await analyse(files, { client })).analysis)[0];

describe('measuring as the client would', () => {
  it('lists the tools that its capabilities unlock, and one that comes late', async () => {
    const scratch = new Scratch({ '.mcp.json': { mcpServers: { garden: garden('late') } } });
    const report = await analyse(scratch, { client: 'claude-code', measure: true });
    assert.deepEqual(toolsOf(report), ['always', 'late', 'with_elicitation', 'with_roots']);
    const { roots, elicitation } = seenIn(scratch).answers;
    assert.deepEqual(
      roots.roots.map(({ uri }) => uri),
      [pathToFileURL(scratch.dir).href],
    );
    assert.deepEqual(elicitation, { action: 'cancel' });
  });

  it("keeps each client's own catalog of a shared server, and refuses sampling", async () => {
    const scratch = new Scratch({ '.mcp.json': { mcpServers: { garden: garden('late') } } });
    const claude = await analyse(scratch, { client: 'claude-code' });
    const editor = await analyse(scratch, { client: 'vscode-chat', clientVersion: '1.139' });
    const copilot = await analyse(scratch, { client: 'copilot' });
    const servers = [claude, editor, copilot].flatMap(({ analysis }) => serversOf(analysis));
    await measureServers(claude.session, servers, { timeoutMs: 30_000 });
    const gated = async (client: string) =>
      toolsOf(await analyse(scratch, { client, clientVersion: client === 'vscode-chat' ? '1.139' : undefined })).slice(
        2,
      );
    assert.deepEqual(await gated('claude-code'), ['with_elicitation', 'with_roots']);
    assert.deepEqual(await gated('vscode-chat'), ['with_elicitation', 'with_roots', 'with_sampling']);
    assert.deepEqual(await gated('copilot'), ['with_elicitation', 'with_sampling']);
    assert.ok(seenIn(scratch).answers.sampling.refused);
  });

  it('gives up on a list that never settles, and says so', async () => {
    const files = { '.mcp.json': { mcpServers: { garden: garden('restless') } } };
    const report = await analyse(files, { client: 'claude-code', measure: true });
    assert.match(report.item('server:garden').reason, /still changing/);
  });

  it('still reads a catalog, a snapshot and a consent that were stored without capabilities', async () => {
    const entry = { type: 'http', url: 'https://notes.example/mcp', oauth: { clientId: 'ours' } };
    const { scratch, session, analysis } = await analyse({ '.mcp.json': { mcpServers: { notes: entry } } });
    const bare = definitionOf({ transport: 'http', url: entry.url, headers: {} });
    const [server] = serversOf(analysis);
    assert.deepEqual([consentKey(server), definitionKey(server)], [consentKey(bare), definitionKey(bare)]);
    const catalog = {
      tools: [{ name: 'old', inputSchema: { type: 'object' } }],
      hasResources: false,
      prompts: [],
      notes: [],
    };
    fs.mkdirSync(`${session.cacheFolder}/catalogs`, { recursive: true });
    fs.writeFileSync(
      `${session.cacheFolder}/catalogs/${launchKey(bare.launch)}.json`,
      JSON.stringify({ version: 1, catalog, date: '2026-01-01T00:00:00Z', origin: 'server' }),
    );
    assert.deepEqual(toolsOf(await analyse(scratch)), ['old']);
  });

  const local = (variable: string) => ({ command: 'node', args: [`a${variable}b`], env: { SETTING: `a${variable}b` } });
  const openCode = (variable: string) => ({
    'opencode.json': {
      mcp: { s: { type: 'local', command: ['node', `a${variable}b`], environment: local(variable).env } },
    },
  });
  for (const [client, files, expected] of [
    ['claude-code', { '.mcp.json': { mcpServers: { s: local('${NOPE}') } } }, ['a${NOPE}b', 'a${NOPE}b']],
    ['copilot', { '.mcp.json': { mcpServers: { s: local('${NOPE}') } } }, ['a${NOPE}b', 'a${NOPE}b']],
    ['gemini', { '.gemini/settings.json': { mcpServers: { s: local('${NOPE}') } } }, ['a${NOPE}b', 'ab']],
    ['opencode', openCode('{env:NOPE}'), ['ab', 'ab']],
    ['opencode', openCode('{file:absent}'), 'not started'],
    ['vscode-chat', { '.vscode/mcp.json': { servers: { s: local('${env:NOPE}') } } }, ['ab', 'ab']],
    ['vscode-chat', { '.vscode/mcp.json': { servers: { s: local('${input:key}') } } }, 'not started'],
    ['cursor', { '.cursor/mcp.json': { mcpServers: { s: local('${env:NOPE}') } } }, 'not started'],
  ]) {
    it(`${client} with an unset variable: ${expected}`, async () => {
      const { launch, unresolved } = await serverOf(client, files);
      assert.deepEqual(unresolved.length > 0 ? 'not started' : [launch.args[0], launch.env.SETTING], expected);
    });
  }

  it('says which variable had no value when the server was measured', async () => {
    const files = { '.mcp.json': { mcpServers: { garden: garden('calm', '${NOPE}') } } };
    const report = await analyse(files, { client: 'claude-code', measure: true });
    assert.equal(seenIn(report.scratch).words[0], '${NOPE}');
    assert.match(report.item('server:garden').reason, /no value for \$\{NOPE\}/);
  });

  it("reads an OAuth client in each agent's spelling", async () => {
    const url = 'https://notes.example/mcp';
    const shared = (more: object) => ({ mcpServers: { s: { type: 'http', url, ...more } } });
    for (const [client, files, redirectUrl] of [
      [
        'claude-code',
        { '.mcp.json': shared({ oauth: { clientId: 'ours', callbackPort: 81 } }) },
        'http://localhost:81/callback',
      ],
      ['copilot', { '.mcp.json': shared({ oauthClientId: 'ours' }) }, 'http://127.0.0.1/'],
      ['cursor', { '.cursor/mcp.json': shared({ auth: { CLIENT_ID: 'ours' } }) }, 'http://127.0.0.1/callback'],
      [
        'codex',
        { '~/.codex/config.toml': `[mcp_servers.s]\nurl = "${url}"\noauth.client_id = "ours"` },
        'http://127.0.0.1/callback',
      ],
    ]) {
      const { oauth } = await serverOf(client, files);
      assert.deepEqual([oauth.id, oauth.redirectUrl, oauth.variables], ['ours', redirectUrl, []]);
    }
    const oauth = { clientId: 'ours', clientSecret: '{env:SECRET}' };
    const scratch = new Scratch({ 'opencode.json': { mcp: { s: { type: 'remote', url, oauth } } } });
    scratch.env.SECRET = 'swordfish';
    const { secret, variables } = (await serverOf('opencode', scratch)).oauth;
    assert.deepEqual([secret, variables], ['swordfish', ['{env:SECRET}']]);
  });
});
