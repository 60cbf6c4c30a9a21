import assert from 'node:assert/strict';
import { fileOfText } from '../../../src/files/tree';
import { schemaWaste } from '../../../src/lint/rules/schema-waste';
import type { Choice } from '../../../src/report/item';
import { resolveModel } from '../../../src/tokens/models';
import { analyse } from '../../support/analyse';
import { check, fixed, ruleTable, tool } from '../../support/ruleTable';
import { Scratch, server } from '../../support/workspace';

/** Ten tokens for each character of the schema, so that a short example is worth a finding. */
const counter: any = {
  text: (text: string) => text.length * 10,
  tool: (sent: any) => JSON.stringify(sent.inputSchema).length * 10,
  exact: true,
  label: 'size',
};
const input = (...choices: Choice[]) => ({ choices, delivery: { counter, model: resolveModel('claude-opus-4-5') } });
const foreign = (inputSchema: any, name = 'find') => tool(name, 'Finds.', {}, { inputSchema });
const written = (inputSchema: any, text = JSON.stringify(inputSchema), name = 'tools.json'): Choice => {
  const file = fileOfText(`/project/${name}`, text);
  const schemaSite = /json|yaml/.test(name) ? { file, keys: [] } : { file, start: 0, end: text.length };
  return { ...foreign(inputSchema), schemaSite };
};
const orNull = (schema: object) => ({ properties: { a: { anyOf: [schema, { type: 'null' }] } } });
const $schema = 'http://json-schema.org/draft-07/schema#';
const shared = { properties: { id: { description: 'The number of the order, as printed on the receipt.' } } };

