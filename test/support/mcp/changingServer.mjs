// A stdio MCP server whose tools depend on the client: node changingServer.mjs HABIT REPORT [WORD...]
// It has a tool for each capability that is announced, and asks what each invites. REPORT gets what it was given.
// With the habit "late" one more tool follows the first listing, and with "restless" one follows every listing.
import fs from 'node:fs';
import process from 'node:process';
import readline from 'node:readline';
import { setTimeout } from 'node:timers';

const [habit, report, ...words] = process.argv.slice(2);
const seen = { words, setting: process.env.SETTING, answers: {} };
const names = ['always'];
const QUESTIONS = {
  roots: { method: 'roots/list' },
  elicitation: {
    method: 'elicitation/create',
    params: { message: 'Which garden?', requestedSchema: { type: 'object', properties: {} } },
  },
  sampling: { method: 'sampling/createMessage', params: { messages: [], maxTokens: 1 } },
};
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function add(name) {
  names.push(name);
  send({ method: 'notifications/tools/list_changed' });
}

let listings = 0;
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === 'initialize') {
    seen.capabilities = params.capabilities;
    const [capabilities, serverInfo] = [{ tools: { listChanged: true } }, { name: 'garden', version: '1' }];
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities, serverInfo } });
  } else if (method === 'notifications/initialized') {
    for (const [name, question] of Object.entries(QUESTIONS).filter(([name]) => seen.capabilities[name])) {
      names.push(`with_${name}`);
      if (habit === 'late') send({ id: name, ...question });
    }
  } else if (method === 'tools/list') {
    const tools = names.map((name) => ({ name, description: 'A garden job.', inputSchema: { type: 'object' } }));
    send({ id, result: { tools } });
    if (habit === 'restless') add(`extra_${listings}`);
    if (habit === 'late' && listings === 0) setTimeout(() => add('late'), 100);
    listings++;
  } else if (!method) seen.answers[id] = result ?? { refused: error.code };
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
  if (seen.capabilities) fs.writeFileSync(report, JSON.stringify(seen));
}
