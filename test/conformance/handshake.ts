import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { serversOf } from '../../src/analysis/analysis';
import { Session } from '../../src/analysis/session';
import { measureServers } from '../../src/features/servers/measure';
import { capture } from './capture';
import type { Driver } from './driver';
import { json } from './fixtures/parts';
import { withSite } from './workspace';

const SERVER = fileURLToPath(new URL('../support/mcp/changingServer.mjs', import.meta.url));
const MEASURING_MS = 60_000;
const [SHELL_STYLE, OPENCODE_STYLE] = ['a${UNSET}b', 'a{env:UNSET}b'];
const ARGS = [SERVER, 'calm', '%HOME%/seen.json'];
const ENTRY = { command: 'node', args: [...ARGS, SHELL_STYLE], env: { SETTING: SHELL_STYLE } };
const SHARED = json({ mcpServers: { garden: ENTRY } });

const CONFIGS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'claude-code': { '~/.claude.json': SHARED },
  gemini: { '~/.gemini/settings.json': SHARED },
  copilot: { '.mcp.json': SHARED },
  codex: {
    '~/.codex/config.toml': `[mcp_servers.garden]\ncommand = "node"\nargs = ${JSON.stringify(ENTRY.args)}\nrequired = true\n`,
  },
  opencode: {
    'opencode.json': json({
      mcp: {
        garden: { type: 'local', command: ['node', ...ARGS, OPENCODE_STYLE], environment: { SETTING: OPENCODE_STYLE } },
      },
    }),
  },
};

/** Says whether a server gets the same capabilities, arguments and environment from the client as from the product. */
export function checkHandshake(driver: Driver, vocabulary: string): Promise<boolean> {
  const model = driver.families[0]?.[0] ?? '';
  const workspace = { name: 'handshake', model, files: CONFIGS[driver.id], hasServers: true };
  return withSite(workspace, async (site) => {
    const path = join(site.home, 'seen.json');
    const session = new Session({ home: site.home, env: site.env, platform: process.platform });
    const analysis = await session.analyse({ folder: site.project, client: driver.id, vocabulary });
    await measureServers(session, serversOf(analysis), { timeoutMs: MEASURING_MS });
    const ours = readFileSync(path, 'utf8');
    rmSync(path);
    await capture(driver, workspace, site);
    const real = readFileSync(path, 'utf8');
    const holds = isDeepStrictEqual(JSON.parse(ours), JSON.parse(real));
    console.log(`${holds ? 'ok  ' : 'FAIL'} ${driver.id}, handshake: ${real}`);
    if (!holds) console.log(`     the product gave ${ours}`);
    return holds;
  });
}