describe('schema-waste', () => {
  ruleTable(
    schemaWaste,
    {
      'definitions that are used through another': input(
        written({ items: { $ref: '#/$defs/A' }, $defs: { A: { $ref: '#/$defs/B' }, B: { type: 'string' } } }),
      ),
      'a reference by anchor': input(written({ items: { $ref: '#a' }, $defs: { A: { $anchor: 'a' } } })),
      'a dialect that matters': input(written({ $schema, items: [{ type: 'string' }] })),
      'an enum or null': input(written(orNull({ type: 'string', enum: ['x'] }))),
      'a parameter that is named title': input(written({ properties: { title: { default: { title: 'Title' } } } })),
      'a small share': input(written({ additionalProperties: true, description: 'x'.repeat(1000) })),
      'a small share of a server that is read in part': input(written({ $schema }), {
        ...foreign({ description: 'x'.repeat(3000) }, 'cancel'),
        unread: ['parameters'],
      }),
      "what an SDK adds to the user's code": input({
        ...foreign({ $schema, additionalProperties: false, ...orNull({ type: 'string' }) }),
        isForeign: false,
      }),
      'a half-read schema': input({ ...written({ $schema }), unread: ['parameters'] }),
    },
    {
      'definitions that only refer to each other': [
        input(written({ type: 'object', $defs: { A: { $ref: '#/$defs/B' }, B: { $ref: '#/$defs/A' } } })),
        'info shop/find @ 1:18-1:25: shop spends 600 tokens (78%) on "$defs" that nothing refers to (A and B), in find. Give each tool only the definitions that it uses.',
      ],
      'repeated text': [
        input(foreign(shared), foreign(shared, 'cancel')),
        'info shop/cancel @ 3:5-3:11: shop spends up to 670 tokens (37%) on parameter descriptions that another tool already has, such as "The number of the order, as printed on the receipt.", in cancel. Shorten them, or explain a shared parameter once, in the instructions.',
      ],
      'a closed object': [
        input(written({ type: 'object', additionalProperties: false })),
        'info shop/find @ 1:18-1:40: shop spends up to 290 tokens (63%) on "additionalProperties": false, in find. It can go only if the handlers refuse unknown keys themselves and no strict mode needs it.',
      ],
      'a long enum': [
        input(written({ properties: { day: { enum: Array.from({ length: 31 }, (_, day) => day) } } })),
        'info shop/find @ 1:23-1:29: shop spends up to 910 tokens (78%) on enums of over 20 values (day), in find. Where the values follow a standard that models know, name it and check the value in the handler.',
      ],
      "a little on someone else's server": [
        input(foreign(orNull({ type: 'string' }))),
        'hint shop/find @ 3:5-3:11: shop spends 190 tokens (29%) on "anyOf" that only adds null to a type, in find.',
      ],
    },
  );

  it('lists each place of a repeated text, the first included', () => {
    const [{ related }]: any = check(
      schemaWaste,
      input(written(shared), foreign(shared, 'cancel'), foreign({}, 'ping')),
    );
    assert.deepEqual(
      related.map(({ message, source }: any) => `${message} ${source.line}:${source.column}`),
      ['id of find 1:22', 'id of cancel 3:5'],
    );
  });

  it('advises on a generated part only where it knows the SDK', () => {
    const message = (choice: Choice) => check(schemaWaste, input(choice))[0]!.message;
    assert.match(message(foreign({ title: 'findArguments' })), /override list_tools\(\)/);
    assert.match(message({ ...foreign({ title: 'findArguments' }), isForeign: false }), /override list_tools/);
    assert.match(message(foreign({ $schema })), /in find\.$/);
    assert.match(message(written({ $schema })), /Leave them out\.$/);
  });

  it('counts no tool where the waste is too short to be reported', () => {
    const delivery = {
      ...input().delivery,
      counter: { ...counter, text: () => 8, tool: () => assert.fail('counted') },
    };
    const choices = [foreign({ additionalProperties: false }), foreign({ additionalProperties: false }, 'cancel')];
    assert.deepEqual(check(schemaWaste, { choices, delivery }), []);
  });

  const typed = { $schema, type: 'object' };
  const list = orNull({ type: 'array', uniqueItems: true });
  for (const [name, schema, before, after] of [
    [
      'tools.json',
      typed,
      `{\r\n  "type": "object", // Ours.\r\n  "$schema": "${$schema}"\r\n}`,
      '{\r\n  "type": "object" // Ours.\r\n}',
    ],
    [
      'tools.yaml',
      typed,
      `# Ours.\n$schema: ${$schema}\ntype: object # Always.\n`,
      '# Ours.\ntype: object # Always.\n',
    ],
    ['tools.ts', typed, `{ type: 'object' as const, $schema: '${$schema}' }`, "{ type: 'object' as const }"],
    [
      'tools.py',
      list,
      `{'properties': {'a': {'anyOf': [{'type': 'array', 'uniqueItems': True}, {'type': 'null'}]}}}`,
      `{'properties': {'a': {'type': ['array', 'null'], 'uniqueItems': True}}}`,
    ],
  ] as const)
    it(`keeps the comments and layout of ${name}`, () =>
      assert.equal(fixed(schemaWaste, input(written(schema, before, name)), before), after));

  for (const [title, name, schema, text] of [
    ['a comment would go', 'tools.json', { $defs: { A: {} } }, '{"$defs": {/* For later. */ "A": {}}}'],
    ['a comment in YAML would go', 'tools.yaml', { $defs: { A: {} } }, '$defs:\n  # For later.\n  A: {}\n'],
    ['a spread may bring the key back', 'tools.ts', typed, `{ ...base, $schema: '${$schema}' }`],
    ['a cast would be left behind', 'tools.ts', typed, `{ $schema: '${$schema}' as const, type: 'object' }`],
    [
      'an alias shares the text',
      'tools.yaml',
      { properties: { name: { title: 'Name' }, b: { title: 'Name' } } },
      'properties:\n  name: &name { title: Name }\n  b: *name\n',
    ],
  ] as const)
    it(`has no fix where ${title}`, () =>
      assert.deepEqual(
        check(schemaWaste, input(written(schema, text, name))).map(({ fixes }) => fixes),
        [undefined],
      ));
});

