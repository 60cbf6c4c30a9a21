import assert from 'node:assert/strict';
import { startLoopback } from '../../support/loopback';
import { movesReply, textReply } from '../../support/opinions';
import { prose, Scratch } from '../../support/workspace';

const STORE = '.context-rent/plan-opinions.json';
const SKILL = '.claude/skills/billing-rules/SKILL.md';
const TRIGGER = 'Use when changing how invoices or refunds are worked out.';
const GUIDE = `# Shop

A small web shop.

## Invoices

${prose(40)}

Log amounts in cents, wherever you work.

NEVER commit a customer's card number.

**Always round an invoice
half up.**

## Refunds

${prose(41)}

## Style

Use tabs.
`;
const lineOf = (text: string) => GUIDE.split('\n').findIndex((line) => line.includes(text)) + 1;
const BILLING = {
  sections: ['Invoices', 'Refunds'],
  name: 'billing-rules',
  trigger: TRIGGER,
  keep: [lineOf('Log amounts')],
  local: [lineOf('Always round')],
};

const plan = (scratch: Scratch, ...args: string[]) =>
  scratch.cli('plan', '--client', 'claude-code', '--no-logs', '--json', ...args);

async function questionsOf(scratch: Scratch): Promise<string> {
  await plan(scratch, '--questions', 'q.md');
  return scratch.read('q.md');
}

async function answer(scratch: Scratch, moves: object[], ...args: string[]) {
  scratch.write({ 'a.txt': movesReply(await questionsOf(scratch), moves) });
  return plan(scratch, '--answers', 'a.txt', ...args);
}

