import assert from 'node:assert/strict';
import { asObject } from '../../src/base/values';
import { Disk } from '../../src/files/disk';
import { readIfPossible } from '../../src/files/tree';
import { sourceReaderFor } from '../../src/source';
import { appendSentence } from '../../src/formats/stringSite';
import { Scratch } from '../support/workspace';

const open = async (text: string, others: Record<string, string> = {}) => {
  const scratch = new Scratch({ 'pyproject.toml': '', 'app/main.py': text, ...others });
  const tree = new Disk().view();
  const file = readIfPossible(tree, scratch.path('app/main.py'))!;
  return { reader: await sourceReaderFor([file.path]), file, tree };
};
const read = async (text: string, others?: Record<string, string>) => {
  const { reader, file, tree } = await open(text, others);
  return reader.tools(file, tree)!;
};
const first = async (text: string, others?: Record<string, string>) => (await read(text, others)).tools[0]!;
const names = async (text: string, others?: Record<string, string>) =>
  (await read(text, others)).tools.map(({ definition }) => definition.name);

const OFFICIAL = 'from mcp.server.fastmcp import FastMCP, Context\nmcp = FastMCP("notes")\n';
const FASTMCP = 'from fastmcp import FastMCP, Context\nmcp = FastMCP("notes")\n';
const FIND = 'def find():\n    "Finds notes."\n';

describe('finding tools in Python', () => {
  it('takes an unclosed docstring for unread, and not for missing', async () => {
    const { unread, site } = await first(`${OFFICIAL}@mcp.tool()\ndef find(q):\n    """Finds no`);
    assert.deepEqual([unread, site], [['description'], undefined]);
  });

  for (const text of [
    '@mcp.tool()\r\ndef find(q):\r\n    """Finds notes.\r\n    """\r\n',
    'W = "notes"\n@function_tool(name_override="find", description_override=(r"Finds " f"{W}."))\ndef f(): pass\n',
    `${FIND}mcp.add_tool(find)\n`,
    `${FIND}mcp.tool()(find)\n`,
    `${FIND}for fn in [find]:\n    mcp.tool()(fn)\n`,
    `${FIND}agent = Agent(tools=[find])\n`,
    `${OFFICIAL}@mcp.tool("find", "A Title")\ndef f():\n    "Finds notes."\n`,
    'class Notes:\n    def __init__(self, mcp):\n        mcp.tool(name="find")(self.f)\n    def f(self):\n        "Finds notes."\n',
    `def logged(name):\n    def decorate(fn):\n        @wraps(fn)\n        def inner(*a): return fn(*a)\n        return mcp.tool(name=name)(inner)\n    return decorate\n@logged("find")\ndef f():\n    "Finds notes."\n`,
    '@registry.register(name="find", description="Finds notes.", parameters={"type": "object"})\ndef f(): pass\n',
    'def make(name, text):\n    return Tool(name=name, description=text, inputSchema={})\nmake("find", "Finds notes.")\n',
    'Tool(name="find", description=dedent("""\n  Finds notes.\n"""), inputSchema={})\n',
    'T = {"name": "find", "description": "Finds notes.", "input_schema": {}}\n',
    'TOOL = {"type": "function", "function": {"name": "find", "description": "Finds notes."}}\n',
    'T = {"find": {"description": "Finds notes.", "parameters": {"type": "object"}}}\n',
    'class Find(BaseTool):\n    name: str = "find"\n    description: str = "Finds notes."\n    parameters: dict = {"type": "object"}\n',
    'class Handler:\n    def __init__(self, tool_name):\n        self.name = tool_name\nclass Find(Handler):\n    def __init__(self):\n        super().__init__("find")\n    def describe(self):\n        return Tool(name=self.name, description="Finds notes.", inputSchema={})\n',
  ]) {
    it(`reads and extends ${JSON.stringify(text)}`, async () => {
      const { tools, gaps } = await read(text);
      assert.deepEqual(
        [tools.map(({ definition }) => [definition.name, definition.description]), gaps],
        [[['find', 'Finds notes.']], []],
      );
      const edit = appendSentence(tools[0]!.site!, "Don't use `grep`.");
      const after = await first(text.slice(0, edit.start) + edit.text + text.slice(edit.end));
      assert.equal(after.definition.description, "Finds notes. Don't use `grep`.");
    });
  }

  it('leaves out what is not a tool', async () => {
    const text = `${OFFICIAL}
@mcp.prompt(description="A prompt")
def a(): pass
@mcp.resource("notes://all", description="A resource")
def b(): pass
@click.command(name="c", description="A command")
def c(): pass
@server.call_tool()
def d(name, arguments): pass
Toolbar(tools=[a, b])
ToolButton(name="pen", description="Draws.")
Form(name="login", description="Signs in.", schema={"type": "object"})
Step(name="build", description="Builds.", input_schema={"type": "object"})
STEPS = [{"name": "test", "description": "Tests.", "input_schema": {"type": "object"}}]
cli = {"name": "cli", "description": "Runs.", "parameters": ["file"]}
`;
    assert.deepEqual(await read(text), { tools: [], gaps: [] });
  });

  it('makes one tool for each turn of a loop', async () => {
    const text = '[Tool(name=f"get_{kind}", description="Gets.", inputSchema={}) for kind in ("bed", "row")]\n';
    assert.deepEqual(await names(text), ['get_bed', 'get_row']);
  });

  it('reports a tool that is named at run time', async () => {
    const { tools, gaps } = await read(`${OFFICIAL}${FIND}for row in load():\n    mcp.tool(name=row.name)(find)\n`);
    assert.deepEqual([tools, gaps.length], [[], 1]);
  });

  it('names an imported function by its definition', async () => {
    const tool = await first(`${OFFICIAL}from .notes import find\nmcp.add_tool(find)\n`, { 'app/notes.py': FIND });
    assert.match(tool.nameSpan.file.path, /notes\.py$/);
  });

  it('marks what it can only read in part', async () => {
    const text = `${OFFICIAL}from vendor import Query, LIMIT\n@mcp.tool(description=f"Finds {LIMIT} notes.")\ndef find(q: Query): pass\n`;
    assert.deepEqual((await first(text)).unread, ['description', 'parameters']);
  });

  it('ends on circular imports and recursion', async () => {
    const text =
      'from app.other import A\ndef f(x): return f(x) + f(x)\nTool(name="a", description=f(A), inputSchema=A)\n';
    const tool = await first(text, { 'app/other.py': 'from app.main import A\n' });
    assert.deepEqual(tool.unread, ['description', 'parameters']);
  });

  it('reads a constant, also an imported one', async () => {
    const { reader, file, tree } = await open(
      'from .words import ROLE\nPROMPT = f"You are {ROLE}."\nPROMPT += " Go."\n',
      {
        'app/words.py': 'ROLE = "a gardener"\n',
      },
    );
    assert.equal(reader.constant(file, 'PROMPT', tree)?.value, 'You are a gardener. Go.');
  });
});

