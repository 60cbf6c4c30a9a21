import assert from 'node:assert/strict';
import { startCountingApi } from '../support/countingApi';
import { prose, Scratch, server, tool } from '../support/workspace';

const CATALOG = [tool('a_long_name_for_a_light_tool'), tool('dig', prose(8), ['depth']), tool('rake', prose(2))];
const ORDER = ['dig', 'rake', 'a_long_name_for_a_light_tool'];
const code = (name: string, description = `'Runs ${name}.'`) =>
  `server.registerTool('${name}', { description: ${description}, inputSchema: {} }, run);\n`;
const names = (tools: any[]) => tools.map(({ name }) => name);
const measured = (files = {}) =>
  new Scratch({ '.mcp.json': { mcpServers: { shed: server('shed.json') } }, 'shed.json': CATALOG, ...files });

describe('context-rent tools', function () {
  this.timeout(60_000);

  it('ranks catalogs, splits each cost, and agrees with report and weigh', async () => {
    const scratch = new Scratch({
      'shed.json': CATALOG,
      'pond.json': { tools: [tool('fill'), { name: 'guide', kind: 'skill', description: 'Guides.' }] },
      'context-rent.yaml': 'version: 1\nagents: { bot: { tools: [shed.json] } }\n',
    });
    const { json } = await scratch.cli('tools', '--catalog', 'shed.json', '--catalog', 'pond.json', '--json');
    assert.deepEqual(names(json.tools), [...ORDER, 'fill']);
    assert.deepEqual(names(json.servers), ['shed', 'pond']);
    assert.equal(json.servers[0].tokens + json.servers[1].tokens, json.total);
    for (const it of json.tools) assert.ok(it.prose > 0 && it.structure > 0 && it.prose + it.structure === it.tokens);

    const shed = json.tools.slice(0, 3);
    const { items } = (await scratch.cli('report', '--json')).json;
    for (const { name, tokens } of shed) assert.equal(items.find((it: any) => it.name === name).tokens, tokens);
    const own = (await scratch.cli('tools', '--json')).json;
    assert.deepEqual([own.tools, own.globs], [shed, [{ pattern: 'shed.json', files: 1, tools: 3 }]]);
    const weighed = (await scratch.cli('weigh', '--catalog', 'shed.json', '--name', 'shed2', '--json')).json;
    const figures = (tools: any[]) => tools.map((it) => [it.name, it.tokens, it.prose]);
    assert.deepEqual([weighed.tools, figures(weighed.toolCosts)], [3, figures(shed)]);
  });

  it('shows where a heavy tool spends its tokens, in rows that add up', async () => {
    const text = (size: number) => ({ type: 'string', description: prose(size) });
    const soil = { anyOf: [{ type: 'object', properties: { clay: text(30), sand: text(5) } }, { type: 'null' }] };
    const properties = { depth: text(1), soil, spade: { $ref: '#/$defs/Spade' } };
    const inputSchema = {
      type: 'object',
      properties,
      $defs: { Spade: { type: 'object', properties: { size: text(10) } } },
    };
    const scratch = new Scratch({
      'shed.json': [{ name: 'dig', description: 'Digs.', inputSchema }],
      'context-rent.yaml': 'agents: { bot: { tools: [shed.json] } }\n',
    });
    const addsUp = ({ tokens, parts }: any): boolean =>
      parts.length === 0 ||
      (parts.reduce((all: number, it: any) => all + it.tokens, 0) === tokens && parts.every(addsUp));
    for (const model of ['claude-opus-4-5', 'gpt-5']) {
      const [dig] = (await scratch.cli('tools', '--catalog', 'shed.json', '--model', model, '--json')).json.tools;
      assert.ok(addsUp(dig), JSON.stringify(dig));
      assert.deepEqual(names(dig.parts).slice(0, 2), ['soil', model === 'gpt-5' ? 'spade' : '$defs/Spade']);
    }
    assert.match(
      (await scratch.cli('tools')).stdout,
      /Inside dig +[\d,]+\n {2}soil .*\n {4}clay .*\n {4}sand [^]*\n {2}\$defs\/Spade/,
    );
    assert.match((await scratch.cli('report', '--all')).stdout, /dig .*\n +soil .*\n +clay /);
  });

  it('gives deferred tools their full cost, as report does, and lists one that is also in source once', async () => {
    const scratch = measured({ 'src/dig.ts': code('dig') });
    const { json } = await scratch.cli('tools', '--measure', '--json');
    assert.deepEqual([names(json.tools), json.tools[0].source.path], [ORDER, 'src/dig.ts']);
    const { items } = (await scratch.cli('report', '--json')).json;
    for (const { name, tokens } of json.tools)
      assert.equal(items.find((it: any) => it.name === name).loadedTokens, tokens);
    assert.match((await scratch.cli('report')).stdout, /dig .*more when used\n +rake .*\n +a_long_name/);
  });

  it('searches a repository that has no project file, and takes a package for one server', async () => {
    const hidden = ['dist/a.js', 'test/a.ts', 'src/a.test.ts', 'src/a.d.ts', 'made/a.ts', 'src/draft.ts', 'py3/a.js'];
    const scratch = new Scratch({
      'package.json': { name: 'garden' },
      '.gitignore': 'made/\r\n',
      'src/.gitignore': '/draft.ts\n',
      'py3/pyvenv.cfg': '',
      'src/sow.ts': code('sow'),
      'src/reap.ts': code('reap'),
      'src/again.ts': { link: 'sow.ts' },
      ...Object.fromEntries(hidden.map((path) => [path, code('ghost')])),
    });
    const { json } = await scratch.cli('tools', '--json');
    assert.deepEqual([names(json.tools).sort(), names(json.servers)], [['reap', 'sow'], ['garden']]);
    assert.match((await scratch.cli('tools')).stdout, /this folder was searched[^]*sources:/);
  });

  it('says what each glob gave, and fails a gate that could not count', async () => {
    const scratch = new Scratch({
      'context-rent.yaml': 'version: 1\nsources: [src/*.ts, lib/*.ts, gone/*.py]\n',
      'src/sow.ts': code('sow', '`Sows ${await seeds()}.`'),
      'src/deep.ts': `const tool = ${'['.repeat(600)}${']'.repeat(600)};`,
      'lib/sum.ts': 'export const sum = 1;\n',
    });
    const { status, stdout } = await scratch.cli('tools', '--max', '9000');
    assert.equal(status, 1);
    assert.match(stdout, /sow +≥\d+.*its description is only known in full at run time/);
    assert.match(stdout, /src\/\*\.ts: 1 tool in 2 files\nlib\/\*\.ts: 0 tools in 1 file\ngone\/\*\.py: 0 tools in 0/);
    assert.match(stdout, /src\/deep\.ts:1: .*too large/);
    assert.match(stdout, /Failed: .*1 tool could be read only in part and 2 places could not be counted/);
    assert.equal((await new Scratch().cli('tools', '--max', '9000')).status, 1);
  });

  it('holds the total against --max', async () => {
    const scratch = new Scratch({ 'shed.json': CATALOG });
    const run = (...flags: string[]) => scratch.cli('tools', '--catalog', 'shed.json', '--json', ...flags);
    const { total } = (await run()).json;
    const [at, below] = [await run('--max', `${total}`), await run('--max', `${total - 1}`)];
    assert.deepEqual([at.status, at.json.gate.ok, below.status, below.json.gate.ok], [0, true, 1, false]);
  });

  it("fails on a project's server that is not measured, unless it is excused", async () => {
    const scratch = measured({ 'sow.ts': code('sow'), '~/.claude.json': { mcpServers: { mine: server('x.json') } } });
    const { status, stdout } = await scratch.cli('tools', '--max', '9000');
    assert.deepEqual([status, /shed is not measured/.test(stdout), /mine/.test(stdout)], [1, true, false]);
    scratch.write({
      'context-rent.yaml': 'version: 1\nsources: [sow.ts]\nunmeasured: [{ server: shed, reason: Needs a key }]\n',
    });
    assert.equal((await scratch.cli('tools', '--max', '9000')).status, 0);
  });

  it("waits for the API's figures", async () => {
    const api = await startCountingApi();
    try {
      const scratch = new Scratch({ 'shed.json': [tool('dig')] });
      scratch.env = { ANTHROPIC_API_KEY: 'test-key', ANTHROPIC_BASE_URL: api.url };
      const { json } = await scratch.cli('tools', '--catalog', 'shed.json', '--counter', 'api', '--json');
      const { inputSchema, ...rest } = tool('dig');
      const characters = JSON.stringify({ ...rest, input_schema: inputSchema }).length;
      assert.deepEqual([json.counter, json.total], ['api', characters]);
    } finally {
      await api.close();
    }
  });

  it('refuses bad input in one line', async () => {
    const scratch = new Scratch({ 'bad.json': '{"tools": [', 'other.json': {} });
    for (const flags of ['--catalog bad.json', '--catalog other.json', '--catalog none.json', '--max x', 'nowhere']) {
      const { status, stdout, stderr } = await scratch.cli('tools', ...flags.split(' '));
      assert.deepEqual([status, stdout, stderr.trim().split('\n').length], [2, '', 1], flags);
    }
  });
});