describe("a model's answers for the plan", () => {
  it('move a group, keep the standing orders, and settle what is left', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': GUIDE });
    const { json } = await answer(scratch, [BILLING], '--apply', 'all');
    assert.match(json.steps[0].givesUp, /Judged by Reader 1\.$/);
    const left = scratch.read('CLAUDE.md');
    assert.match(left, /Log amounts in cents[^]*NEVER commit[^]*Use tabs/);
    assert.doesNotMatch(left, /Always round/);
    assert.ok(scratch.read(SKILL).includes(TRIGGER) && scratch.read(SKILL).includes(prose(41)));
    assert.match(await questionsOf(scratch), /^There are no questions/);
    assert.deepEqual((await plan(scratch)).json.steps, []);
  });

  it('are asked for again on request, and replaced by the new ones', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': GUIDE });
    await answer(scratch, [BILLING]);
    await plan(scratch, '--questions', 'q.md', '--again');
    assert.equal((await plan(scratch)).json.steps.length, 1);
    const name = 'end-to-end-tests-of-invoices-and-of-refunds-in-the-shop';
    scratch.write({ 'a.txt': movesReply(scratch.read('q.md'), [{ ...BILLING, name }]) });
    const { json } = await plan(scratch, '--answers', 'a.txt', '--apply', 'all');
    assert.deepEqual(json.written, [`.claude/skills/${name}/SKILL.md`, 'CLAUDE.md']);
  });

  it('keep the opening of a long rule, unless that would end inside bold text', async () => {
    const rule = (lead: string) => `- **${lead}.** Ask first. ${prose(12).replaceAll('\n', ' ')}`;
    const [first, second] = [rule('Never push to main'), rule('Never drop a table')];
    const scratch = new Scratch({ 'CLAUDE.md': `# Shop\r\n\r\nHi.\r\n\r\n## Rules\r\n\r\n${first}\r\n${second}\r\n` });
    const until = { 7: 'Ask first', 8: 'Never drop' };
    await answer(
      scratch,
      [{ sections: ['Rules'], name: 'rules', trigger: TRIGGER, reference: true, until }],
      '--apply',
      'all',
    );
    assert.ok(scratch.read('CLAUDE.md').endsWith(`- **Never push to main.** Ask first.\r\n${second}\r\n`));
    assert.ok(scratch.read('docs/agents/rules.md').includes(first));
  });

  it('outlast an edit elsewhere and other line ends, but not an edit of the section', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': GUIDE });
    await answer(scratch, [BILLING]);
    const edited = GUIDE.replace('A small', 'Welcome.\n\nA small').replaceAll('\n', '\r\n');
    const clone = new Scratch({ 'CLAUDE.md': edited, [STORE]: scratch.read(STORE) });
    assert.doesNotMatch(await questionsOf(clone), /Log amounts|Use tabs/);
    await plan(clone, '--apply', 'all');
    assert.match(clone.read('CLAUDE.md'), /Log amounts in cents/);
    assert.ok(clone.exists(SKILL));

    scratch.write({ 'CLAUDE.md': GUIDE.replace('in cents', 'in pence') });
    const stale = await plan(scratch, '--answers', 'a.txt');
    assert.equal(stale.status, 2);
    assert.match(stale.stderr, /not about the sections as they are now/);
    assert.match(await questionsOf(scratch), /in pence/);
  });

  it('are checked, with a note on what is dropped', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': GUIDE });
    const { stderr } = await answer(scratch, [
      {
        sections: ['Invoices', 's99'],
        name: '../up',
        paths: ['../**'],
        keep: [2],
        trigger: '/Use for\n@bills and !`ls`.',
      },
      { sections: ['Refunds'], trigger: 'See https://example.com first.' },
    ]);
    for (const note of [
      /"s99"/,
      /the name "\.\.\/up"/,
      /the paths/,
      /lines to keep/,
      /#refunds: dropped/,
      /judge: 1 section/,
    ])
      assert.match(stderr, note);
    const [move, ...others] = JSON.parse(scratch.read(STORE)).moves;
    assert.deepEqual(
      [move.trigger, move.name, move.paths, others],
      ['Use for bills and !ls.', undefined, undefined, []],
    );
  });

  it('scope a whole rule where it is, unless a line of it must stay', async () => {
    const rule = '.claude/rules/money.md';
    const move = { sections: ['Money'], trigger: TRIGGER, paths: ['billing/**'] };
    const scratch = new Scratch({ [rule]: `# Money\n\nNEVER log a card.\n\n${prose(40)}`, 'billing/a.ts': '' });
    assert.equal((await answer(scratch, [move])).json.steps[0].id, `move:${rule}`);
    scratch.write({ 'a.txt': movesReply(scratch.read('q.md'), [{ ...move, local: [3] }]) });
    assert.equal((await plan(scratch, '--answers', 'a.txt')).json.steps[0].id, `scope:${rule}`);
  });

  it('are not asked about ignored files or generated text', async () => {
    const scratch = new Scratch({
      'CLAUDE.md': `${GUIDE}\n<!-- BEGIN generated -->\n\n## Routes\n\nWritten by a script.\n\n<!-- END generated -->\n`,
      '.claude/rules/mine.md': '# Mine\n\nMy own notes.\n',
      '.gitignore': 'mine.md\n',
    }).commit();
    const questions = await questionsOf(scratch);
    assert.match(questions, /^\d+! NEVER commit[^]*Use tabs/m);
    assert.doesNotMatch(questions, /Written by a script|My own notes|mine\.md/);
  });

  it('come in parts for a large file, which can be answered one at a time', async () => {
    const areas = Array.from(
      { length: 8 },
      (_, n) => `## Area ${n}\n\n${`Area ${n} has a long history. `.repeat(1000)}\n`,
    );
    const scratch = new Scratch({ 'CLAUDE.md': areas.join('\n') });
    const [first, second] = movesReply(await questionsOf(scratch), []).split('\n');
    assert.match((await plan(scratch.write({ 'a.txt': first! }), '--answers', 'a.txt')).stderr, /still to judge/);
    assert.doesNotMatch((await plan(scratch.write({ 'a.txt': second! }), '--answers', 'a.txt')).stderr, /still|again/);
  });

  it('give way to the offline plan when the store is broken, which is never overwritten', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': GUIDE, [STORE]: '<<<<<<< ours' });
    const { status, json } = await plan(scratch);
    assert.equal(status, 0);
    assert.match(json.notes[0], /offline plan.*plan-opinions\.json/);
    assert.equal((await plan(scratch, '--questions', 'q.md')).status, 2);
    assert.equal(scratch.read(STORE), '<<<<<<< ours');
  });

  it('are asked of an endpoint once', async () => {
    const model = await startLoopback(({ body }) => textReply(movesReply(body.messages[0].content, [BILLING])));
    try {
      const scratch = new Scratch({ 'CLAUDE.md': GUIDE });
      const ask = () => plan(scratch, '--ask', '--openai-url', model.url, '--model', 'claude-opus-4-5');
      const { stderr, json } = await ask();
      assert.match(stderr, /asking .* about 5 sections: 1 request/);
      assert.match(json.steps[0].givesUp, /Judged by claude-opus-4-5/);
      assert.match((await ask()).stderr, /nothing to ask/);
      assert.equal(model.requests.length, 1);
    } finally {
      model.close();
    }
  });
});
