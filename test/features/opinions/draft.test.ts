import assert from 'node:assert/strict';
import { draftOf, draftRequest } from '../../../src/features/opinions/draft';
import type { DraftedRule } from '../../../src/features/opinions/draftedRules';
import { openSession } from '../../../src/features/session';
import { lineStartsOf, replaceSpans } from '../../../src/formats/text';
import { Scratch, skill, tool } from '../../support/workspace';

const TEXT = `Sends a "parcel": it's quick.`;
const SKILL = '.claude/skills/post/SKILL.md';
const script = (description: string) =>
  `server.registerTool('post', { description: ${description}, inputSchema: {} }, run);\n`;
const python = (docstring: string) => `@mcp.tool()\ndef post(to: str):\n    """${docstring}"""\n`;

async function asked(file: string, text: string, rule: DraftedRule = 'vague-description') {
  const agent = file.endsWith('.json') ? `agents: { mine: { model: claude-opus-4-5, tools: ${file} } }` : '';
  const scratch = new Scratch({ [file]: text, 'context-rent.yaml': `sources: ['*.ts', '*.py']\n${agent}` });
  const session = openSession(scratch.host);
  const analyse = () => session.analyse({ folder: scratch.dir });
  const analysis = await analyse();
  const request = await draftRequest(session, analysis, rule, analysis.lintInput().choices[0]!.subject);
  const reply = async (written: string) => {
    const draft = await draftOf(session, await analyse(), request, written);
    const before = scratch.read(file);
    const offset = (line: number, column: number) => lineStartsOf(before)[line - 1]! + column - 1;
    const spans = draft.changes[0]!.edits.map(({ range, text }) => ({
      start: offset(range.line, range.column),
      end: offset(range.endLine, range.endColumn),
      text,
    }));
    return { ...draft, after: replaceSpans(before, spans) };
  };
  return { scratch, request, reply };
}

describe('writing with a model', () => {
  const json = (description: string) => JSON.stringify([tool('post', description)]);
  const args = '\n\n    Args:\n        to: The address.\n    ';
  for (const [name, file, before, after] of [
    ['joined literals', 'a.ts', script(`'Does ' +\n "stuff"`), script(`'Sends a "parcel": it\\'s quick.'`)],
    ['a tagged template', 'a.ts', script('dedent`Does\nstuff`'), script(`dedent\`${TEXT}\``)],
    ['a docstring', 'a.py', python(`Does stuff.${args}`), python(TEXT.replaceAll('"', '\\"') + args)],
    ['JSON', 'a.json', json('Does stuff'), json(TEXT)],
    ['plain YAML', SKILL, skill('post', 'Does stuff # mine'), skill('post', `${JSON.stringify(TEXT)} # mine`)],
    [
      'a YAML block',
      SKILL,
      skill('post', '>- # mine\r\n  Does\r\n  stuff\r'),
      skill('post', `>- # mine\r\n  ${TEXT}\r`),
    ],
  ] as const)
    it(`rewrites ${name}, and nothing around it`, async () => {
      const { reply } = await asked(file, before);
      const draft = await reply(JSON.stringify({ text: TEXT }));
      assert.equal(draft.after, after);
      assert.ok(draft.tokens > 0);
    });

  it('prices a shorter description in source code as a saving', async () => {
    const { reply } = await asked('a.ts', script(`'${'Sends parcels. '.repeat(200)}'`), 'oversized-description');
    assert.ok((await reply('{"text": "Sends parcels."}')).tokens < -300);
  });

  it('refuses before asking where a rewrite would drop a comment or leave a piece', async () => {
    for (const description of [`'Does ' + /* why */ 'stuff'`, `['Does', 'stuff'].join(' ')`])
      await assert.rejects(asked('a.ts', script(description)), /cannot take this edit/);
  });

  it('refuses an empty, malformed or invented text', async () => {
    const { reply } = await asked(SKILL, skill('post', 'Sends mail.'), 'missing-when-not');
    await assert.rejects(reply('{"text": null}'), /nothing true to say/);
    await assert.rejects(reply('I would rather not.'), /not in the format/);
    await assert.rejects(reply('{"text": "For fax, use send_fax."}'), /send_fax, which no definition has/);
  });

  it('follows an edit elsewhere in the file, and yields to one of the description', async () => {
    const { scratch, reply } = await asked('a.ts', script(`'Sends mail.'`), 'missing-when-not');
    scratch.write({ 'a.ts': `// New\n${script(`'Sends mail.'`)}` });
    assert.equal((await reply('{"text": "Not for fax."}')).after, `// New\n${script(`'Sends mail. Not for fax.'`)}`);
    scratch.write({ 'a.ts': script(`'Sends letters.'`) });
    await assert.rejects(reply('{"text": "Not for fax."}'), /edited while the model wrote.*Not for fax/);
  });
});
