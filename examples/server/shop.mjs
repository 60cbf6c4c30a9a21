// A stdio MCP server that lists the tools of tools.json. There is no shop behind it, so calls fail and say so.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const PROTOCOL_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];

const methods = new Map(
  Object.entries({
    initialize: (params) => ({
      protocolVersion: PROTOCOL_VERSIONS.find((known) => known === params?.protocolVersion) ?? PROTOCOL_VERSIONS[0],
      capabilities: { tools: {} },
      serverInfo: { name: 'shop', version: '1.0.0' },
      instructions: 'Tools for the orders, customers and tickets of Copper Larder. Amounts are in pence.',
    }),
    ping: () => ({}),
    'tools/list': () => ({ tools: JSON.parse(readFileSync(new URL('../tools.json', import.meta.url), 'utf8')) }),
    'tools/call': () => ({ isError: true, content: [{ type: 'text', text: 'This example shop holds no data.' }] }),
  }),
);

function answer(line) {
  let id = null;
  try {
    const request = JSON.parse(line);
    id = request.id;
    const method = methods.get(request.method);
    return method ? { id, result: method(request.params) } : { id, error: { code: -32601, message: 'Unknown method' } };
  } catch (error) {
    return { id, error: { code: id === null ? -32700 : -32603, message: error.message } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = answer(line);
  // A notification has no id and gets no reply.
  if (reply.id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', ...reply }));
}
