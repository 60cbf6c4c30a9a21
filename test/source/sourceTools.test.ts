import assert from 'node:assert/strict';
import { Disk } from '../../src/files/disk';
import { fileOfText } from '../../src/files/tree';
import { sourceReaderFor } from '../../src/source';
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
