import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { declarationHint, declarationsFor } from '../../src/analysis/undeclared';
import { check } from '../../src/features/ceilings/check';
import { planCeiling } from '../../src/features/ceilings/setCeiling';
import { planOf } from '../../src/features/plan/plan';
import { priceFixes } from '../../src/features/plan/prices';
import { lensesFor } from '../../src/views/lenses';
import { analyse } from '../support/analyse';
import { procedure, prose, Scratch, server, tool } from '../support/workspace';

const YAML = 'context-rent.yaml';
const agent = (system: string, tools: string, more = '') =>
  `agents:\n  desk: { model: claude-opus-4-5, system: [${system}], tools: [${tools}] }\n${more}`;
const python = (name: string, description: string, parameter = 'order_id') =>
  `\n@tool\ndef ${name}(${parameter}: str) -> str:\n    """${description}"""\n`;
const script = (name: string, description: string) =>
  `server.registerTool('${name}', { description: ${description}, inputSchema: { type: 'object', properties: {} } }, run);\n`;
const PROMPT = 'You answer questions about orders.';
const DESK = `from langchain_core.tools import tool\nSYSTEM_PROMPT = """${PROMPT}"""\n${python('get_order', 'Get an order by its id.')}${python('find_order', 'Find an order by its id.')}`;
const FILES = { [YAML]: agent('desk.py#SYSTEM_PROMPT', 'desk.py'), 'desk.py': DESK };

type Report = Awaited<ReturnType<typeof analyse>>;
const lenses = async ({ session, analysis, scratch }: Report, name: string) =>
  (await lensesFor(session, analysis, scratch.path(name))).map(
    ({ line, title }) => `${line}: ${title.replace(/≈?[\d,]+(?= tokens)/, 'N').replace(/ \(.*%\)/, '')}`,
  );
const failures = async ({ session, analysis }: Report) =>
  (await check(session, analysis, {})).failures.map(({ message }) => message);
const reasons = ({ items }: Report) => items.filter(({ tokens }) => tokens === null).map(({ reason }) => reason);

