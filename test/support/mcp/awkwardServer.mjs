// Misbehaves in the ways named: node awkwardServer.mjs habit,habit [more arguments]
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import process from 'node:process';
import { setInterval } from 'node:timers';
import { serveLines } from './lines.mjs';

const habits = process.argv[2].split(',');
const has = (habit) => habits.includes(habit);
const never = () => new Promise(() => setInterval(() => {}, 1000));
const tools = (count, prefix = 't') => Array.from({ length: count }, (_, i) => ({ name: prefix + i, inputSchema: {} }));

if (has('children')) {
  const script = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 60000)';
  const start = (detached) =>
    spawn(process.execPath, ['-e', script], { detached, stdio: has('crash') ? 'inherit' : 'ignore' }).pid;
  fs.writeFileSync('pids.tmp', JSON.stringify([process.pid, start(false), start(true)]));
  fs.renameSync('pids.tmp', 'pids');
}
if (has('crash')) {
  fs.writeSync(2, `Bad key ${process.env.API_KEY}\n`);
  process.exit(3);
}
if (has('hang')) await never();
if (has('noise')) process.stdout.write('Starting…\n{"level":"info"}\n');
while (has('flood')) await new Promise((done) => process.stdout.write(process.argv[3].repeat(65536), done));

const capabilities = { tools: {}, ...(has('broken-prompts') && { prompts: {} }) };
const serverInfo = { name: 'awkward', version: '1' };
const oldEra = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities,
    serverInfo,
    ...(has('null-instructions') && { instructions: null }),
  }),
  'server/discover': () => (has('exit-at-discover') ? process.exit(1) : never()),
};
const modern = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
const newEra = { 'server/discover': () => ({ ...modern, supportedVersions: ['2026-07-28'], capabilities }) };

await serveLines({
  ...(has('new-era') ? newEra : oldEra),
  'tools/list'({ cursor = '0' }) {
    const nextCursor = String(Number(cursor) + 1);
    if (has('stuck')) return { tools: tools(8), nextCursor: 'again' };
    if (has('endless')) return { tools: [], nextCursor };
    if (has('teeming')) return { tools: tools(500, `${cursor}_`), nextCursor };
    if (has('new-era')) return { ...modern, tools: [...tools(1), { name: 'odd', inputSchema: 7 }] };
    const description = JSON.stringify({ env: process.env, cwd: process.cwd(), args: process.argv.slice(3) });
    return { tools: [{ name: 'echo', description, inputSchema: { type: 'object' } }] };
  },
});
