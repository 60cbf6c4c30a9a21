import assert from 'node:assert/strict';
import { planOf } from '../../../src/features/plan/plan';
import { analyse } from '../../support/analyse';
import { Scratch, skill } from '../../support/workspace';

const prose = (topic: string) =>
  Array.from({ length: 12 }, (_, n) => `The ${topic} ledger number ${n} is kept in euros, rounded per line.`).join(' ');
const GUIDE = `# Shop\n\nA shop.\n\n## Money\n\n${prose('sales')}\n\n### Taxes\n\n${prose('tax')}\n\n## C# style\n\n${prose('style')}\n\n## Empty\n`;
const project = (files = {}) => new Scratch({ 'CLAUDE.md': GUIDE, ...files }).commit();
const plan = (scratch: Scratch, ...args: string[]) =>
  scratch.cli('plan', '--client', 'claude-code', '--no-logs', ...args);

describe('safe steps', () => {
  const about = 'Writes the release notes from merged changes. Use when preparing a release.';
  const copies = {
    '.claude/skills/release-notes/SKILL.md': skill('release-notes', about),
    '.claude/skills/release-note/SKILL.md': skill('release-note', about),
  };

  it('are all that "safe" writes, and the saving is given against the own tokens', async () => {
    const scratch = Scratch.ofExamples();
    const { json: whole } = await scratch.cli('plan', '--json');
    const safe = whole.steps.filter((step: any) => step.safe);
    assert.ok(safe.length > 0 && safe.length < whole.steps.length);
    assert.ok(safe.every(({ id, warnings }: any) => !/^(move|map|scope|defer):/.test(id) && warnings.length === 0));
    const { json } = await scratch.cli('plan', '--apply', 'safe', '--json');
    assert.deepEqual(json.steps, safe);
    assert.equal(json.ownAfter, (await analyse(scratch, { scope: 'project' })).total);
  });

  it('do not include a copy that the instructions ask for by name', async () => {
    const safety = async (text: string) => {
      const { session, analysis } = await analyse({ ...copies, 'CLAUDE.md': text }, { client: 'claude-code' });
      return (await planOf(session, analysis)).steps.map(({ safe }) => safe);
    };
    assert.deepEqual(await safety('Be brief.\n'), [true]);
    assert.deepEqual(await safety('Run release-note, then release-notes.\n'), [false]);
  });
});