describe('an agent in code', () => {
  it('costs what the same agent costs as files', async () => {
    const code = await analyse(FILES);
    const files = await analyse({
      [YAML]: agent('prompt.md', 'desk.json'),
      'prompt.md': PROMPT,
      'desk.json': code.analysis.items.flatMap((item) => item.tool ?? []),
    });
    assert.deepEqual([code.total, code.complete], [files.total, true]);
    assert.equal(code.item('instruction:desk.py#SYSTEM_PROMPT').text, PROMPT);
    assert.equal(code.item('tool:desk/find_order').source?.line, 10);
  });

  it('mixes globs, code and JSON, counts a tool once, and passes over the other files of a folder', async () => {
    const report = await analyse({
      [YAML]: agent('"prompt.ts#PROMPT"', '"tools/*", tools/a.ts'),
      'prompt.ts': 'export const PROMPT = "Be " + `brief.`;',
      'tools/a.ts': script('ship', '"Ships a parcel."'),
      'tools/b.json': [tool('weigh')],
      'tools/__init__.py': '',
      'tools/README.md': '# Notes',
    });
    assert.deepEqual(report.items.flatMap(({ kind, name }) => (kind === 'tool' ? name : [])).sort(), ['ship', 'weigh']);
    assert.deepEqual([report.complete, report.item('instruction:prompt.ts#PROMPT').text], [true, 'Be brief.']);
  });

  it('counts a tool once, under the key that another file gives it, also while its own file is open', async () => {
    const scratch = new Scratch({
      [YAML]: agent('', 'ship.ts, chat.ts'),
      'ship.ts': `export const shipTool = tool({ description: 'Ships a parcel.', inputSchema: z.object({}) });`,
      'chat.ts': `import { shipTool } from './ship'; streamText({ tools: { ship_parcel: shipTool } });`,
    });
    const report = await analyse(scratch, { openFiles: [scratch.path('ship.ts')] });
    assert.deepEqual(
      report.items.flatMap(({ kind, name }) => (kind === 'tool' ? name : [])),
      ['ship_parcel'],
    );
    assert.deepEqual([report.complete, report.analysis.definedTools, await failures(report)], [true, [], []]);
  });

  for (const [name, opening] of Object.entries({ 'desk.py': 'TOOLS =', 'desk.ts': 'const tools =' })) {
    it(`cuts waste out of a schema that is a literal in ${name}`, async () => {
      const defs = `, "$defs": {"Old": {"type": "string", "description": ${JSON.stringify(prose(12))}}}`;
      const code = (more: string) =>
        `${opening} [{"name": "ship", "description": "Ships a parcel.", "input_schema": {"type": "object", "properties": {"id": {"type": "string"}}${more}}}]\n`;
      const { analysis, apply, scratch } = await analyse({ [YAML]: agent('', name), [name]: code(defs) });
      await apply(analysis.findings().find(({ rule }) => rule === 'schema-waste')!.fixes![0]!.edits);
      assert.equal(readFileSync(scratch.path(name), 'utf8'), code(''));
    });
  }

  it('has one lens for each tool and for the constant, and prices a fix once, when the file is open', async () => {
    const scratch = new Scratch(FILES);
    const report = await analyse(scratch, { openFiles: [scratch.path('desk.py')] });
    assert.deepEqual(
      await lenses(report, 'desk.py'),
      [1, 2, 6, 10].map((line) => `${line}: N tokens every turn`),
    );
    const [fix] = await priceFixes(report.session, report.analysis, report.finding('overlap').fixes!);
    const fixed = await report.apply(fix!.edits);
    assert.equal(fix!.tokens, fixed.total - report.total);
    scratch.write({ 'desk.py': scratch.read('desk.py').replace('____', 'old orders') });
    assert.deepEqual((await analyse(scratch)).problems, []);
  });

  it('is read at a git revision', async () => {
    const scratch = new Scratch(FILES).commit();
    const before = await analyse(scratch);
    scratch.write({ 'desk.py': DESK + python('refund', 'Pays an order back.') });
    assert.equal((await analyse(scratch, { revision: 'HEAD' })).total, before.total);
    assert.ok((await analyse(scratch)).total > before.total);
  });

  it('lints the constant, at the word', async () => {
    const report = await analyse({ ...FILES, 'desk.py': DESK.replace(PROMPT, 'Call the `get_orders` tool first.') });
    await report.fix('unknown-tool');
    assert.equal(report.scratch.read('desk.py'), DESK.replace(PROMPT, 'Call the `get_order` tool first.'));
  });

  it('moves text out of Markdown, and never out of code', async () => {
    const text = `# Desk\n\n${procedure('Releasing a version')}${procedure('Deploying to production')}`;
    const code = `from langchain_core.tools import tool\nPROMPT = """${text}"""\n${python('read_file', 'Reads a file.', 'path')}`;
    const paths = async (system: string) => {
      const { session, analysis } = await analyse({ [YAML]: agent(system, 'a.py'), 'a.py': code, 'a.md': text });
      const { steps, optional } = await planOf(session, analysis);
      return [...steps, ...optional].flatMap(({ edits }) => edits.map(({ path }) => path.slice(-3)));
    };
    assert.deepEqual(await paths('a.py#PROMPT'), []);
    assert.deepEqual([...new Set(await paths('a.md'))], ['.md']);
  });

  describe('with parts that only running shows', () => {
    it('counts the rest, says "at least" and why, judges nothing unread, and can be gated', async () => {
      const report = await analyse({
        [YAML]: agent('a.ts#PROMPT', 'a.ts'),
        'a.ts': `\nconst PROMPT = \`Today is \${today()}.\`;\n${script('ship', '`Ships to ${countries()}.`')}${script('weigh', 'load()')}`,
      });
      assert.deepEqual(reasons(report), [
        'Not measured: part of it is only known at run time.',
        'Not measured: only running the code shows all of the description of ship and weigh.',
      ]);
      assert.deepEqual(
        await lenses(report, 'a.ts'),
        [1, 2, 3, 4].map((line) => `${line}: ≥N tokens every turn`),
      );
      assert.deepEqual([report.findings, await failures(report)], [[], []]);
      assert.equal((await planCeiling(report.session, report.analysis, { reason: 'First' })).key, 'desk');
    });

    it('fails the gate on an entry that gives nothing, unless it is excused', async () => {
      const files = { 'a.py': 'PROMPT = load()\n', [YAML]: agent('a.py#PROMPT', 'a.py') };
      const [prompt, tools] = await failures(await analyse(files));
      assert.match(prompt!, /a\.py#PROMPT: .*without running.*"unmeasured"/);
      assert.match(tools!, /a\.py: .*no tool can be read/);
      const excuses = 'unmeasured: [{ server: a.py#PROMPT, reason: Fetched }, { server: a.py, reason: Generated }]';
      const excused = await analyse({ ...files, [YAML]: files[YAML] + excuses });
      assert.deepEqual([excused.complete, excused.problems, await failures(excused)], [false, [], []]);
    });

    it('names a misspelt constant, and a language that it cannot read', async () => {
      const report = await analyse({ ...FILES, [YAML]: agent('desk.py#SYSTEM_PROMT', 'a.go'), 'a.go': 'package a' });
      const [constant, language] = await failures(report);
      assert.match(constant!, /no constant named "SYSTEM_PROMT"\. Did you mean "SYSTEM_PROMPT"\?/);
      assert.match(language!, /Export them as JSON/);
    });
  });
});

describe('the offer to declare an agent', () => {
  const offers = async (files: object, name = 'desk.py') => {
    const scratch = new Scratch({ [name]: DESK, ...files });
    const report = await analyse(scratch, { openFiles: [scratch.path(name)] });
    return { report, all: await declarationsFor(report.analysis, scratch.path(name)) };
  };

  it('writes the entry with the evident prompt and model, and keeps comments', async () => {
    const { report, all } = await offers({
      [YAML]: '# Ours\nversion: 1\n',
      'desk.py': `${DESK}run("claude-haiku-4-5")`,
    });
    assert.ok((await lenses(report, 'desk.py')).includes('1: Declare an agent to count these 2 tools'));
    const declared = await report.apply(all[0]!.edits);
    assert.match(report.scratch.read(YAML), /^# Ours\n/);
    assert.deepEqual(parse(report.scratch.read(YAML)).agents, {
      desk: { model: 'claude-haiku-4-5', system: ['desk.py#SYSTEM_PROMPT'], tools: ['desk.py'] },
    });
    assert.deepEqual(await declarationsFor(declared.analysis, report.scratch.path('desk.py')), []);
  });

  it('can add the file to the chosen agent, and takes no name twice', async () => {
    const { report, all } = await offers({ [YAML]: 'agents:\n  desk: { tools: a.json }\n', 'a.json': [tool('ping')] });
    await report.apply(all.flatMap(({ edits }) => edits));
    const { agents } = parse(report.scratch.read(YAML));
    assert.deepEqual([agents.desk.tools, agents['desk-2'].tools], [['a.json', 'desk.py'], ['desk.py']]);
  });

  it("stays away from a server's file, a listed source, a test and another agent's file", async () => {
    assert.deepEqual((await offers({ '.mcp.json': { mcpServers: { a: server('desk.py') } } })).all, []);
    assert.deepEqual((await offers({ [YAML]: 'sources: desk.py' })).all, []);
    assert.deepEqual((await offers({}, 'test_desk.py')).all, []);
    const other = await offers({ [YAML]: `client: codex\n${FILES[YAML]}` });
    assert.deepEqual((await lenses(other.report, 'desk.py')).slice(2), ['1: Switch to desk: N tokens']);
  });

  it('says in the report that it found no prompt', async () => {
    const hints = async (text: string) => (await declarationHint((await analyse({ 'desk.py': text })).analysis)).join();
    assert.match(await hints(python('refund', 'Pays back.')), /prompt was not found/);
    assert.doesNotMatch(await hints(DESK), /prompt was not found/);
  });

  it('is one line of the report, in a folder without configuration only', async () => {
    const scratch = new Scratch({ 'src/desk.py': DESK, '.venv/more.py': DESK + python('refund', 'Pays back.') });
    const [hint = ''] = await declarationHint((await analyse(scratch)).analysis);
    assert.match(hint, /^src\/desk\.py defines 2 tools\./);
    const declared = await analyse(scratch.write({ [YAML]: hint.slice(hint.indexOf('agents:')) }));
    assert.deepEqual(
      [declared.client, declared.complete, await declarationHint(declared.analysis)],
      ['desk', true, []],
    );
  });
});
