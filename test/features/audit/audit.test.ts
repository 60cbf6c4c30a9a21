import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { auditOf } from '../../../src/features/audit';
import { restoration } from '../../../src/features/audit/restore';
import { auditSince, changeSince } from '../../../src/features/audit/since';
import { analyse } from '../../support/analyse';
import { Scratch, skill, type Files } from '../../support/workspace';

const RULE = 'Never push to `main` without a review by 2 people.';
const DEPLOY = `## Deployment\n\nBuild the image and send it to the registry.\n\n- ${RULE}\n- Watch the error rate for a while.\n`;
const TOP = '# Shop\n\nA web shop that sells garden tools.\n\n';

async function audited(before: Files, after: Files, reasons?: Record<string, string>) {
  const scratch = new Scratch(before).commit().write(after);
  const { session, analysis } = await analyse(scratch, { scope: 'project' });
  const audit = await auditSince(session, analysis, 'HEAD', reasons);
  const fates = [...new Set(audit.passages.map(({ fate }) => fate))];
  return { ...audit, scratch, fates, kinds: audit.problems.map(({ kind }) => kind) };
}
const moved = (after: Files, before: Files = {}) => audited({ 'CLAUDE.md': TOP + DEPLOY, ...before }, after);
const LINKED = { 'CLAUDE.md': `${TOP}To deploy, read [this](docs/deploy.md).\n` };

