import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { hasChanged } from '../../src/report/difference';
import { OPENING } from '../../src/report/parts';
import { startStandInModel } from '../support/standInModel';
import { procedure, ROOT, Scratch, skill } from '../support/workspace';

function oldProject(): Scratch {
  const scratch = new Scratch();
  fs.cpSync(path.join(ROOT, 'test/fixtures/second-release/project'), scratch.dir, { recursive: true });
  return scratch;
}

const stored = (project: Scratch, name: string) => JSON.parse(project.read(`.context-rent/${name}.json`));

/** Asks, stores the reply, and checks that every old entry of the file is still there. */
async function answer(project: Scratch, command: string, name: string, replyTo: (questions: string) => object) {
  const before = stored(project, name);
  await project.cli(command, '--questions', project.path('~/questions.md'));
  const questions = project.read('~/questions.md');
  const part = /^## Part "(\w+)"/m.exec(questions)![1];
  project.write({ '~/reply.txt': { part, model: 'second-judge', ...replyTo(questions) } });
  const { status, stderr } = await project.cli(command, '--answers', project.path('~/reply.txt'));
  assert.equal(status, 0, stderr);
  const after = stored(project, name);
  for (const list of Object.keys(before).filter((key) => key !== 'version')) {
    const kept = after[list].map((entry: object) => JSON.stringify(entry));
    for (const entry of before[list]) assert.ok(kept.includes(JSON.stringify(entry)), JSON.stringify(entry));
  }
  return { questions, after };
}

describe('the files that the second release wrote', () => {
  it('pass the check under their ceilings, with the catalog of the snapshot', async () => {
    const { status, json } = await oldProject().cli('check', '--json');
    assert.equal(status, 0);
    assert.deepEqual(
      json.ceilings.map(({ key, tokens, used, complete }) => ({ key, tokens, used, complete })),
      [
        { key: 'claude-code', tokens: 1173, used: 1150, complete: true },
        { key: 'server:pier', tokens: 425, used: 416, complete: true },
      ],
    );
  });

  it("show no change since the baseline, apart from the cost of the folder's path", async () => {
    const { items } = (await oldProject().cli('diff', 'baseline', '--json')).json;
    assert.ok(items.length > 0);
    assert.deepEqual(items.filter(({ id }) => id !== 'instruction:CLAUDE.md').filter(hasChanged), []);
    const headings = items.flatMap(({ headings }) => headings);
    // A heading's share of its file is rounded.
    assert.deepEqual(
      headings.filter(({ name, change }) => name !== OPENING && Math.abs(change) > 1),
      [],
    );
  });

  it('give a new eval the run of the baseline, and keep that run', async () => {
    const [project, model] = [oldProject(), await startStandInModel()];
    const [run] = stored(project, 'evals').runs;
    project.write({ 'CLAUDE.md': 'Be brief.\n' }).env = model.env;
    const { stdout, stderr } = await project
      .cli('eval', '--cases', 'cases.yaml', '--base', 'baseline')
      .finally(() => model.close());
    assert.match(stdout, /100%[^]*100%/, stderr);
    assert.equal(model.answered.length, 6);
    const { runs } = stored(project, 'evals');
    assert.deepEqual([runs.length, runs.find(({ state }) => state === run.state)], [2, run]);
  });

  it('add and silence findings by their verdicts, and keep a dismissal', async () => {
    const project = oldProject();
    const lint = async (rule: string) =>
      (await project.cli('lint', '--json')).json.findings.filter((finding) => finding.rule === rule);
    const [overlap, ...others] = await lint('overlap');
    assert.deepEqual([overlap.subjects, others], [['pier/book_crossing', 'pier/hold_place'], []]);
    assert.match(overlap.message, /one for good and one for a while.*first-judge/);
    assert.doesNotMatch(JSON.stringify(await lint('missing-when-not')), /find_sailings/);
    const { stdout } = await project.cli('lint', '--catalog', 'tools.json', '--json');
    assert.match(stdout, /first-judge wrote.*To book a seat, use book_crossing\./);
    assert.deepEqual(await lint('empty-description'), []);
    fs.rmSync(project.path('.context-rent/opinions.json'));
    assert.deepEqual((await lint('overlap'))[0].subjects, ['pier/find_sailings', 'pier/search_sailings']);
  });

  it('move the sections with their names, triggers, paths and the lines that stay', async () => {
    const project = oldProject();
    assert.equal((await project.cli('plan', '--apply', 'all')).status, 0);
    const left = project.read('CLAUDE.md');
    assert.match(left, /Be brief[^]*red flag is up\.\n\nTell the harbour master first\.\n/);
    assert.doesNotMatch(left, /deck row|twenty minutes/);
    assert.match(project.read('.claude/skills/storm-days/SKILL.md'), /for the weather\.[^]*six hours[^]*deck row 16/);
    assert.match(project.read('.claude/rules/timetable-edits.md'), /timetable\/\*\*[^]*line 16/);
    await project.cli('plan', '--questions', 'questions.md');
    assert.match(project.read('questions.md'), /^There are no questions/);
  });

  for (const command of ['lint', 'plan'])
    it(`leave ${command} nothing to ask`, async () => {
      const project = oldProject();
      await project.cli(command, '--questions', 'questions.md');
      assert.match(project.read('questions.md'), /^There are no questions/);
    });

  it('keep their verdicts beside a new one', async () => {
    const project = oldProject().write({ '.claude/skills/lost/SKILL.md': skill('lost', 'Traces lost luggage.') });
    const { questions, after } = await answer(project, 'lint', 'opinions', () => ({
      rivals: [],
      items: { lost: { saysWhenNot: true, add: null } },
    }));
    assert.match(questions, /The items to judge \(1\)/);
    assert.equal(after.items.find(({ name }) => name === 'lost').judge, 'second-judge');
  });

  it('keep their moves beside a new one', async () => {
    const project = oldProject();
    project.write({ 'CLAUDE.md': `${project.read('CLAUDE.md')}\n${procedure('Freight')}` });
    const { questions, after } = await answer(project, 'plan', 'plan-opinions', (asked) => {
      const sections = [/=== (s\d+).*\n\d+\| ## Freight/.exec(asked)![1]];
      return { moves: [{ sections, name: 'freight', trigger: 'Use when loading freight.' }] };
    });
    assert.doesNotMatch(questions, /deck row/);
    assert.deepEqual(after.moves.map(({ name }) => name).sort(), ['freight', 'storm-days', 'timetable-edits']);
  });
});