describe('schema-waste in a project', () => {
  const $defs = { Address: { type: 'string', description: 'A street, a town and a postal code. '.repeat(30) } };
  const tools = Array.from({ length: 10 }, (_, index) => ({
    name: `step${index}`,
    description: `Does step ${index}.`,
    inputSchema: { type: 'object', properties: { id: { type: 'string' } }, $defs },
  }));
  const waste = (report: { findings: readonly any[] }) => report.findings.filter(({ rule }) => rule === 'schema-waste');

  it('saves what it promises', async () => {
    const report = await analyse({ 'context-rent.yaml': 'agents: { mine: { tools: a.json } }', 'a.json': tools });
    const { saves, severity, bugReport, fixes } = report.finding('schema-waste');
    const after = await report.fix('schema-waste');
    assert.deepEqual([severity, bugReport, fixes![0]!.safe], ['warning', undefined, true]);
    assert.deepEqual([report.total - after.total, waste(after)], [saves, []]);
  });

  it('follows what each client sends', async () => {
    const { command, args } = server('a.json');
    const scratch = new Scratch({
      'a.json': tools,
      '.mcp.json': { mcpServers: { shop: { command, args } } },
      'opencode.json': { mcp: { shop: { type: 'local', command: [command, ...args] } } },
    });
    const found = async (client: string, model: string) =>
      waste(await analyse(scratch, { client, model, measure: true }));
    const [deferred] = await found('claude-code', 'claude-opus-4-5');
    assert.deepEqual([deferred.severity, deferred.fixes], ['hint', undefined]);
    assert.match(deferred.message, /paid once it is loaded/);
    const [upfront] = await found('opencode', 'claude-opus-4-5');
    assert.match(upfront.message, /paid on every turn/);
    assert.match(upfront.bugReport, /^The tool definitions of shop take .*\n- .*"\$defs".*\n.*as OpenCode sends them/);
    assert.deepEqual(await found('opencode', 'gpt-5'), []);
  });

  it('prints the places of a repeated text', async () => {
    const properties = { id: { description: 'The number of the order, as printed on the receipt. '.repeat(9) } };
    const scratch = new Scratch({
      'context-rent.yaml': 'agents: { mine: { tools: a.json } }',
      'a.json': ['pack', 'ship'].map((name) => ({ name, inputSchema: { type: 'object', properties } })),
    });
    assert.match(
      (await scratch.cli('lint')).stdout,
      /waste\]\n {2}a.json:\d+: id of pack\n {2}a.json:\d+: id of ship\n/,
    );
  });

  it('reports only the text of a server in zod, where it is written', async () => {
    const id = `const id = z.string().describe('${'The number of the order, as on the receipt. '.repeat(9)}');`;
    const tool = (name: string) => `server.tool('${name}', 'Does ${name}.', { id }, async () => ({}));`;
    const head = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nimport { z } from 'zod';";
    const code = [head, "const server = new McpServer({ name: 'shop' });", id, ...['pack', 'ship', 'bill'].map(tool)];
    const { stdout } = await new Scratch({ 'shop.ts': code.join('\n') }).cli('lint', '--all');
    assert.equal(stdout.match(/\[schema-waste\]/g)?.length, 1);
    assert.match(stdout, /shop.ts:4: id of pack, id of ship and id of bill\n/);
  });

  it('prices a catalog, and sums it up once for a bug report', async () => {
    const scratch = new Scratch({ 'a.json': tools });
    const [{ saves, fixes }] = waste((await scratch.cli('lint', '--catalog', 'a.json', '--json')).json);
    assert.deepEqual([saves > 2000, fixes[0].tokens], [true, -saves]);
    assert.match(
      (await scratch.cli('lint', '--catalog', 'a.json')).stdout,
      /bug report:\n\n {2}The tool definitions of a/,
    );
  });
});