describe('the fate of a passage', () => {
  const places: [string, string, Files, Files?][] = [
    ['a linked file', 'moved', { ...LINKED, 'docs/deploy.md': DEPLOY }],
    [
      'a file named by its path',
      'moved',
      { 'CLAUDE.md': `${TOP}See \`docs/de ploy.md\`.\n`, 'docs/de ploy.md': DEPLOY },
    ],
    [
      'a listed skill',
      'moved',
      { 'CLAUDE.md': TOP, '.claude/skills/ship/SKILL.md': skill('ship', 'Use to deploy.', '', DEPLOY) },
    ],
    ['a scoped rule', 'moved', { 'CLAUDE.md': TOP, '.claude/rules/a.md': `---\npaths: ["*.md"]\n---\n${DEPLOY}` }],
    ["a subfolder's own file", 'moved', { 'CLAUDE.md': TOP, 'infra/CLAUDE.md': DEPLOY }],
    ['a document that had it', 'duplicate', LINKED, { 'docs/deploy.md': DEPLOY }],
    ['a file without a pointer', 'unreachable', { 'CLAUDE.md': TOP, 'docs/deploy.md': DEPLOY }],
    ['an old document without a pointer', 'unreachable', { 'CLAUDE.md': TOP }, { 'docs/deploy.md': DEPLOY }],
    [
      'a file behind a comment',
      'unreachable',
      { 'CLAUDE.md': `${TOP}<!-- docs/deploy.md -->\n`, 'docs/deploy.md': DEPLOY },
    ],
    [
      'a file that Korean text names',
      'moved',
      { 'CLAUDE.md': `${TOP}먼저docs/a.md를 읽으세요.\n`, 'docs/a.md': DEPLOY },
    ],
    [
      'a file that only a personal one names',
      'unreachable',
      { 'CLAUDE.md': TOP, 'docs/a.md': DEPLOY },
      { 'CLAUDE.local.md': 'See docs/a.md.\n', '.gitignore': '*.local.md\n' },
    ],
    ['no file', 'deleted', { 'CLAUDE.md': TOP }],
  ];
  for (const [place, fate, after, before] of places)
    it(`is ${fate} in ${place}`, async () => {
      const { fates, passages, problems, ok } = await moved(after, before);
      assert.deepEqual([fates, passages.length, problems, ok], [[fate], 3, [], !/deleted|unreachable/.test(fate)]);
    });

  it('is the worst among the agents', async () => {
    const before = { 'AGENTS.md': TOP + DEPLOY, 'CLAUDE.md': '@AGENTS.md\n', '.codex/config.toml': '' };
    const after = { 'AGENTS.md': TOP, '.claude/skills/ship/SKILL.md': skill('ship', 'Use to deploy.', '', DEPLOY) };
    const { passages } = await audited(before, after);
    assert.deepEqual([passages[0]!.fate, passages[0]!.clients], ['unreachable', ['Codex']]);
  });

  it('follows an AGENTS.md that the marked agent does not read', async () => {
    const { fates } = await audited({ 'CLAUDE.md': TOP, 'AGENTS.md': DEPLOY }, { 'AGENTS.md': '# Shop\n' });
    assert.deepEqual(fates, ['deleted']);
  });

  it('is not found again through a new link to its own file', async () => {
    const after = { 'AGENTS.md': TOP + DEPLOY.replace('Watch', 'Now watch'), 'GEMINI.md': { link: 'AGENTS.md' } };
    assert.deepEqual((await audited({ 'AGENTS.md': TOP + DEPLOY }, after)).fates, ['reworded']);
  });

  it('names what a rewording dropped', async () => {
    const { passages } = await moved({ 'CLAUDE.md': TOP + DEPLOY.replace(RULE, 'Push with a review by people.') });
    assert.deepEqual(
      passages.map(({ fate, isRule, dropped }) => [fate, isRule, dropped]),
      [['reworded', true, ['Never', 'main', '2']]],
    );
  });

  it('names a sentence that a rewording left out, and a rule that left the prompt', async () => {
    const [first, second] = [
      'Run the linter on all changed files before you commit them.',
      'Hooks lack a usable environment.',
    ];
    const before = { 'CLAUDE.md': `${first} ${second}\n\n${DEPLOY}- Never deploy on Fridays. Support is away.\n` };
    const { passages } = await audited(before, {
      'CLAUDE.md': `${first}\n\nNever deploy on Fridays. See docs/a.md.\n`,
      'docs/a.md': before['CLAUDE.md'].replace(/.*/, ''),
    });
    assert.deepEqual(passages[0]!.dropped, [second]);
    assert.deepEqual(
      passages.filter((one) => one.isDeferredRule).map(({ text }) => text),
      [`- ${RULE}`],
    );
  });

  it('is followed in a script without spaces', async () => {
    const [rule, other] = ['提交代码之前必须运行全部测试并更新文档。', '数据库迁移由平台团队负责审核。'];
    const after = { 'CLAUDE.md': `- ${rule.replace('必须', '')}\n` };
    const { passages } = await audited({ 'CLAUDE.md': `- ${rule}\n- ${other}\n` }, after);
    assert.deepEqual(
      passages.map(({ fate, dropped }) => [fate, dropped]),
      [
        ['reworded', ['必须']],
        ['deleted', undefined],
      ],
    );
  });

  it("takes a reason by a passage's id or its section's", async () => {
    const { passages } = await moved({ 'CLAUDE.md': TOP });
    const again = (reasons: Record<string, string>) =>
      audited({ 'CLAUDE.md': `${TOP}More.\n\n${DEPLOY}` }, { 'CLAUDE.md': `${TOP}More.\n` }, reasons);
    const one = await again({ [passages[1]!.id]: 'Stale.' });
    assert.deepEqual([one.ok, one.passages.map(({ reason }) => reason)], [false, [undefined, 'Stale.', undefined]]);
    assert.equal((await again({ 'CLAUDE.md#deployment': 'Stale.' })).ok, true);
  });

  it('is named exactly for known edits', async () => {
    const words = 'crate pallet ledger invoice courier shelf voucher barcode locker tariff parcel depot'.split(' ');
    // Lines of one pattern are the hardest to tell apart.
    const lineOf = (n: number) =>
      `Check the ${words[n % 12]} of lane${'xyz'[n % 3]} ${100 + n} before the ${words[(n * 5 + 1) % 12]} job, and log the ${words[(n * 7 + 3 + (n >> 2)) % 12]} total.`;
    const FATE = { move: 'moved', drop: 'deleted', reword: 'reworded', unlink: 'unreachable', rewrap: '', keep: '' };
    const edits = fc.array(fc.constantFrom(...(Object.keys(FATE) as (keyof typeof FATE)[])), {
      minLength: 4,
      maxLength: 30,
    });
    const property = fc.asyncProperty(edits, fc.constantFrom('\n', '\r\n'), async (kinds, lineEnd) => {
      const write = (lines: Partial<Record<keyof typeof FATE, (line: string) => string>>) =>
        kinds
          .map((kind, n) => (n % 5 ? '' : `\n## Part ${n}\n\n`) + (lines[kind] ? `${lines[kind](lineOf(n))}\n` : ''))
          .join('')
          .replaceAll('\n', lineEnd);
      const same = (line: string) => `- ${line}`;
      const stays = {
        keep: same,
        rewrap: (line: string) => `1. ${line.replace(' before', '\n   before')}`,
        reword: (line: string) => same(line.replace(', and log', '. Also note')),
      };
      const { passages, problems } = await audited(
        { 'AGENTS.md': write(Object.fromEntries(Object.keys(FATE).map((kind) => [kind, same]))) },
        {
          'AGENTS.md': `See docs/a.md.\n${write(stays)}`,
          'docs/a.md': write({ move: same }),
          'docs/b.md': write({ unlink: same }),
        },
      );
      const expected = kinds.flatMap((kind, n) => (FATE[kind] ? [[same(lineOf(n)), FATE[kind]]] : []));
      assert.deepEqual([passages.map(({ text, fate }) => [text, fate]), problems], [expected, []]);
    });
    await fc.assert(property, { seed: 23, numRuns: 40 });
  });
});

