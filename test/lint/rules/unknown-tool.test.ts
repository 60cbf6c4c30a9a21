import assert from 'node:assert/strict';
import { fileOfText } from '../../../src/files/tree';
import { unknownTool } from '../../../src/lint/rules/unknown-tool';
import { analyse } from '../../support/analyse';
import { fixed, ruleTable, tool } from '../../support/ruleTable';

const orders = tool('list_orders', 'Lists orders.', { sort_by: { enum: ['create_date'] }, start_at: {} });
const told = (text: string) => ({
  choices: [orders],
  prose: [{ subject: 'AGENTS.md', kind: 'instruction' as const, text, file: fileOfText('/AGENTS.md', text) }],
});

describe('unknown-tool', () => {
  ruleTable(
    unknownTool,
    {
      'a tool that exists': told('Use the `list_orders` tool, or mcp__shop__list_orders.'),
      'a parameter and a value': [orders, tool('a', 'Use start_at, or use create_date.')],
      'code, files and commands': told(
        'Call get_user. Use `list_order()`. See list_order.py. Use the list_order command.',
      ),
      'a code block': told('```\nmcp__shop__gone\n```'),
      'a wildcard': told('Allow mcp__shop__list_*.'),
      'a built-in': { ...told('Use the apply_patch tool.'), builtInTools: ['apply_patch'] },
      'a server that is not set up': told('Use mcp__wiki__search.'),
      'a tool that is off': { ...told('Use the get_stock tool.'), toolsTurnedOff: ['get_stock'] },
      'what an unmeasured server could have': { ...told('Use the get_stock tool.'), unmeasuredServers: ['depot'] },
    },
    {
      'a qualified name': [
        told('Use mcp__shop__gone.'),
        'warning AGENTS.md mcp__shop__gone @ 1:5-1:20: AGENTS.md names mcp__shop__gone, but there is no such tool here.',
      ],
      'a slip': [
        told('Use the `list_order` tool.'),
        'warning AGENTS.md list_order @ 1:10-1:20: AGENTS.md names list_order, but there is no such tool here. Did you mean list_orders?',
      ],
      'a stranger': [
        told('Use the get_stock tool.'),
        'info AGENTS.md get_stock @ 1:9-1:18: AGENTS.md names get_stock, but there is no such tool here.',
      ],
      'a foreign redirect': [
        [orders, tool('a', 'For stock, use get_stock instead.')],
        'hint shop/a get_stock @ 3:5-3:11: shop/a names get_stock, but there is no such tool here.',
      ],
    },
  );

  it("knows every agent's own tools, since agents share their instructions", async () => {
    const { findings } = await analyse({
      'context-rent.yaml': 'agents: { bot: { system: AGENTS.md, tools: tools.json } }',
      'AGENTS.md': 'Use the apply_patch tool, the run_shell_command tool, the get_errors tool or the get_stock tool.',
      'tools.json': [{ name: 'list_orders' }],
    });
    const unknown = findings.filter(({ rule }) => rule === 'unknown-tool').map(({ subjects }) => subjects[1]);
    assert.deepEqual(unknown, ['get_stock']);
  });

  it('corrects every mention of a near miss', () => {
    const text = 'Call mcp__shop__list_order. Then mcp__shop__list_order again.';
    assert.equal(fixed(unknownTool, told(text), text), text.replaceAll('order', 'orders'));
  });
});
