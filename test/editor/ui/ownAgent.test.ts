import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { launch, until, type Editor } from '../harness/editor';
import { Scratch } from '../../support/workspace';

const CODE = `from langchain_core.tools import tool

SYSTEM_PROMPT = f"""You answer questions about parcels. Today is {today()}."""

@tool
def track_parcel(code: str) -> str:
    """Says where a parcel is. Use when the customer has a code."""

@tool
def refund(order_id: str, reason: str) -> str:
    """Pays an order back. Do not use for parcels that are only late."""
`;

describe('an agent in code', () => {
  let editor: Editor;
  let scratch: Scratch;

  before(async () => {
    scratch = new Scratch({ 'desk.py': CODE });
    editor = await launch({ folder: scratch.dir, home: scratch.home });
    await editor.openFile('desk.py');
  });
  after(() => editor?.close());

  it('is declared from a lens, and then shows its cost on the constant and on each tool', async () => {
    await editor.clickCodeLens(/Declare an agent to count these 2 tools/);
    const lenses = await until('the costs', async () => {
      const titles = (await editor.codeLenses()).filter((title) => !title.startsWith('Say when not'));
      return titles.length === 4 && titles.every((title) => /every turn/.test(title)) ? titles : undefined;
    });
    assert.equal(lenses.filter((title) => /^≥/.test(title)).length, 2);
    assert.deepEqual(parse(scratch.read('context-rent.yaml')), {
      version: 1,
      agents: { desk: { system: ['desk.py#SYSTEM_PROMPT'], tools: ['desk.py'] } },
    });
  });
});
