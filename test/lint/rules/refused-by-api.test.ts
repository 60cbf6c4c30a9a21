import assert from 'node:assert/strict';
import { refusedByApi } from '../../../src/lint/rules/refused-by-api';
import type { Choice } from '../../../src/report/item';
import { resolveModel } from '../../../src/tokens/models';
import { analyse } from '../../support/analyse';
import { ruleTable, tool } from '../../support/ruleTable';
import { Scratch, server } from '../../support/workspace';

const on = (model: string, ...choices: Choice[]) => ({
  choices,
  delivery: { model: resolveModel(model), counter: undefined as never },
});
const [CLAUDE, GPT] = ['claude-opus-4-5', 'gpt-5'];
const union = (name: string) => tool(name, '', {}, { inputSchema: { type: 'object', anyOf: [{ required: ['id'] }] } });
const bareArray = tool('tag', '', { tags: { type: 'array' } });
const bracketed = tool('find', '', { 'ids[]': {} });
const HARM = 'A client that does not repair or drop it fails on every request.';

describe('refused-by-api', () => {
  ruleTable(
    refusedByApi,
    {
      'what only OpenAI refuses, on Claude': on(CLAUDE, bareArray),
      'what only Anthropic refuses, on GPT': on(GPT, bracketed),
      'a model that anyone may host': on('gpt-oss-120b', union('find')),
      'a dot that a client will replace': on(CLAUDE, tool('orders.find', '')),
      'a name at the limit': on(GPT, tool('a'.repeat(128), '')),
      'a half-read schema': on(CLAUDE, { ...union('find'), unread: ['parameters'] }),
    },
    {
      "a server's unions, once": [
        on(CLAUDE, union('find'), union('get')),
        `warning shop/find shop/get @ 3:5-3:11: Anthropic's API refuses shop/find: the schema has "anyOf" at its top level, where it must be one plain object. ${HARM} Likewise 1 other tool: get.`,
      ],
      'a schema of another type': [
        on(GPT, tool('find', '', {}, { inputSchema: { type: 'string' } })),
        `warning shop/find @ 3:5-3:11: OpenAI's API refuses shop/find: the schema must have "type": "object" at its top level. ${HARM}`,
      ],
      "a parameter's name": [
        on(CLAUDE, bracketed),
        `warning shop/find @ 3:5-3:11: Anthropic's API refuses shop/find: the parameter name "ids[]" must have 1 to 64 ASCII letters, digits, "_", "." and "-". ${HARM}`,
      ],
      'an array without items': [
        on(GPT, bareArray),
        `warning shop/tag @ 3:5-3:11: OpenAI's API refuses shop/tag: the array at properties.tags has no "items". ${HARM}`,
      ],
      'a name that starts with a digit': [
        on('gemini-2.5-pro', tool('3d', '')),
        `warning shop/3d @ 3:5-3:11: Google's API refuses shop/3d: the name "3d" must start with a letter or "_", and have only ASCII letters, digits, "_", ".", ":" and "-". ${HARM}`,
      ],
    },
  );

  it("counts the client's prefix, and passes over what the client repairs or drops", async () => {
    const { command, args } = server('a.json');
    const scratch = new Scratch({
      'a.json': [
        { name: 'a'.repeat(126), inputSchema: { type: 'object' } },
        { name: 'find', inputSchema: bracketed.inputSchema },
      ],
      '.mcp.json': { mcpServers: { shop: { command, args } } },
      'opencode.json': { mcp: { shop: { type: 'local', command: [command, ...args] } } },
    });
    const under = (client: string) => analyse(scratch, { client, model: CLAUDE, measure: true });
    assert.ok(!(await under('claude-code')).problems.includes('refused-by-api'));
    const report = await under('opencode');
    assert.match(report.finding('refused-by-api').message, /"shop_a+…" has 131 characters, and the limit is 128/);
    const fixed = await (await report.fix('refused-by-api')).fix('refused-by-api');
    assert.ok(!fixed.problems.includes('refused-by-api'));
  });
});