describe('moving a section by name', () => {
  it("previews it, then writes it in the user's words", async () => {
    const scratch = project();
    const args = ['--move', 'money', '--name', 'prices', '--when', 'Use when: a price\nchanges, as in @secret.md'];
    assert.match((await plan(scratch, ...args)).stdout, /^\+name: prices$/m);
    assert.equal(scratch.git('status', '--short'), '');
    scratch.write({ 'secret.md': 'MARK_secret' });
    const { stdout } = await plan(scratch, ...args, '--apply', 'all');
    assert.match(stdout, /project's own tokens[^]*Saved \d+ tokens[^]*git restore[^]*context-rent ceiling/);
    const { sent } = await analyse(scratch, { client: 'claude-code' });
    assert.match(sent, /prices: .*Use when: a price changes/);
    assert.doesNotMatch(sent, /sales ledger|MARK_secret/);
  });

  it('does not advise "git restore" for a file that git does not have', async () => {
    const scratch = new Scratch({ 'README.md': 'A shop.' }).commit();
    scratch.write({ 'CLAUDE.md': GUIDE });
    const { stdout } = await plan(scratch, '--move', 'money', '--apply', 'all');
    assert.match(stdout, /To undo it, take the edits back by hand[^]*ceiling --client claude-code/);
  });

  it('takes an id, FILE#heading, or a heading with a hash in it', async () => {
    const scratch = project();
    for (const section of ['C# style', 'CLAUDE.md#C# style', './CLAUDE.md#c-style', '## C# style'])
      assert.equal((await plan(scratch, '--move', section, '--json')).json.steps[0].id, 'move:CLAUDE.md#c-style');
    await plan(scratch, '--apply', 'move:CLAUDE.md#taxes', '--name', 'end-to-end-vat');
    assert.match(scratch.read('.claude/skills/end-to-end-vat/SKILL.md'), /tax ledger/);
  });

  for (const [args, message] of [
    [['--move', 'Mony'], /Did you mean "Money"/],
    [['--move', 'CLAUD.md#Money'], /Did you mean "CLAUDE.md"/],
    [['--move', 'Taxes'], /CLAUDE.md#taxes and .claude\/rules\/more.md#taxes/],
    [['--move', 'Empty'], /cannot be moved: it is empty/],
    [['--move', 'Money', '--name', '../Prices'], /not a name for Claude Code/],
    [['--move', 'Money', '--name', 'ship'], /"ship" is taken/],
    [['--move', 'Money', '--when', ' '], /say when/],
    [['--name', 'prices'], /for one section/],
    [['--apply', 'move:CLAUDE.md#money', 'move:CLAUDE.md#taxes'], /change the same text/],
  ] as const)
    it(`refuses ${args.join(' ')}`, async () => {
      const scratch = project({
        '.claude/rules/more.md': `# Taxes\n\n${prose('duty')}\n`,
        '.claude/skills/ship/SKILL.md': skill('ship', 'Ships an order.'),
      });
      const { status, stderr } = await plan(scratch, ...args);
      assert.match(stderr, message);
      assert.deepEqual([status, scratch.git('status', '--short')], [2, '']);
    });

  it('prints a diff that git applies with the same result, line ends included', async () => {
    const files = { 'CLAUDE.md': GUIDE.replaceAll('\n', '\r\n') };
    const [patched, written] = [project(files), project(files)];
    const { stdout } = await plan(patched, '--apply', 'move:CLAUDE.md#money', '--diff');
    patched.write({ '~/plan.diff': stdout }).git('apply', patched.path('~/plan.diff'));
    await plan(written, '--apply', 'move:CLAUDE.md#money');
    const [one, other] = [patched, written].map((scratch) => scratch.commit().git('rev-parse', 'HEAD^{tree}'));
    assert.equal(one, other);
    assert.doesNotMatch(patched.read('CLAUDE.md'), /sales ledger/);
  });
});

describe("the agent's own tools", () => {
  const planFor = async (client: string, window?: number, files = {}) => {
    const report = await analyse({ 'AGENTS.md': 'Be brief.\n', ...files }, { client, window });
    return { report, ...(await planOf(report.session, report.analysis)) };
  };

  for (const client of ['claude-code', 'opencode', 'gemini', 'codex'])
    it(`are turned off in ${client} only in a small window`, async () => {
      const roomy = await planFor(client);
      assert.deepEqual(
        [...roomy.steps, ...roomy.optional].filter(({ id }) => id.startsWith('built-in:')),
        [],
      );
      const { report, steps, after, notes } = await planFor(client, 4096);
      assert.ok(steps.some(({ id, safe }) => id === 'built-in:subagents' && !safe));
      assert.match(notes.join(), /cannot get under the limit of 40%.*own prompt and tools alone/);
      const applied = await report.apply(steps.flatMap(({ edits }) => edits));
      assert.equal(applied.total, after);
      assert.deepEqual((await planOf(applied.session, applied.analysis)).steps, []);
    });

  it('never come ahead of the section that fills the window', async () => {
    const { before } = await planFor('opencode');
    const { steps, optional } = await planFor('opencode', Math.round((before + 100) / 0.35), { 'AGENTS.md': GUIDE });
    assert.deepEqual([steps, optional[0]!.id], [[], 'move:AGENTS.md#money']);
    assert.match(optional.at(-1)!.id, /^built-in:/);
  });

  it('go only as far as the window needs', async () => {
    const { before } = await planFor('opencode');
    const { steps, optional, notes } = await planFor('opencode', Math.round((before - 100) / 0.35));
    assert.deepEqual([steps.map(({ id }) => id), notes], [['built-in:questions'], []]);
    assert.ok(optional.some(({ id }) => id === 'built-in:subagents'));
  });

  it('are for the user to judge where the project relies on them', async () => {
    const { optional } = await planFor('opencode', 4096, {
      'AGENTS.md': 'Track each task with todowrite.\n',
      '.agents/skills/ship/SKILL.md': skill('ship', 'Ships an order.'),
    });
    assert.deepEqual(optional.map(({ id }) => id).sort(), ['built-in:skills', 'built-in:todos']);
  });
});
