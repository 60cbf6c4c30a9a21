import assert from 'node:assert/strict';
import { Scratch, server, skill, tool } from '../support/workspace';

describe('the command line', () => {
  it('prints a readable report, and the contract as JSON', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': '# Notes\n', '.claude/skills/a/SKILL.md': skill('a', 'Adds.') });
    assert.match(
      (await scratch.cli('report')).stdout,
      /^Claude Code sends ≈[\d,]+ tokens on every turn[^]*CLAUDE\.md +≈\d+/,
    );
    const { json } = await scratch.cli('report', '--json', '--text');
    for (const key of [
      'version',
      'client',
      'model',
      'window',
      'counter',
      'total',
      'share',
      'level',
      'complete',
      'items',
      'findings',
    ])
      assert.ok(key in json, key);
    const item = json.items.find(({ name }: any) => name === 'CLAUDE.md');
    assert.deepEqual([item.text, item.source.path, item.source.line], ['# Notes', 'CLAUDE.md', 1]);
  });

  it('starts a server only with --measure, and remembers its catalog until the definition changes', async () => {
    const scratch = new Scratch({
      '.mcp.json': { mcpServers: { a: server('a.json', 'started') } },
      'a.json': [tool('add')],
    });
    const isComplete = async (...flags: string[]) => (await scratch.cli('report', '--json', ...flags)).json.complete;
    assert.deepEqual([await isComplete(), scratch.exists('started')], [false, false]);
    assert.deepEqual(
      [await isComplete('--measure'), scratch.exists('started'), await isComplete()],
      [true, true, true],
    );
    scratch.write({ '.mcp.json': { mcpServers: { a: server('a.json', 'again') } } });
    assert.deepEqual([await isComplete(), scratch.exists('again')], [false, false]);
  });

  it('says why a server failed, and imports its catalog instead', async () => {
    const scratch = new Scratch({
      '.mcp.json': { mcpServers: { a: { command: 'no-such-program' } } },
      'list.json': { tools: [tool('add')] },
    });
    assert.match((await scratch.cli('report', '--measure')).stdout, /not measured.*no-such-program.*PATH/);
    assert.equal((await scratch.cli('import', 'a', 'list.json')).status, 0);
    assert.equal((await scratch.cli('report', '--json')).json.complete, true);
  });

  it('counts files and requests', async () => {
    const request = {
      id: 'one',
      model: 'claude-opus-4-5-20251101',
      request: { messages: [{ role: 'user', content: '.' }] },
    };
    const scratch = new Scratch({ 'a.md': '', 'requests.jsonl': `\ufeff${JSON.stringify(request)}\r\n\r\n` });
    const { json } = await scratch.cli('count', 'a.md', '--requests', 'requests.jsonl', '--json');
    assert.deepEqual(
      json.counts.map(({ id, tokens }: any) => [id, tokens]),
      [
        ['a.md', 0],
        ['one', 8],
      ],
    );
  });

  it('fails lint on an error, and report never', async () => {
    const scratch = new Scratch({ '.mcp.json': '{' });
    assert.deepEqual([(await scratch.cli('lint')).status, (await scratch.cli('report')).status], [1, 0]);
  });

  for (const [args, cause] of [
    ['report missing', /missing: no such folder/],
    ['report --client nobody', /unknown agent "nobody"/],
    ['report --window many', /--window.*whole number/],
    ['report --counter vocabulary', /context-rent vocabulary/],
    ['report --counter api', /ANTHROPIC_API_KEY/],
    ['reprot', /unknown command/],
    ['count missing.md', /missing\.md: no such file/],
    ['count --requests bad.json', /bad\.json:1: it is not valid JSON/],
    ['lint --catalog bad.json', /bad\.json:1: it is not valid JSON/],
  ] as const) {
    it(`exits with 2 and one line for "${args}"`, async () => {
      const { status, stdout, stderr } = await new Scratch({ 'bad.json': '{' }).cli(...args.split(' '));
      assert.deepEqual([status, stdout, stderr.trim().split('\n').length], [2, '', 1]);
      assert.match(stderr, cause);
    });
  }
});
