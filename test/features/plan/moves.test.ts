import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import { resolveEdits } from '../../../src/formats/edits';
import { headingLevers, textLevers } from '../../../src/features/plan/moves';
import { analyse } from '../../support/analyse';
import { Scratch, type Files } from '../../support/workspace';

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n + 1)).join('\n') + '\n';
const steps = (word = 'crate') => lines(16, (n) => `${n}. Check ${word} number ${n} and write the result in the log.`);
const task = (title: string, more = '') => `## ${title}\n\n${steps()}\n${more}`;
const INDEX = `# Guides\n\nSee [help](help.md).\n\n${lines(30, (n) => `- [Guide ${n}](guides/${n}.md): all about part ${n}.`)}`;

async function open(files: Files | Scratch, client = 'claude-code') {
  const result = await analyse(files, { client });
  const { levers } = textLevers(result.session, [result.analysis]);
  const changed = (chosen = levers): Record<string, string> =>
    Object.fromEntries(
      resolveEdits(
        result.analysis.place.tree,
        chosen.flatMap(({ edits }) => edits),
      ).map((change) => [path.relative(result.scratch.dir, change.path).replaceAll(path.sep, '/'), change.after]),
    );
  return { ...result, levers, ids: levers.map(({ id }) => id), changed };
}

describe('loading text on demand', () => {
  for (const client of ['support', 'claude-code', 'opencode']) {
    it(`takes the index and the five tasks out of the example for ${client}`, async () => {
      const before = await open(Scratch.ofExamples(), client);
      assert.deepEqual(before.ids.filter((id) => !id.startsWith('scope:')).sort(), [
        'map:docs/index.md',
        'move:AGENTS.md#answering-a-chargeback',
        'move:AGENTS.md#handling-a-product-safety-report',
        'move:AGENTS.md#opening-a-trade-account',
        'move:AGENTS.md#refunding-an-order',
        'move:AGENTS.md#tracing-a-late-or-lost-parcel',
      ]);
      const after = await before.apply(before.levers.flatMap(({ edits }) => edits));
      assert.match(after.sent, /Say what was done/);
      assert.doesNotMatch(after.sent, /HC-1000|Stop any refund/);
      assert.deepEqual(textLevers(after.session, [after.analysis]).levers, []);
    });
  }

  it('leaves general rules, prohibitions and short sections', async () => {
    const bans = lines(20, (n) => `${n}. Never open crate ${n} without the key that belongs to it.`);
    const text = ['Security', 'Code style', 'Sicherheit', '禁止事項', 'Releasing'].map((title) => task(title)).join('');
    const { ids } = await open({ 'CLAUDE.md': `${text}## Crates\n\n${bans}\n## Deploying\n\nRun make.\n` });
    assert.deepEqual(ids, ['move:CLAUDE.md#releasing']);
  });

  it('gives a valid skill to a heading in any script, and a path to each of two equal headings', async () => {
    const { ids, changed } = await open({ 'CLAUDE.md': task('Rückgabe') + task('Rückgabe') + task('返品') });
    assert.deepEqual(ids, ['move:CLAUDE.md#rückgabe', 'move:CLAUDE.md#rückgabe-1', 'move:CLAUDE.md#返品']);
    const names = Object.values(changed()).flatMap((text) => /^name: (.*)/m.exec(text)?.[1] ?? []);
    assert.match(names.join(), /^ruckgabe,ruckgabe-2,topic-[\da-f]{6}$/);
  });

  it('respects upfront, for a heading and for a file', async () => {
    const { ids } = await open({
      'CLAUDE.md': `@index.md\n\n${task('Packing')}${task('Posting')}`,
      'index.md': INDEX,
      'context-rent.yaml':
        'version: 1\nupfront:\n  - {item: "CLAUDE.md#Packing", reason: x}\n  - {item: index.md, reason: x}\n',
    });
    assert.deepEqual(ids, ['move:CLAUDE.md#posting']);
  });

  it('overwrites nothing, and gives one lever for a file behind a link', async () => {
    const { levers, changed } = await open({
      'AGENTS.md': task('Intro') + task('Packing'),
      'CLAUDE.md': { link: 'AGENTS.md' },
      '.claude/CLAUDE.md': '@../AGENTS.md\n',
      '.claude/skills/packing/notes.txt': 'Mine.',
    });
    assert.equal(levers.length, 2);
    assert.deepEqual(Object.keys(changed(levers.slice(1))), ['.claude/skills/packing-2/SKILL.md', 'AGENTS.md']);
  });

  it('says that a moved import is lost, and makes none from a heading', async () => {
    const { levers, changed } = await open({
      'CLAUDE.md': task('Intro') + task('Ask @ops', '@more.md\n'),
      'more.md': 'More.',
    });
    assert.match(levers[1]?.givesUp ?? '', /@more\.md\) is not sent any more/);
    assert.doesNotMatch(changed()['CLAUDE.md']?.replace('## Ask @ops', '') ?? '@', /@/);
  });

  it('replaces the only import of an index with a map', async () => {
    const { changed } = await open({ 'CLAUDE.md': 'Hello.\n\n@docs/index.md\n', 'docs/index.md': INDEX });
    assert.deepEqual(Object.keys(changed()), ['CLAUDE.md']);
    assert.match(changed()['CLAUDE.md'] ?? '', /\[help\]\(docs\/help\.md\)[^@]*`docs\/index\.md`: 30 entries/);
  });

  it('keeps new files away from a pattern that loads them', async () => {
    const { changed } = await open(
      { 'opencode.json': { instructions: ['docs/**/*.md'] }, 'docs/index.md': INDEX },
      'opencode',
    );
    assert.equal(changed()['agent-docs/guides.md'], INDEX.replaceAll('](', '](../docs/'));
  });

  it("scopes a rule to paths that exist, with its folder's key", async () => {
    const { changed } = await open(
      {
        '.claude/rules/mail.md': 'These apply to `mail/`.\n',
        '.claude/rules/gone.md': 'These apply to `gone/`.\n',
        '.claude/rules/keep.md': 'When you fix a bug, add a note in `mail/`.\n',
        '.github/instructions/api.instructions.md': 'Return JSON.\n',
        'mail/a.txt': '',
        'src/api/a.ts': '',
      },
      'copilot',
    );
    assert.deepEqual(changed(), {
      '.claude/rules/mail.md': '---\npaths:\n  - mail/**\n---\n\nThese apply to `mail/`.\n',
      '.github/instructions/api.instructions.md': '---\napplyTo: src/api/**\n---\n\nReturn JSON.\n',
    });
  });

  it('moves any heading to a skill or a file, and follows it with the links to it', async () => {
    const text =
      'See [tape](#tape).\n\n## Rules\n\n### Tape\n\n![roll](roll.png) `[a](b)` [top](#rules) [web](https://example.com)\n';
    const { session, analysis, scratch, changed } = await open({ 'CLAUDE.md': text });
    const levers = await headingLevers(session, analysis, scratch.path('CLAUDE.md'), 3);
    assert.deepEqual(
      levers.map(({ id }) => id),
      ['move:CLAUDE.md#rules', 'link:CLAUDE.md#rules'],
    );
    assert.deepEqual(changed(levers.slice(1)), {
      'CLAUDE.md':
        'See [tape](docs/agents/rules.md#tape).\n\n## Rules\n\nRead `docs/agents/rules.md` first when a task involves "Rules".\n',
      'docs/agents/rules.md': text.slice(text.indexOf('## ')).replace('roll.png', '../../roll.png'),
    });
    assert.deepEqual(await headingLevers(session, analysis, scratch.path('CLAUDE.md'), 1), []);
  });

  it('keeps every line, line end and link under any set of levers', async () => {
    const target = fc.constantFrom(
      'a.md',
      './b/c.png',
      '../up.md#x',
      'b/',
      '#job-0',
      '#part-0',
      '#part-1',
      '#part-2',
      'CLAUDE.md#part-1',
    );
    const parts = fc.array(fc.tuple(target, target, fc.nat(3)), { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(parts, fc.constantFrom('\n', '\r\n'), fc.nat(7), async (links, end, mask) => {
      const text = links
        .map(([inline, defined, used], n) => {
          const body = `Go [in${n}](${inline}) or [via${n}][d${used}].\n\n[d${n}]: ${defined}\n\n`;
          return n === 3 ? `## Style\n\n${body}` : `## Job ${n}\n\n### Part ${n}\n\n${steps(`box${n}`)}\n${body}`;
        })
        .join('')
        .replaceAll('\n', end);
      const { levers, changed } = await open({ 'CLAUDE.md': text });
      const own = levers.filter(({ id }) => /#job-\d$/.test(id));
      assert.equal(own.length, 3);
      const files: Record<string, string> = { 'CLAUDE.md': text, ...changed(own.filter((_, n) => mask & (1 << n))) };

      const bare = (line: string) => line.replace(/\]\(.*?\)|\]: \S+/g, ']');
      const kept = new Set(Object.values(files).flatMap((file) => file.split(end).map(bare)));
      for (const line of text.split(end)) assert.ok(kept.has(bare(line)), line);

      const leadsTo = (all: Record<string, string>, label: string) => {
        const [name, file] = Object.entries(all).find(([, one]) => one.includes(`[${label}]`)) ?? assert.fail(label);
        const [, inline, reference] = new RegExp(`\\[${label}\\](?:\\((.*?)\\)|\\[(.*?)\\])`).exec(file) ?? [];
        const href = inline ?? new RegExp(`^\\[${reference}\\]: (\\S+)`, 'm').exec(file)?.[1] ?? assert.fail(label);
        const [to, anchor = ''] = href.split('#');
        const resolved = to ? path.posix.join(path.posix.dirname(name), to) : name;
        if (!(resolved in all)) return `${resolved}#${anchor}`;
        assert.match(all[resolved] ?? '', new RegExp(`# ${anchor.replace('-', ' ')}|id="${anchor}"`, 'i'));
        return anchor;
      };
      for (const label of links.flatMap((_, n) => [`in${n}`, `via${n}`]))
        assert.equal(leadsTo(files, label), leadsTo({ 'CLAUDE.md': text }, label));
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });
});
