import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Session } from '../../../src/analysis/session';
import { sum } from '../../../src/base/collections';
import { differenceOf, type ItemWeight } from '../../../src/report/difference';
import * as service from '../../../src/editor/worker/changeService';
import { prose, Scratch, skill } from '../../support/workspace';

const BASELINE = '.context-rent/baseline.json';
const BEFORE = `# Shop\n\nBe brief.\n\n## Parcels\n\n${prose(5)}\n`;
const AFTER = `${BEFORE}\n## Returns\n\n${prose(20)}\n`;
const changed = (rows: any[]) => rows.filter(({ before, after }) => before !== after);

describe('the difference of two sets of weights', () => {
  const item = (id: string, tokens: number | null): ItemWeight => ({ id, name: id, kind: 'tool', tokens });

  it('takes an absent item as zero, and an unmeasured one as null', () => {
    const { items, complete } = differenceOf(
      { items: [item('gone', 30), item('grown', 40), item('unknown', 5)] },
      { items: [item('grown', 60), item('new', 10), item('unknown', null)] },
    );
    assert.deepEqual(
      items.map(({ id, before, after, percent }) => [id, before, after, percent]),
      [
        ['gone', 30, 0, -100],
        ['grown', 40, 60, 50],
        ['new', 0, 10, null],
        ['unknown', 5, null, null],
      ],
    );
    assert.deepEqual(complete, { before: true, after: false });
  });

  it('has items and groups that add up to the totals', () => {
    const entry = fc.record({
      id: fc.constantFrom('a', 'b', 'c', 'd'),
      name: fc.constant('name'),
      kind: fc.constantFrom('tool', 'skill', 'rule'),
      tokens: fc.option(fc.nat(1000)),
    });
    const weights = fc.record({ items: fc.array(entry) });
    fc.assert(
      fc.property(weights, weights, (before, after) => {
        const difference = differenceOf(before, after);
        for (const rows of [difference.items, difference.groups])
          for (const side of ['before', 'after'] as const)
            assert.equal(sum(rows.map((row) => row[side] ?? 0)), difference[side]);
      }),
      { seed: 1 },
    );
  });
});

describe('diff', () => {
  const edited = () => new Scratch({ 'CLAUDE.md': BEFORE }).commit().write({ 'CLAUDE.md': AFTER });

  it('gives the totals that report gave, and names the heading that grew', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': BEFORE }).commit();
    const before = (await scratch.cli('report', '--json')).json.total;
    scratch.write({ 'CLAUDE.md': AFTER });
    const { json } = await scratch.cli('diff', 'HEAD', '--json');
    assert.deepEqual([json.before, json.after], [before, (await scratch.cli('report', '--json')).json.total]);
    const [item, ...others] = changed(json.items);
    assert.deepEqual(
      [item.name, item.headings[0].name, item.headings[0].before, others],
      ['CLAUDE.md', 'Shop > Returns', 0, []],
    );
    assert.equal(sum(item.headings.map(({ after }: any) => after)), item.after);
    assert.match((await scratch.cli('diff', 'HEAD')).stdout, /Shop > Returns +0 +≈\d+ +\+\d+ +new/);
  });

  it("counts both sides with today's model", async () => {
    const scratch = new Scratch({
      'CLAUDE.md': AFTER,
      '.claude/settings.json': { model: 'claude-haiku-4-5' },
    }).commit();
    scratch.write({ '.claude/settings.json': {} });
    assert.deepEqual(changed((await scratch.cli('diff', 'HEAD', '--json')).json.items), []);
  });

  it('keeps foreign text as text in Markdown', async () => {
    const scratch = edited().write({ 'CLAUDE.md': `${BEFORE}\n# a | @team ![x](y)\n\nText.\n` });
    const { stdout } = await scratch.cli('diff', 'HEAD', '--markdown');
    assert.match(stdout, /^\| &emsp;&emsp;a \\\| \\@team /m);
    assert.doesNotMatch(stdout, /!\[/);
  });

  it('names an unknown revision', async () => {
    const { status, stderr } = await edited().cli('diff', 'no-such-branch');
    assert.equal(status, 2);
    assert.match(stderr, /no-such-branch/);
  });

  it('tells the editor what grew since HEAD, and nothing without git', async () => {
    const growth = async (scratch: Scratch) => {
      const session = new Session(scratch.host);
      return Object.entries(
        await service.growth({ session, analysis: await session.analyse({ folder: scratch.dir }) }),
      );
    };
    const grown = await growth(edited());
    assert.deepEqual(
      grown.map(([id, tokens]) => [id.endsWith('CLAUDE.md'), tokens > 100]),
      [[true, true]],
    );
    assert.deepEqual(await growth(new Scratch({ 'CLAUDE.md': AFTER })), []);
  });
});

describe('a pinned baseline', () => {
  it('works without git, for each client, and holds no text and nothing of this machine', async () => {
    const scratch = new Scratch({
      'CLAUDE.md': BEFORE,
      '~/.claude/skills/private-diary/SKILL.md': skill('private-diary', 'Keeps a diary.'),
    });
    await scratch.cli('baseline', '--client', 'claude-code');
    await scratch.cli('baseline', '--client', 'opencode');
    const stored = scratch.read(BASELINE);
    assert.deepEqual(Object.keys(JSON.parse(stored).clients), ['claude-code', 'opencode']);
    for (const text of ['Be brief', 'private-diary', scratch.base]) assert.ok(!stored.includes(text), text);
    assert.equal((await scratch.cli('diff', 'baseline', '--json')).json.change, 0);
    scratch.write({ 'CLAUDE.md': AFTER });
    assert.equal((await scratch.cli('diff', 'baseline', '--json')).json.items[0].headings[0].name, 'Shop > Returns');
  });

  it('is refused by name when missing, of another model or counter, or of another version', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': BEFORE });
    const refusal = async (pattern: RegExp, ...options: string[]) => {
      const { status, stderr } = await scratch.cli('diff', 'baseline', ...options);
      assert.equal(status, 2);
      assert.match(stderr, pattern);
    };
    await refusal(/no baseline is pinned for Claude Code/);
    await scratch.cli('baseline');
    const stored = scratch.read(BASELINE);
    await refusal(/model claude-\S+, but the model is now claude-haiku-4-5/, '--model', 'claude-haiku-4-5');
    scratch.write({ [BASELINE]: stored.replace('"estimate"', '"api"') });
    await refusal(/counter api, but the counter is now estimate/);
    scratch.write({ [BASELINE]: stored.replace('"version": 1', '"version": 2') });
    await refusal(/baseline\.json.*"version"/);
  });
});
