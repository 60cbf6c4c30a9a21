import assert from 'node:assert/strict';
import fs from 'node:fs';
import { procedure, Scratch, type Files } from '../../support/workspace';

const GUIDE = `# Shop

A web shop.

## Deployment

${procedure('Steps').replace('##', '###')}### Rollback

Force-pushing is banned. Secrets stay out of commits.

## Style

Use tabs.
`;
const project = (files: Files = {}) => new Scratch({ 'CLAUDE.md': GUIDE, ...files }).commit();
const plan = (scratch: Scratch, ...args: string[]) =>
  scratch.cli('plan', '--client', 'claude-code', '--no-logs', ...args);

describe('sections are for the user to choose', () => {
  it('so "all" makes no edit, and the plan lists them with their cost', async () => {
    const scratch = project();
    const applied = await plan(scratch, '--apply', 'all');
    assert.deepEqual([applied.status, scratch.git('status', '--short')], [0, '']);
    const { stdout } = await plan(scratch);
    assert.match(stdout, /\[move:CLAUDE\.md#deployment\]\n +It has about \d+ tokens/);
    assert.doesNotMatch(applied.stdout + stdout, /Nothing to cut/);
  });

  it('and a heavy file of small sections is named', async () => {
    const text = Array.from({ length: 200 }, (_, n) => `## Crate ${n}\n\nIt stands on shelf ${n}.\n\n`).join('');
    const { stdout } = await plan(project({ 'CLAUDE.md': text }));
    assert.match(stdout, /CLAUDE\.md is heavy/);
    assert.doesNotMatch(stdout, /Nothing to cut/);
  });

  for (const encoding of ['latin1', 'utf16le'] as const) {
    it(`and a file in ${encoding} is named as the reason for having none`, async () => {
      const scratch = project();
      fs.writeFileSync(scratch.path('CLAUDE.md'), `${encoding === 'latin1' ? '' : '\ufeff'}${GUIDE}Café.\n`, encoding);
      const { stdout } = await plan(scratch);
      assert.match(stdout, /CLAUDE\.md is not saved as UTF-8/);
      assert.doesNotMatch(stdout, /Nothing to cut/);
    });
  }

  it('with a preview of what stays and what goes', async () => {
    const scratch = project({ 'CLAUDE.md': GUIDE.replace('### Rollback', 'Never deploy on Friday.\n\n### Rollback') });
    const { json } = await plan(scratch, '--move', 'move:CLAUDE.md#deployment', '--json');
    const leaving = json.leaving.map(({ text }: any) => text).join();
    assert.match(leaving, /Force-pushing is banned/);
    assert.doesNotMatch(leaving, /Friday/);
    assert.match(json.steps[0].givesUp, /1 passage stays in place/);
    assert.deepEqual([json.problems, scratch.git('status', '--short')], [[], '']);
  });
});

describe('a link to a moved heading', () => {
  it('still works, in a document and in another file that is sent', async () => {
    const scratch = project({
      'README.md': 'See [deploys](CLAUDE.md#deployment).\n',
      'docs/ops.md': 'See [this](../CLAUDE.md#rollback).\r\n',
      '.claude/rules/ops.md': 'See [the steps](../../CLAUDE.md#steps).\n',
    });
    const { json } = await plan(scratch, '--json', '--apply', 'move:CLAUDE.md#deployment');
    assert.deepEqual(json.problems, []);
    assert.equal(scratch.read('README.md'), 'See [deploys](CLAUDE.md#deployment).\n');
    assert.match(scratch.read('CLAUDE.md'), /^## Deployment\n\n.*<a id="steps"><\/a>$/m);
    assert.equal(scratch.read('docs/ops.md'), 'See [this](../.claude/skills/deployment/SKILL.md#rollback).\r\n');
    assert.equal((await scratch.cli('audit')).status, 0);
  });

  it('is mended when the heading goes with its parent', async () => {
    const scratch = project({ 'README.md': 'See [deploys](CLAUDE.md#deployment).\n' });
    await plan(scratch, '--move', 'Shop', '--apply', 'all');
    assert.equal(scratch.read('README.md'), 'See [deploys](.claude/skills/shop/SKILL.md#deployment).\n');
  });

  it('is reported by the audit where it stands in code, which stops an unattended run', async () => {
    const files = { 'deploy.sh': '# See the "Rollback" section of CLAUDE.md.\n' };
    assert.match((await plan(project(files), '--move', 'Deployment')).stdout, /Problem: deploy\.sh:1: .*"Rollback"/);
    const entries = Array.from({ length: 30 }, (_, n) => `- [Guide ${n}](https://example.com/${n}): a part.\n`).join(
      '',
    );
    const scratch = project({ ...files, 'CLAUDE.md': `# Guides\n\n## Rollback\n\n${entries}` });
    const { status, stderr } = await plan(scratch, '--apply', 'all');
    assert.deepEqual([status, scratch.git('status', '--short')], [2, '']);
    assert.match(stderr, /nothing was written.*deploy\.sh:1/);
    assert.equal((await plan(scratch, '--apply', 'map:CLAUDE.md')).status, 0);
  });
});
