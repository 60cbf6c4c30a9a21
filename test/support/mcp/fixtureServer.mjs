// A stdio MCP server that serves a JSON file: node fixtureServer.mjs catalog.json [marker]
// The file is a list of tools, or { tools, name?, instructions?, prompts?, resources?, pageSize?, delayMs? }.
// Tools are served exactly as written. The marker file gains a line at every start.
import fs from 'node:fs';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveLines } from './lines.mjs';

const [catalog, marker] = process.argv.slice(2);
if (marker) fs.appendFileSync(marker, `${process.pid}\n`);
const parsed = JSON.parse(fs.readFileSync(catalog, 'utf8'));
const {
  tools = [],
  name = 'fixture',
  instructions,
  prompts,
  resources,
  pageSize,
  delayMs = 0,
} = Array.isArray(parsed) ? { tools: parsed } : parsed;

await serveLines({
  async initialize({ protocolVersion }) {
    await sleep(delayMs);
    const capabilities = { tools: {}, prompts: prompts && {}, resources: resources && {} };
    return {
      protocolVersion,
      capabilities,
      serverInfo: { name, version: '1.0.0' },
      instructions: instructions ?? undefined,
    };
  },
  ping: () => ({}),
  'tools/list'({ cursor = 0 }) {
    const end = Number(cursor) + (pageSize ?? tools.length);
    return { tools: tools.slice(Number(cursor), end), nextCursor: end < tools.length ? String(end) : undefined };
  },
  'prompts/list': () => ({ prompts: prompts ?? [] }),
  'resources/list': () => ({ resources: resources ?? [] }),
  'resources/templates/list': () => ({ resourceTemplates: [] }),
});
