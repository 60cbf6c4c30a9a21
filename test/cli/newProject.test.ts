import assert from 'node:assert/strict';
import { prose, Scratch, tool } from '../support/workspace';

const AGENT = 'version: 1\nclient: support\nagents:\n  support: { system: [prompt.md], tools: [tools.json] }\n';
const TOOLS = [
  tool('get_order', 'Get an order by its number.', ['number']),
  tool('lookup_order', 'Look up an order by its number.', ['number']),
];

describe('a new project in a folder below the git root', () => {
  const project = () =>
    new Scratch({ 'AGENTS.md': prose(2) }).commit().write({
      'shop/context-rent.yaml': AGENT,
      'shop/prompt.md': prose(3),
      'shop/AGENTS.md': prose(4),
      'shop/tools.json': TOOLS,
    });

  it('names its files from its own folder', async () => {
    const { json } = await project().cli('report', 'shop', '--client', 'codex', '--json');
    const names = json.items.filter(({ kind }: any) => kind === 'instruction').map(({ name }: any) => name);
    assert.deepEqual(names, ['../AGENTS.md', 'AGENTS.md']);
  });

  it('has an agent that cost nothing before it existed', async () => {
    const { status, json } = await project().cli('diff', 'HEAD', 'shop', '--json');
    assert.equal(status, 0);
    assert.equal(json.before, 0);
    assert.ok(json.after > 0);
  });

  it('adds only its own files to what a client sent before', async () => {
    const { json } = await project().cli('diff', 'HEAD', 'shop', '--client', 'codex', '--json');
    const added = json.items.filter(({ before, after }: any) => before === 0 && after > 0);
    assert.deepEqual(
      added.map(({ id }: any) => id),
      ['instruction:AGENTS.md'],
    );
  });

  it('can be named after the steps to apply', async () => {
    const { json } = await project().cli('plan', '--json', '--apply', 'off:tools/lookup_order', 'shop');
    assert.deepEqual(json.written, ['tools.json']);
  });

  it('is told why two of its tools are rivals', async () => {
    const { stdout } = await project().cli('lint', 'shop');
    assert.match(stdout, /oth say "/);
  });
});