describe('the problems of a change', () => {
  const whole = { ...LINKED, 'docs/deploy.md': DEPLOY };
  const rule = (globs: string) => ({
    'CLAUDE.md': TOP,
    '.claude/rules/a.md': `---\npaths: [${globs}]\n---\n${DEPLOY}`,
  });
  const cases: [string, Files, Files?][] = [
    ['dead-link', { ...whole, 'docs/deploy.md': `${DEPLOY}\n[More](docs/more.md)\n` }, { 'docs/more.md': 'More.\n' }],
    ['dead-anchor', whole, { 'README.md': 'See [how](CLAUDE.md#deployment).\n' }],
    ['cited-heading', whole, { 'src/a.ts': '// The order matters: see CLAUDE.md,\n// "Deployment".\n' }],
    ['generated', whole, { '.ruler/AGENTS.md': DEPLOY }],
    ['left-git', whole, { '.gitignore': 'docs/\n' }],
    ['rejected', { ...whole, '.codex/config.toml': '', '.agents/skills/a/SKILL.md': 'No front matter.\n' }],
    ['not-listed', { 'CLAUDE.md': TOP, 'skills/ship/SKILL.md': skill('ship', 'Use to deploy.', '', DEPLOY) }],
    ['empty-glob', rule('"src/**", "lib/**"'), { 'src/a.ts': '' }],
  ];
  for (const [kind, after, before] of cases)
    it(`finds a ${kind}`, async () => assert.deepEqual((await moved(after, before)).kinds, [kind]));

  it('finds personal text that entered git, and keeps it out of the Markdown', async () => {
    const secret = 'The client Fabrikam leaves in March, so do not mention the renewal to them.\n';
    const scratch = new Scratch({ 'CLAUDE.md': TOP, 'CLAUDE.local.md': secret, '.gitignore': '*.local.md\n' }).commit();
    const { status, stdout } = await scratch.write({ 'CLAUDE.md': TOP + secret }).cli('audit', '--markdown');
    assert.deepEqual(
      [status, /text of a file that git did not share/.test(stdout), /Fabrikam|local/.test(stdout)],
      [1, true, false],
    );
  });

  it('passes over what was broken before', async () => {
    const dead = '[Old](gone.md) and `docs/gone.md`.\n';
    const before = {
      'CLAUDE.md': TOP + DEPLOY + `\n${dead}`,
      'README.md': '[a](CLAUDE.md#never) is about deployment.\n',
    };
    assert.deepEqual((await audited(before, { ...LINKED, 'docs/deploy.md': `${DEPLOY}\n${dead}` })).problems, []);
  });

  it('notes text that fell under another heading, and misses a heading that was a rule', async () => {
    const text = '## Allowed\n\n- Read logs.\n\n## Forbidden\n\n- Drop tables.\n\n## Never push to main\n';
    const { notes, passages } = await audited({ 'CLAUDE.md': text }, { 'CLAUDE.md': text.replace(/## [FN].*/g, '') });
    assert.match(notes[0]!.message, /under "Forbidden" and is now under "Allowed"/);
    assert.deepEqual(
      passages.map(({ fate, text }) => [fate, text]),
      [['deleted', '## Never push to main']],
    );
  });

  it('takes the path of an output for no pointer, and names a link that was dropped', async () => {
    const before = {
      'CLAUDE.md': 'Before a refund, read [the rules](docs/pay.md) twice.\n',
      'docs/pay.md': 'Rules.\n',
    };
    const after = { 'CLAUDE.md': 'Before a refund, read the rules twice.\n\nWrite to `docs/report.md`.\n' };
    const { problems, passages } = await audited(before, after);
    assert.deepEqual([problems, passages[0]!.dropped], [[], ['pay.md']]);
  });

  it('notes what a glob lost, and a script that writes the file', async () => {
    const before = { ...rule('"src/**"'), 'src/a.ts': '', 'src/b.js': '', 'sync.sh': 'cat parts/* > CLAUDE.md\n' };
    const { notes, ok } = await audited(before, { ...rule('"src/*.ts"'), 'CLAUDE.md': `${TOP}More.\n` });
    assert.deepEqual(
      [ok, ...notes.map(({ message }) => message)],
      [true, 'The scope of a.md loses 1 file (src/b.js).', 'It may write CLAUDE.md.'],
    );
  });
});

describe('restoring a passage', () => {
  it('brings any set of deleted passages back as they were', async () => {
    const lines = [
      '# Shop\n',
      '\nA web shop.\n',
      '\n## Jobs\n',
      '\nNever run these:\n',
      '\n- wipe the disk\n',
      '- drop all tables\n',
      '\n## Sizes\n',
      '\n| Box | Size |\n|---|---|\n',
      '| Small | one |\n',
      '| Large | nine |\n',
      '\n```sh\nmake boxes\n```\n',
    ];
    const text = lines.join('');
    for (const gone of [[1], [4], [5], [8], [3, 4, 5], [2, 3, 4, 5], [7, 8, 9], [6, 7, 8, 9, 10], [1, 4, 9, 10]]) {
      const cut = lines
        .filter((_, n) => !gone.includes(n))
        .join('')
        .replace(':\n- drop', ':\n\n- drop');
      const scratch = new Scratch({ 'CLAUDE.md': text }).commit().write({ 'CLAUDE.md': cut });
      for (let left = gone.length; left > 0; left--) {
        const { session, analysis, apply } = await analyse(scratch);
        const { repository, sides } = await changeSince(session, analysis, 'HEAD');
        const last = (await auditOf(repository, sides)).passages.at(-1);
        if (last) await apply([restoration(repository, last)]);
      }
      assert.equal(scratch.read('CLAUDE.md'), text, String(gone));
    }
  });
});

describe('the audit and slim commands', () => {
  it('prints the contract, and exits 1 until each loss has a reason', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': TOP + DEPLOY, '~/why.yaml': 'CLAUDE.md#deployment: CI deploys now.\n' });
    const { status, json } = await scratch.commit().write({ 'CLAUDE.md': TOP }).cli('audit', '--json');
    assert.deepEqual([status, json.version, json.passages[1].from], [1, 1, { path: 'CLAUDE.md', line: 9 }]);
    assert.ok(json.clients[0].before > json.clients[0].after);
    const explained = await scratch.cli('audit', '--markdown', '--reasons', scratch.path('~/why.yaml'));
    assert.equal(explained.status, 0);
    assert.match(explained.stdout, /\| CLAUDE\.md › Deployment \| .*Rule: Never push.* \| CI deploys now\. \|/);
  });

  it('stays within 60 lines however much is lost', async () => {
    const text = Array.from(
      { length: 300 },
      (_, n) => `## Part ${n}\n\n- Never touch valve ${n}.\n- Oil pump ${n}.\n`,
    ).join('\n');
    const scratch = new Scratch({ 'CLAUDE.md': text }).commit().write({ 'CLAUDE.md': TOP });
    const lengthOf = async (...flags: string[]) =>
      (await scratch.cli('audit', ...flags)).stdout.trimEnd().split('\n').length;
    assert.deepEqual([(await lengthOf()) <= 60, (await lengthOf('--all')) > 600], [true, true]);
  });

  it('refuses without git, and names a broken file of reasons', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': TOP + DEPLOY, 'why.json': '{"a": 1}' });
    for (const command of ['audit', 'slim'])
      assert.match((await scratch.cli(command)).stderr, /not in a git repository/);
    const { status, stderr } = await scratch.commit().cli('audit', '--reasons', 'why.json');
    assert.deepEqual([status, stderr.includes('why.json:1')], [2, true]);
  });

  it('prints a job with the target, what is fixed and where text can go, and writes nothing', async () => {
    const scratch = new Scratch({
      'CLAUDE.md': TOP + DEPLOY,
      'CLAUDE.local.md': '## Fabrikam\n\nMine.\n',
      '.gitignore': '*.local.md\n',
      'context-rent.yaml': 'upfront:\n  - { item: Deployment, reason: It is dangerous }\n',
    }).commit();
    const { json } = await scratch.cli('slim', '--json');
    assert.equal(json.target, Math.floor(json.own / 2));
    for (const part of [/"Deployment": \d+/, /It is dangerous/, /\.claude\/rules\/NAME\.md/, / audit --base \w{12}/])
      assert.match(json.job, part);
    assert.doesNotMatch(json.job, /Fabrikam/);
    assert.equal(scratch.git('status', '--porcelain'), '');
    assert.equal((await scratch.cli('slim', '--json', '--target', '75%')).json.target, Math.floor(json.own / 4));
    fs.appendFileSync(scratch.path('CLAUDE.md'), 'More.\n');
    assert.match((await scratch.cli('slim')).stderr, /CLAUDE\.md has uncommitted changes/);
    assert.equal((await scratch.cli('slim', '--with', 'claude-code')).status, 2);
  });
});