describe('what each Python SDK sends', () => {
  const DOCSTRING = 'Finds notes.\n\nArgs:\n    q: Words.\n\nReturns:\n    Hits.';
  const find = (injected = '') =>
    `def find(${injected}q: str, max_rows: int | None = None) -> str:\n    """${DOCSTRING.replaceAll('\n', '\n    ')}\n    """\n`;
  const anyOf = [{ type: 'integer' }, { type: 'null' }];
  const [q, rows] = [{ type: 'string' }, { anyOf, default: null }];
  const described = { ...q, description: 'Words.' };
  const titled = { ...rows, title: 'Max Rows' };
  const object = { type: 'object', required: ['q'] };
  const closed = { ...object, additionalProperties: false };

  for (const [sdk, text, description, inputSchema] of [
    [
      'mcp',
      `${OFFICIAL}@mcp.tool()\n${find('ctx: Context, ')}`,
      DOCSTRING,
      { ...object, title: 'findArguments', properties: { q: { ...q, title: 'Q' }, max_rows: titled } },
    ],
    [
      'FastMCP',
      `${FASTMCP}@mcp.tool\n${find('*, ctx: Context | None = None, db: int = Depends(db), ')}`,
      'Finds notes.',
      { ...closed, properties: { q: described, max_rows: rows } },
    ],
    [
      'Anthropic',
      `from anthropic import beta_tool\n@beta_tool\n${find()}`,
      'Finds notes.',
      { ...closed, properties: { q: { ...described, title: 'Q' }, max_rows: titled } },
    ],
    [
      'OpenAI Agents',
      `from agents import function_tool\n@function_tool\n${find('ctx: RunContextWrapper[int], ')}`,
      'Finds notes.',
      {
        ...closed,
        title: 'find_args',
        required: ['q', 'max_rows'],
        properties: { q: { ...described, title: 'Q' }, max_rows: { anyOf, title: 'Max Rows' } },
      },
    ],
    [
      'LangChain',
      `from langchain_core.tools import tool\n@tool\n${find('call: Annotated[str, InjectedToolCallId], ')}`,
      DOCSTRING,
      { ...object, properties: { q, max_rows: rows } },
    ],
    [
      'Pydantic AI',
      `from pydantic_ai import Agent\nagent = Agent()\n@agent.tool\n${find('ctx: RunContext[int], ')}`,
      '<summary>Finds notes.</summary>\n<returns>\n<type>str</type>\n<description>Hits.</description>\n</returns>',
      { ...closed, properties: { q: described, max_rows: rows } },
    ],
    [
      'the Claude Agent SDK',
      'from claude_agent_sdk import tool\n@tool("find", "Finds notes.", {"q": str})\ndef f(args): pass\n',
      'Finds notes.',
      { ...object, properties: { q } },
    ],
    [
      'the Claude Agent SDK, which knows no model',
      'from claude_agent_sdk import tool\nclass A(BaseModel):\n    q: str\n@tool("find", "Finds notes.", A)\ndef f(args): pass\n',
      'Finds notes.',
      { type: 'object', properties: {} },
    ],
    [
      'the Claude Agent SDK, which drops Literal and Field',
      `from claude_agent_sdk import tool
class A(TypedDict):
    q: Annotated[Literal["a", "b"], Field(description="Lost.")]
    rows: NotRequired[Annotated[list[int] | None, "Kept."]]
@tool("find", "Finds notes.", A)
def f(args): pass
`,
      'Finds notes.',
      { ...object, properties: { q, rows: { type: 'array', items: { type: 'integer' }, description: 'Kept.' } } },
    ],
    [
      "Google's ADK",
      `from google.adk import Agent\n${find()}\nAgent(tools=[find])\n`,
      DOCSTRING,
      {
        ...object,
        title: 'findParams',
        properties: { q: { ...q, title: 'Q' }, max_rows: { ...rows, title: 'Max Rows' } },
      },
    ],
  ] as const) {
    it(`follows ${sdk}`, async () => {
      const { definition, unread } = await first(text);
      assert.deepEqual([definition.description, definition.inputSchema, unread], [description, inputSchema, []]);
    });
  }

  it('tells the SDK from a server object in another module', async () => {
    const tool = await first(`from app.server import mcp\n@mcp.tool()\n${find()}`, { 'app/server.py': FASTMCP });
    assert.equal(tool.definition.description, 'Finds notes.');
  });

  it('keeps the whole docstring for a project that pins an older FastMCP', async () => {
    const tool = await first(`${FASTMCP}@mcp.tool\n${find()}`, { 'requirements.txt': 'fastmcp==3.1.0\n' });
    assert.equal(tool.definition.description, DOCSTRING);
  });

  for (const [pin, title] of [
    ['==1.20.0', undefined],
    ['>=1.5,<2.0.0', undefined],
    ['==2.0.0', 'findParams'],
  ]) {
    it(`follows google-adk${pin}`, async () => {
      const text = `from google.adk import Agent\n${find()}\nAgent(tools=[find])\n`;
      const { definition } = await first(text, { 'requirements.txt': `google-adk${pin}\n` });
      assert.equal(asObject(definition.inputSchema).title, title);
    });
  }

  it('adds to a docstring before its arguments', async () => {
    const text = `@tool\n${find()}`;
    assert.equal((await first(text)).site?.insertAt, text.indexOf('\n    \n'));
  });

  it('reads imported models and enums, as input and as output', async () => {
    const models = `class Soil(str, Enum):\n    CLAY = "clay"\nclass Bed(BaseModel):\n    "A bed."\n    soil: Soil\n    rows: int = Field(2, ge=1)\n`;
    const { definition } = await first(
      `${OFFICIAL}from .models import Bed\n@mcp.tool()\ndef dig(bed: Bed) -> Bed: pass\n`,
      { 'app/models.py': models },
    );
    const Soil = { enum: ['clay'], title: 'Soil', type: 'string' };
    const Bed = {
      description: 'A bed.',
      properties: { soil: { $ref: '#/$defs/Soil' }, rows: { default: 2, minimum: 1, title: 'Rows', type: 'integer' } },
      required: ['soil'],
      title: 'Bed',
      type: 'object',
    };
    assert.deepEqual(definition.inputSchema.$defs, { Bed, Soil });
    assert.deepEqual(definition.outputSchema, { ...Bed, $defs: { Soil } });
  });

  it('takes the name that code gives a function, and makes no tool of one that is named at run time', async () => {
    const renamed = (name: string) =>
      `${OFFICIAL}def add(item):\n    def run(): pass\n    run.__name__ = ${name}\n    mcp.tool()(run)\n`;
    assert.deepEqual(await names(renamed('"find"')), ['find']);
    assert.deepEqual(await names(renamed('item.name')), []);
  });
});
