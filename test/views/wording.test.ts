import assert from 'node:assert/strict';
import { differenceOf } from '../../src/report/difference';
import { OPENING } from '../../src/report/parts';
import { Scratch } from '../support/workspace';

describe('the words for what an agent adds', () => {
  it('explains each such item, and keeps its id whatever it is called', async () => {
    const scratch = new Scratch({ 'AGENTS.md': 'Be brief.', 'CLAUDE.md': 'Be kind.', 'GEMINI.md': 'Be quick.' });
    const { json } = await scratch.cli('report', '--client', 'all', '--json');
    const added = json.clients
      .flatMap(({ items }: any) => items)
      .filter(({ kind }: any) => ['built-in', 'preamble', 'wrapper'].includes(kind));
    assert.deepEqual(
      added.filter(({ reason }: any) => !reason),
      [],
    );
    for (const id of [
      'preamble:Tool preamble',
      'built-in:GitHub Copilot prompt and tools',
      'built-in:VS Code chat prompt and tools',
    ])
      assert.ok(
        added.some((item: any) => item.id === id),
        id,
      );
  });

  it("shows the group as the agent's own, and keeps its name in JSON", async () => {
    const scratch = new Scratch({ 'CLAUDE.md': 'Be kind.' }).commit();
    assert.match((await scratch.cli('diff', 'HEAD')).stdout, /^Agent's own /m);
    assert.equal((await scratch.cli('diff', 'HEAD', '--json')).json.groups[0].group, 'Client');
  });

  it("sees no change in a baseline that has another name for a file's opening", () => {
    const side = (name: string) => ({
      items: [{ id: 'a', kind: 'instruction' as const, name: 'a', tokens: 9, headings: [{ name, tokens: 9 }] }],
    });
    const { items } = differenceOf(side('Wrapper and opening text'), side(OPENING));
    assert.deepEqual(
      items[0]!.headings.map(({ name, change }) => [name, change]),
      [[OPENING, 0]],
    );
  });
});
