import assert from 'node:assert/strict';
import fs from 'node:fs';
import { CTOK, vocabularyFolder } from '../../src/tokens/vocabularyFiles';
import { prose, Scratch, server, skill, tool } from '../support/workspace';

const CACHE = '~/.cache/context-rent/reports';
const REPORT = ['report', '--json'];

const project = () =>
  new Scratch({
    'CLAUDE.md': 'Be brief. See @notes.md and @linked.md\n',
    'short.md': 'Short.\n',
    'long.md': prose(5),
    'linked.md': { link: 'short.md' },
    '.claude/skills/pack/SKILL.md': skill('pack', 'Packs a parcel for the post.'),
    '.claude/skills/post/SKILL.md': skill('post', 'Packs a parcel for the post.'),
    '.mcp.json': { mcpServers: { notes: server('${CATALOG}') } },
    'notes.json': [tool('add_note')],
  });
const printed = async (scratch: Scratch, args = REPORT) => (await scratch.cli(...args)).stdout;
const cacheOf = (scratch: Scratch) => scratch.path(`${CACHE}/${fs.readdirSync(scratch.path(CACHE))[0]}`);

const CHANGES: Record<string, (scratch: Scratch) => unknown> = {
  'an edit that keeps the size and the time': (scratch) => {
    const file = scratch.path('CLAUDE.md');
    fs.writeFileSync(file, scratch.read('CLAUDE.md').replace('Be brief.', '1,2;3.4:5'));
    fs.utimesSync(file, 1, 1);
  },
  'a missing import that appears': (scratch) => scratch.write({ 'notes.md': 'More.\n' }),
  'a new skill': (scratch) => scratch.write({ '.claude/skills/new/SKILL.md': skill('new', 'Weighs a letter.') }),
  'a deleted skill': (scratch) => fs.rmSync(scratch.path('.claude/skills/post'), { recursive: true }),
  'a link that leads elsewhere': (scratch) => {
    fs.rmSync(scratch.path('linked.md'));
    scratch.write({ 'linked.md': { link: 'long.md' } });
  },
  'a file in the home folder': (scratch) => scratch.write({ '~/.claude/CLAUDE.md': 'Be kind.\n' }),
  'a dismissal': (scratch) => scratch.write({ 'context-rent.yaml': 'ignore: [{rule: overlap, reason: Known}]\n' }),
  'a measured server': (scratch) => scratch.cli('import', 'notes', 'notes.json'),
  'a variable of the client': (scratch) => (scratch.env.ANTHROPIC_MODEL = 'claude-haiku-4-5'),
  'a variable that a server names': (scratch) => (scratch.env.CATALOG = 'notes.json'),
};

describe("a report's cached output", () => {
  for (const [name, change] of Object.entries(CHANGES)) {
    it(`follows ${name}`, async () => {
      const scratch = project();
      fs.utimesSync(scratch.path('CLAUDE.md'), 1, 1);
      const before = await printed(scratch);
      await change(scratch);
      const after = await printed(scratch);
      assert.notEqual(after, before);
      fs.rmSync(scratch.path(CACHE), { recursive: true });
      assert.equal(after, await printed(scratch));
    });
  }

  it('is reused after unrelated changes, and replaced when damaged', async () => {
    const scratch = project();
    const first = await printed(scratch);
    const written = fs.statSync(cacheOf(scratch)).ino;
    scratch.write({ 'src/main.ts': '' }).env.UNRELATED = 'yes';
    assert.equal(await printed(scratch), first);
    assert.equal(fs.statSync(cacheOf(scratch)).ino, written);
    fs.writeFileSync(cacheOf(scratch), fs.readFileSync(cacheOf(scratch), 'utf8').replaceAll('overlap', 'other'));
    assert.equal(await printed(scratch), first);
  });

  it('is kept apart for other options, and repeats its notes', async () => {
    const scratch = project();
    assert.notEqual(await printed(scratch), await printed(scratch, [...REPORT, '--window', '50000']));
    for (const { name } of CTOK.files) scratch.write({ [`${vocabularyFolder('~/.cache/context-rent')}/${name}`]: '{' });
    for (const run of ['miss', 'hit'])
      assert.match((await scratch.cli(...REPORT)).stderr, /vocabulary .* is damaged/, run);
  });

  it("holds none of the user's text, nor a secret that looks like a script", async () => {
    const scratch = project().write({
      '.mcp.json': { mcpServers: { notes: server('${CATALOG}', 'https://127.0.0.1/secret-one/a.js') } },
    });
    scratch.env.CATALOG = 'secret-two';
    await printed(scratch, [...REPORT, '--text']);
    assert.ok(!scratch.exists(CACHE));
    await printed(scratch);
    assert.doesNotMatch(fs.readFileSync(cacheOf(scratch), 'utf8'), /Be brief|secret-/);
  });
});
