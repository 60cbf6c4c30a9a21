import assert from 'node:assert/strict';
import { Disk } from '../../src/files/disk';
import { readIfPossible } from '../../src/files/tree';
import { sourceReaderFor } from '../../src/source';
import { Scratch } from '../support/workspace';

const row = (name: string) => `{ name: '${name}', description: 'Works a bed.', inputSchema: { type: 'object' } }`;
const LIST = `const beds = [${row('dig')}, ${row('sow')}];\n`;
const SERVE = '\nfor (const t of beds) s.registerTool(t.name, t, f);\n';
const add = (name: string) => `s.registerTool(${name}, { description: 'Digs.', inputSchema: { id: z.string() } }, f);`;
const DIG = `${add("'dig'")}\n`;
const MCP = `const s = new McpServer({ name: 'shed' });\n${DIG}`;

const entry = (name: string) => `{"name": ${name}, "description": "Works a bed.", "input_schema": {"type": "object"}}`;
const TABLE = `BEDS = [${entry('"dig"')}, ${entry('"sow"')}]\n`;
const decorated = (name: string) => `@mcp.tool()\ndef ${name}(bed: str):\n    """Works a bed."""\n`;
const SERVER = `from fastmcp import FastMCP\nmcp = FastMCP("shed")\n${decorated('dig')}`;
const MAKE = 'def make(name):\n    return Tool(name=name, description="Digs.", inputSchema={})\n';
const AGENTS = 'from agents import Agent, function_tool\ndef dig():\n    "Digs."\n';
const AI = `import { Agent, generateText, tool } from 'ai'; import { Search, web } from 'acme';
const dig = tool({ description: 'Digs.', inputSchema: z.object({}) });\n`;

async function isComplete(name: string, text: string): Promise<boolean> {
  const scratch = new Scratch({
    'package.json': '{}',
    'pyproject.toml': '',
    'shared.ts': `export const TOOLS = [${row('rake')}];`,
    'rake.ts': `import { tool } from 'ai'; export const rake = tool({ description: 'Rakes.', inputSchema: {} });`,
    'rake.py': 'from agents import function_tool\n@function_tool\ndef rake():\n    "Rakes."\n',
    'own.ts': 'export function more(s) { s.registerPrompt(plan); }',
    'own.py': 'def more(mcp):\n    pass\n',
    [name]: text,
  });
  const tree = new Disk().view();
  const file = readIfPossible(tree, scratch.path(name))!;
  const reader = await sourceReaderFor([file.path]);
  const { tools, gaps } = reader.tools(file, tree)!;
  assert.ok(tools.length + gaps.length > 0);
  return !gaps.some((gap) => reader.remains(gap, [], tree)) && tools.every(({ unread }) => unread.length === 0);
}

