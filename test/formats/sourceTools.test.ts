import assert from 'node:assert/strict';
import { Disk } from '../../src/files/disk';
import { fileOfText } from '../../src/files/tree';
import { sourceReaderFor } from '../../src/formats/source';
import { appendSentence } from '../../src/formats/stringSite';

const read = async (language: string, text: string) => {
  const file = fileOfText(`/server.${language}`, text);
  return (await sourceReaderFor([file.path])).tools(file, new Disk().view())!.tools;
};

describe('tools in source code', () => {
  for (const [language, text] of [
    ['ts', `server.tool('find', 'Finds ' + "notes.", {}, run)`],
    ['ts', 'const WHAT = "notes"; s.registerTool("find", { description: `Finds ${WHAT}.` }, run)'],
    ['ts', 'const description = dedent`\n  Finds notes.\n`; s.addTool({ name: "find", description })'],
    ['js', `const tools = { find: tool({ description: 'Finds notes.', inputSchema: z.object({}) }) }`],
    ['js', `tool(async () => 1, { name: 'find', description: 'Finds notes.' }); if (`],
    ['ts', `enum N { A = 'find' }\nx = [{ name: N.A, description: 'Finds notes.', parameters: { type: 'object' } }]`],
    ['py', `@mcp.tool()\r\ndef find(q):\r\n    """Finds notes.\r\n    """\r\n`],
    [
      'py',
      `W = "notes"\n@function_tool(name_override="find", description_override=(r"Finds " f"{W}."))\ndef f(): pass\n`,
    ],
    ['py', `def find():\n    'Finds notes.'\nmcp.add_tool(find)\n`],
    ['py', `Tool(name="find", description=dedent("""\n  Finds notes.\n"""), inputSchema={})\n`],
    ['py', `T = {"name": "find", "description": "Finds notes.", "input_schema": {}}\n`],
  ] as const) {
    it(`reads and extends ${JSON.stringify(text)}`, async () => {
      const [tool, ...others] = await read(language, text);
      assert.deepEqual([tool?.definition.name, tool?.definition.description, others], ['find', 'Finds notes.', []]);
      assert.ok(tool?.site);
      const edit = appendSentence(tool.site, "Don't use `grep`.");
      const [after] = await read(language, text.slice(0, edit.start) + edit.text + text.slice(edit.end));
      assert.equal(after?.definition.description, "Finds notes. Don't use `grep`.");
    });
  }

  it('adds to a docstring before its arguments', async () => {
    const text = '@tool\ndef find(q):\n    """Finds.\n\n    Args:\n        q: Words.\n    """\n';
    assert.equal((await read('py', text))[0]?.site?.insertAt, text.indexOf('\n\n'));
  });

  it('reads a schema from a signature', async () => {
    const limit = { type: 'integer', maximum: 9, default: 5, description: 'Rows' };
    const schema = { type: 'object', properties: { q: { type: 'string' }, limit }, required: ['q'] };
    const python =
      '@tool\ndef a(ctx: Context, q: str, limit: Annotated[int, Field(le=9, description="Rows")] = 5): pass\n';
    assert.deepEqual((await read('py', python))[0]?.definition.inputSchema, schema);
  });

  it('gives no site for a shared constant', async () => {
    const tools = await read('ts', `const D = 'Finds.'; s.tool('a', D, f); s.tool('b', D + ' More.', f)`);
    assert.deepEqual(
      tools.map(({ site }) => site?.value),
      [undefined, 'Finds. More.'],
    );
  });

  it('marks unknown descriptions, and leaves out things that are not tools', async () => {
    const text = `s.tool('a', imported, {}, f); s.registerPrompt('p', { description: 'P' }, f);
      x = { name: 'cli', description: 'C', parameters: ['<file>'] }; s.tool('b', 'Half`;
    assert.deepEqual(
      (await read('ts', text)).map(({ definition, unread }) => [definition.name, unread]),
      [
        ['a', ['description']],
        ['b', ['description', 'parameters']],
      ],
    );
  });
});
