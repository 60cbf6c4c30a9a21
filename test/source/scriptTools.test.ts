import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { zodToJsonSchema } from 'zod-to-json-schema';
import * as zod3 from 'zod/v3';
import * as zod4 from 'zod/v4';
import { Disk } from '../../src/files/disk';
import { readIfPossible } from '../../src/files/tree';
import { sourceReaderFor } from '../../src/source';

/** What each of the files gives, in their order. */
async function read(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'script-tools-'));
  try {
    const paths = Object.entries(files).map(([name, text]) => {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
      return join(root, name);
    });
    const [reader, tree] = [await sourceReaderFor(paths), new Disk().view()];
    return reader.toolsTogether(
      paths.map((path) => readIfPossible(tree, path)!),
      tree,
    );
  } finally {
    rmSync(root, { recursive: true });
  }
}
const one = async (text: string) => (await read({ 'a.ts': text }))[0]!;
const SHAPE = '{ bed: z.string() }';
const PARTS = `description: 'Digs a bed.', inputSchema: z.object(${SHAPE})`;

describe('tools in TypeScript', () => {
  it('reads a string that a backslash continues past a CRLF', async () => {
    const { tools, gaps } = await one(`// C:\\\r\ns.tool('dig', 'Digs \\\r\na bed.', ${SHAPE}, f);\r\n`);
    assert.deepEqual([tools[0]!.definition.description, tools[0]!.unread, gaps], ['Digs a bed.', [], []]);
  });

  for (const [style, text] of Object.entries({
    'a helper with a title': `const add = (name, title, description, shape) => s.registerTool(name, { title, description, inputSchema: shape }, f);
      add('dig', 'Dig', 'Digs a bed.', ${SHAPE});`,
    'a closure with options': `function start(s) { function reg({ key, text, shape = {} }) { s.tool(key, text, shape, f); }
      reg({ key: 'dig', text: 'Digs a bed.', shape: ${SHAPE} }); }`,
    'a table in a loop': `const rows = [['dig', 'Digs']]; for (const [n, verb] of rows) s.tool(n, \`\${verb} a bed.\`, ${SHAPE}, f);`,
    'a keyed table': `const all = { dig: { ${PARTS} } }; Object.entries(all).forEach(([n, c]) => s.registerTool(n, c, f));`,
    'a prefix at registration': `const tools = [{ name: 'ig', ${PARTS} }]; for (const t of tools) s.registerTool('d' + t.name, t, f);`,
    'a factory': `export const dig = ({ session }) => tool({ ${PARTS}, execute });`,
    'a key in a tool set': `const digTool = tool({ ${PARTS} }); streamText({ tools: { dig: digTool } });`,
    'a class': `class DigTool extends Base { static toolName = 'dig'; get description() { return 'Digs a bed.'; } argsShape = ${SHAPE}; }`,
    'a base class': `class BaseTool { constructor(public name, public description, public schema) {} }
      class Dig extends BaseTool { constructor() { super('dig', 'Digs a bed.', z.object(${SHAPE})); } }`,
    'a nested definition': `const c = defineTool({ schema: { name: 'dig', ${PARTS} }, handle() {} });`,
  })) {
    it(`reads ${style}`, async () => {
      const { tools, gaps } = await one(text);
      assert.deepEqual(
        tools.map(({ definition: d, unread }) => [d.name, d.description, d.inputSchema.properties, unread]),
        [['dig', 'Digs a bed.', { bed: { type: 'string' } }, []]],
      );
      assert.deepEqual(gaps, []);
    });
  }

  it('leaves out forms, steps, toolbars, commands, prompts and calls', async () => {
    const found = await one(`const form = { name: 'signup', inputSchema: z.object(${SHAPE}) };
      createStep({ id: 'resize', ${PARTS}, execute() {} });
      toolbar.addTool({ id: 'eraser', description: 'Rubs out.', icon: 'a.svg' });
      const commands = { list_tools: { description: 'Lists them.', args: {} } };
      s.prompt('plan', 'Plans a bed.', ${SHAPE}, () => 1);
      track_tool('dug', { ...details }); bridgeCallTool('dig', { ...args }, options);
      client.callTool({ name: 'dig', arguments: {} }); vscode.lm.registerTool('dig', { invoke() {} });`);
    assert.deepEqual(found, { tools: [], gaps: [] });
  });

  it('follows imports, and reports a tool once, where it is described', async () => {
    const found = await read({
      'src/main.ts': `import dig from './dig.js'; s.registerTool(dig.name, dig, f);`,
      'src/dig.ts': `import { Name, paging } from '@/shared'; export default { name: Name.Dig, description: 'Digs.', inputSchema: { ...paging.shape } };`,
      'src/shared/index.ts': `export * from './names'; export const paging = z.object({ page: z.number() });`,
      'src/shared/names.ts': `export enum Name { Dig = 'dig' }`,
      'package.json': '{}',
    });
    assert.deepEqual(
      found.flatMap((file, index) => file!.tools.map(({ definition: d }) => [index, d.name, d.inputSchema.required])),
      [[1, 'dig', ['page']]],
    );
  });

  it('reads a file that never says so, if it imports a helper that makes tools', async () => {
    const [found] = await read({
      'app/beds/dig.ts': `import { define } from '../lib'; define({ name: 'dig', description: 'Digs.', takes: ${SHAPE} });`,
      'app/lib/index.ts': `export * from './define';`,
      'app/lib/define.ts': `export function define(a) { s.tool(a.name, a.description, a.takes, f); }`,
    });
    assert.deepEqual(found?.tools[0]?.definition.inputSchema.required, ['bed']);
  });

  it('follows a helper inside its own arguments, and ends on recursion', async () => {
    const { tools } = await one(`const loud = (t) => t + '!'; const more = (t) => more(t) + more(t) + more(t);
      s.tool('dig', loud(loud('Digs')), {}, f); s.tool('sow', more('Sows'), {}, f);`);
    assert.deepEqual([tools[0]?.definition.description, tools[1]?.unread], ['Digs!!', ['description']]);
  });

  it('makes no tool of an adapter whose result gets a computed key', async () => {
    const { tools, gaps } = await one(`const adapt = (t) => tool({ description: t.text, inputSchema: t.shape });
      tools[key] = adapt(load());`);
    assert.deepEqual([tools, gaps.length], [[], 1]);
  });

  const namesIn = async (files: Record<string, string>) =>
    (await read(files)).flatMap((file) => file!.tools.map(({ definition }) => definition.name));

  for (const [style, text] of Object.entries({
    'a key': `import { digTool } from './tools'; streamText({ tools: { dig: digTool({ depth: 1 }) } });`,
    'a shorthand key': `import { digTool as dig } from './tools/dig'; const tools = { ...(deep ? { dig } : {}) };`,
    'a default import': `import made from './tools/dig'; const mine = made(); const TOOLS = { 'dig': logged(mine) };`,
    'a namespace': `import * as all from './tools'; tools['dig'] = all.digTool();`,
    'an assignment': `const { digTool } = await import('./tools/dig'); tools.dig = tools.dig ?? digTool(a);`,
    'a switch': `import { digTool } from './tools'; function toolFor(n) { switch (n) { case 'dig': return digTool(); } }`,
    'a table of imports': `const toolLoaders = { dig: () => import('./tools/dig').then((m) => m.digTool) };`,
  })) {
    it(`names a tool once by ${style} in another file`, async () => {
      const dig = `export function digTool(a) { const made = tool({ ${PARTS} }); return made; } export default digTool;`;
      const files = { 'tools/dig.ts': dig, 'tools/index.ts': `export * from './dig';`, 'chat.ts': text };
      assert.deepEqual(await namesIn(files), ['dig']);
    });
  }

  it("lets a key override Mastra's id, but no name, and no namesake in another file", async () => {
    const names = await namesIn({
      'a.ts': `import { createTool } from '@mastra/core'; export const a = createTool({ id: 'the-id', ${PARTS} });`,
      'b.ts': `export const b = tool({ name: 'own', ${PARTS} }); export const a = tool({ ${PARTS} });`,
      'c.ts': `import { a } from './a'; import { b } from './b'; new Agent({ tools: { dig: a, rake: b } });`,
    });
    assert.deepEqual(names, ['dig', 'own', 'a']);
  });

  it('leaves an empty shape open, as the MCP SDK does with either zod', async () => {
    const [found] = await read({
      'a.ts': `s.tool('a', 'Digs.', {}, f)`,
      'package.json': '{"dependencies":{"zod":"3"}}',
    });
    assert.deepEqual(Object.keys(found!.tools[0]!.definition.inputSchema), ['$schema', 'type', 'properties']);
  });

  const schema = `z.object({ a: z.string().email().nullish(), b: z.number().int().max(60 * 2).default(5).describe('B') })
    .extend({ c: z.record(z.string(), z.enum(['x', 'y'])), d: z.union([z.literal(1), z.array(z.string().regex(/a+/))]) }).partial({ c: true })`;
  const sent = async (text: string) => (await one(text)).tools[0]!.definition.inputSchema;
  const built = (name: string, library: unknown, text: string) => new Function(name, `return ${text}`)(library);
  const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

  it('gives the schema that each library gives', async () => {
    const using = (from: string) => `import { z } from '${from}'; s.registerTool('a', { inputSchema: ${schema} }, f)`;
    assert.deepEqual(await sent(using('zod/v3')), plain(zodToJsonSchema(built('z', zod3, schema))));
    assert.deepEqual(
      await sent(using('zod/v4')),
      plain(zod4.toJSONSchema(built('z', zod4, schema), { io: 'input', target: 'draft-7' })),
    );
    const piped = `v.object({ a: v.optional(v.pipe(v.number(), v.maxValue(4)), 3), b: v.picklist(['x']) })`;
    assert.deepEqual(
      await sent(`s.registerTool('a', { inputSchema: ${piped} }, f)`),
      toJsonSchema(built('v', v, piped)),
    );
  });

  it('marks what is half read, and tools without a known name', async () => {
    const { tools, gaps } = await one(`let text = 'Digs.'; if (deep) text += ' Deeply.';
      s.tool('dig', text, { ...more, bed: z.string() }, f);
      for (const t of await client.listTools()) s.registerTool(t.name, { description: t.description }, f);`);
    assert.deepEqual(
      tools.map(({ definition: d, unread }) => [d.description, d.inputSchema.required, unread]),
      [['Digs.', ['bed'], ['description', 'parameters']]],
    );
    assert.equal(gaps.length, 1);
  });

  it('points at a schema only where it is plain data', async () => {
    const json = `{ type: 'object', properties: { a: { type: 'number', minimum: -1 } } }`;
    const text = `const tools = [{ name: 'a', inputSchema: ${json} }, { name: 'b', inputSchema: { type: 'object', properties } }]`;
    const spans = (await one(text)).tools.map(({ schemaSpan: span }) => span && text.slice(span.start, span.end));
    assert.deepEqual(spans, [json, undefined]);
  });

  it("reads an extension's manifest", async () => {
    const contributes = { languageModelTools: [{ name: 'dig', modelDescription: 'Digs.' }] };
    const [found] = await read({ 'package.json': JSON.stringify({ contributes }) });
    assert.equal(found?.tools[0]?.site?.value, 'Digs.');
  });

  it("takes a manifest's description from its translations", async () => {
    const contributes = { languageModelTools: [{ name: 'dig', modelDescription: '%dig%' }] };
    const [found] = await read({
      'package.json': JSON.stringify({ contributes }),
      'package.nls.json': '{"dig":"Digs."}',
    });
    assert.deepEqual([found?.tools[0]?.definition.description, found?.tools[0]?.unread], ['Digs.', []]);
  });

  it('refuses a schema that doubles at every level', async () => {
    const levels = Array.from({ length: 22 }, (_, n) => `const s${n + 1} = z.object({ a: s${n}, b: s${n} });`);
    const text = `const s0 = z.string(); ${levels.join('')} s.registerTool('a', { inputSchema: s22 }, f)`;
    assert.equal(await one(text), undefined);
  });
});