const PARTIAL = {
  'a.ts': [
    `${AI}generateText({ tools: { dig, search: web.tools.search({ most: 3 }) } });`,
    `${AI}const search = new Search(); const tools = [dig, search]; new Agent({ tools });`,
    `${AI}new Agent({ tools: [dig], handoffs: [billing] });`,
    `${DIG}let i = 0; while (i < 3) { ${add('`t${i}`')} ++i; }`,
    `${DIG}for (const key in table) ${add('key')}`,
    `${DIG}for (const t of plugins) s.registerTool(t.name, t.config, t.run);`,
    `${DIG}['a', 'b'].reduce((_, n) => { ${add('n')} }, 0);`,
    `function reg(n) { ${add('n')} }\nreg('dig'); names.forEach(reg);`,
    `function reg(n) { ${add('n')} }\nreg('dig'); reg(pick());`,
    `${LIST}const more = rows.map((r) => ({ name: r.id, description: r.text, inputSchema: { type: 'object' } }));`,
    `${LIST}beds[0].description = long;`,
    `${LIST}beds[1]['inputSchema'].properties = more;`,
    `${LIST}for (const bed of beds) bed.description += note;`,
    `${LIST}beds.forEach((bed) => { bed.description = long; });`,
    `${LIST}function main() { const one = beds.find(isDig); one.description = long; }`,
    `${LIST}function grow(list) { list.push(extra); }\ngrow(beds);`,
    `${LIST}beds.push(...load());`,
    `${LIST}delete beds[0].inputSchema;`,
    `${LIST}Object.assign(beds[0], overrides);`,
    `${LIST}decorate(beds);`,
    `${LIST}widen(beds[0].inputSchema);`,
    `${LIST}export const sent = beds.map((t) => ({ ...t, description: t.description + note }));`,
    `${LIST}export const sent = beds.map((t) => ({ ...t, ...overrides[t.name] }));`,
    `import { withDocs } from 'acme'; export const tools = [withDocs(${row('dig')})];`,
    `${MCP}for (const file of files) (await import(file)).register(s);`,
    `${MCP}import { registerTools } from 'acme'; registerTools(s);`,
    `${MCP}import { addHttpTools } from 'acme'; addHttpTools(s);`,
    `${MCP}import { serveStdio } from 'acme'; serveStdio(s);`,
    `${MCP}import { Plugin } from 'acme'; new Plugin({ s });`,
    `import { extend } from 'acme'; const server = new McpServer({}); extend(server);`,
    `${LIST}export const all = [...beds, ...load()];`,
    `${LIST}export const all = beds.concat(extra);`,
    `const dig = ${DIG}dig.update({ description: long });`,
    `const texts = { dig: 'Digs.' }; texts.dig = long; s.tool('dig', texts.dig, {}, f);`,
    `const shapes = { dig: { a: z.string() } }; shapes.dig.b = z.string(); s.tool('dig', 'Digs.', shapes.dig, f);`,
    `const request = { tools: [${row('dig')}] }; request.tools.push(extra);`,
    `import { TOOLS } from './shared'; TOOLS[0].description = long;`,
    `${DIG}/* half typed\n${add("'sow'")}`,
    `${DIG}const x = \`half\n${add("'sow'")}\nconst y = \`whole\`;\n${add("'rake'")}\n`,
    `${DIG}const x = 'half ${add('"sow"').replaceAll("'", '"')}\n${add("'rake'")}\n`,
  ],
  'a.py': [
    `${AGENTS}Agent(tools=[function_tool(dig)], handoffs=[billing])\n`,
    `${AGENTS}from acme import Search\nAgent(tools=[function_tool(dig), Search(most=3)])\n`,
    `${AGENTS}from acme import search\ntools = [dig, search]\ncreate_agent(model, tools)\n`,
    `${MAKE}i = 0\nwhile i < 3:\n    make(f"t{i}")\n    i += 1\n`,
    `${MAKE}make("dig")\nfor name in load():\n    make(name)\n`,
    `${MAKE}make("dig")\nmake(pick())\n`,
    `${MAKE}make("dig")\nmore = list(map(make, names))\n`,
    `${MAKE}more = [make(b) for a in [["x", "y"]] for b in a]\n`,
    `${TABLE}more = [${entry('r.name')} for r in rows]\n`,
    `${SERVER}for n in ["a", *more]:\n    mcp.tool(name=f"get_{n}")(dig)\n`,
    `${SERVER}for fn in plugins():\n    mcp.tool(fn)\n`,
    `${SERVER}dig.description = LONG\n`,
    `${SERVER}mcp.remove_tool("dig")\n`,
    `${TABLE}BEDS[0]["description"] = LONG\n`,
    `${TABLE}for bed in BEDS:\n    bed.update(extra)\n`,
    `${TABLE}def setup():\n    BEDS.extend(load())\n`,
    `${TABLE}BEDS += load()\n`,
    `${TABLE}ALL = BEDS + load()\n`,
    `${TABLE}del BEDS[0]\n`,
    `${TABLE}decorate(BEDS)\n`,
    `${TABLE}send(tools=[{**t, "description": t["description"] + note} for t in BEDS])\n`,
    `${SERVER}from acme import register_all\nregister_all(server=mcp)\n`,
    `${SERVER}from acme import add_session_tools\nadd_session_tools(mcp)\n`,
    `${SERVER}from acme import sub\nmcp.mount(sub)\n`,
    `TEXT = "Digs."\ndef setup():\n    global TEXT\n    TEXT = load()\nTool(name="dig", description=TEXT, inputSchema={})\n`,
    `def dig():\n    "Digs."\nagent = Agent(tools=[dig, *more])\n`,
    `${SERVER}x = """half\n${decorated('sow')}`,
    `${SERVER}x = f(\n${decorated('sow')}`,
  ],
};

