import assert from 'node:assert/strict';
import childProcess from 'node:child_process';
import { Socket } from 'node:net';
import path from 'node:path';
import { mock } from 'node:test';
import { CLIENTS } from '../../src/clients/registry';
import { openSession } from '../../src/features/session';
import { measureServer } from '../../src/mcp/measure';
import { serversOf } from '../../src/analysis/analysis';
import { startLoopback } from '../support/loopback';
import { Scratch, skill } from '../support/workspace';

describe('analysing', () => {
  it('starts no program and opens no connection, for any agent, even with the API as its counter', async () => {
    const listener = await startLoopback(() => ({ status: 400, body: '' }));
    const mcpServers = { local: { command: 'true' }, remote: { type: 'http', url: listener.url } };
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'true' }] }] };
    const scratch = new Scratch({
      'AGENTS.md': 'Be brief.\n',
      'CLAUDE.md': `!\`true\`\n@${listener.url}/a.md\n`,
      '.claude/skills/a/SKILL.md': skill('a', 'Use when asked.'),
      '.claude/settings.json': { hooks, enableAllProjectMcpServers: true },
      '.mcp.json': { mcpServers },
      '.cursor/mcp.json': { mcpServers },
      '.vscode/mcp.json': { servers: mcpServers },
      '.gemini/settings.json': { mcpServers, hooks, tools: { discoveryCommand: 'true' } },
      '~/.codex/config.toml': '[mcp_servers.local]\ncommand = "true"\n',
      'opencode.json': { instructions: [listener.url], mcp: { local: { type: 'local', command: ['true'] } } },
    }).commit();
    const session = openSession(scratch.host);
    const api = { key: 'dummy', baseUrl: listener.url };
    const request = { folder: scratch.dir, counter: 'api', api, model: 'claude-opus-4-5' } as const;
    const starts = [
      mock.method(childProcess.ChildProcess.prototype as any, 'spawn'),
      ...(['spawnSync', 'execSync', 'execFileSync'] as const).map((name) => mock.method(childProcess, name)),
    ];
    const connect = mock.method(Socket.prototype, 'connect');
    const started = () =>
      starts.flatMap((it) => it.mock.calls.map(({ arguments: [first] }) => path.parse(first.file ?? first).name));
    try {
      for (const { id } of CLIENTS) (await session.analyse({ ...request, client: id, withoutGit: true })).findings();
      assert.deepEqual(started(), []);
      // In a trusted workspace, git is asked which files it shares.
      for (const { id } of CLIENTS) (await session.analyse({ ...request, client: id })).findings();
      const analysis = await session.analyse({ ...request, client: 'claude-code' });
      await fetch(listener.url);
      assert.deepEqual([connect.mock.callCount(), listener.requests.length], [1, 1], 'only the request above');
      for (const server of serversOf(analysis).filter(({ name }) => name === 'local')) {
        assert.deepEqual(
          started().filter((name) => name !== 'git'),
          [],
        );
        await measureServer(server, { timeoutMs: 30_000 });
      }
      assert.ok(started().includes('true'), 'measuring is seen');
    } finally {
      mock.restoreAll();
      listener.close();
    }
  });
});