const COMPLETE = {
  'a.ts': [
    `${AI}import { rake } from './rake'; generateText({ tools: { dig, rake }, handoffs: [] });`,
    `${AI}generateText({ tools: { sow: tool({ description: 'Sows.', inputSchema: z.object({}) }) } });`,
    `${LIST}${SERVE}console.log(beds); say(beds.length, beds[0].name);`,
    `${LIST}beds.push(${row('rake')});`,
    `${LIST}const test = ajv.compile(beds[0].inputSchema); const form = formOf(beds[1].inputSchema);`,
    `${LIST}export const sent = beds.map((t) => ({ ...t, cache_control: { type: 'ephemeral' } }));`,
    `const base = ${row('dig')}; export const tools = [base, { ...base, name: 'sow' }];`,
    `import { defineTool } from 'acme'; export const dig = defineTool(${row('dig')});`,
    `${MCP}import { more } from './own'; more(s); await s.connect(transport); sessions.set(id, s);`,
    `${MCP}import { serveStdio } from '@modelcontextprotocol/server/stdio'; serveStdio(s);`,
    `${LIST}s.setRequestHandler(List, () => ({ tools: beds }));`,
    `${LIST}const request = { tools: beds, messages: [] }; while (on) { request.messages.push(await send(request)); }`,
    `export function start(s) { if (on) ${DIG} try { go(); } catch (error: any) { stop(); } }\n`,
    `const shape = { a: z.string() }; const whole = z.object(shape);
     s.tool('dig', 'Digs.', shape, (args) => { const body = {}; body.description = args.a; out.push(body); });`,
  ],
  'a.py': [
    `${AGENTS}from rake import rake\nAgent(tools=[function_tool(dig), rake], handoffs=[])\n`,
    `${AGENTS}import rake\nAgent(tools=[function_tool(dig), rake.rake])\n`,
    `${SERVER}async def main():\n    async with stdio() as (read, write):\n        await run(read, write)\n`,
    `${TABLE}BEDS.append(${entry('"rake"')})\nprint(len(BEDS))\n`,
    `${TABLE}while True:\n    reply = client.messages.create(tools=BEDS, messages=log)\n    log.append(reply)\n`,
    `${TABLE}jsonschema.validate(given, BEDS[0]["input_schema"])\n`,
    `${SERVER}from own import more\nmore(mcp)\napp.mount("/", mcp.streamable_http_app())\nfrom fastmcp import Client\nClient(mcp)\n`,
    `${MAKE}beds = [make(name) for name in ["dig", "sow"]]\n`,
  ],
};

describe('code that is not followed', () => {
  for (const [verdict, cases] of Object.entries({ partial: PARTIAL, complete: COMPLETE })) {
    for (const [name, texts] of Object.entries(cases)) {
      for (const text of texts) {
        it(`is ${verdict}: ${JSON.stringify(text.slice(-110))}`, async () => {
          assert.equal(await isComplete(name, text), verdict === 'complete');
        });
      }
    }
  }

  it("gives one row for an agent's file, with each reason", async () => {
    const { stdout } = await new Scratch({
      'context-rent.yaml': 'agents: { shed: { tools: [a.py] } }',
      'a.py': `${AGENTS}from acme import search\nAgent(tools=[dig, search],\n  handoffs=[billing])\n`,
    }).cli('report', '--all');
    assert.equal(stdout.match(/More tools in a\.py/g)?.length, 1);
    assert.match(stdout, /at least[^]*line 5 takes a tool .*; line 6 has handoffs/);
  });

  it('passes a gate only if the file that the server is handed to is counted too', async () => {
    const scratch = new Scratch({
      'a.ts': `${MCP}import { more } from './b'; more(s);`,
      'b.ts': `export function more(s) { ${add("'rake'")} }`,
    });
    const gate = (sources: string) =>
      scratch.write({ 'context-rent.yaml': `version: 1\nsources: [${sources}]\n` }).cli('tools', '--max', '9000');
    assert.match((await gate('a.ts')).stdout, /a\.ts:3: .*not counted[^]*Failed/);
    assert.equal((await gate('a.ts, b.ts')).status, 0);
  });

  for (const [text, why] of [
    [
      `const beds = [{ name: 'dig' }, { name: 'sow' }];\nfor (let i = 0; i < beds.length; i++) { ${add('beds[i].name')} }`,
      /a\.ts:2: .*only known at run time/,
    ],
    [`${DIG}const x = \`half typed\n${add("'sow'")}\n${add("'rake'")}\n`, /a\.ts:2: .*cannot be parsed/],
  ] as const) {
    it(`fails a gate, and says ${why.source}`, async () => {
      const scratch = new Scratch({ 'context-rent.yaml': 'version: 1\nsources: [a.ts]\n', 'a.ts': text });
      const { status, stdout } = await scratch.cli('tools', '--max', '9000');
      assert.equal(status, 1);
      assert.match(stdout, why);
      assert.match(stdout, /Failed: the tools cost at least/);
    });
  }
});
