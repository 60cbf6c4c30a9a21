import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import { headingLevers } from '../../../src/features/plan/named';
import { resolveEdits } from '../../../src/formats/edits';
import { textLevers } from '../../../src/features/plan/moves';
import { analyse } from '../../support/analyse';
import { Scratch, type Files } from '../../support/workspace';

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n + 1)).join('\n') + '\n';
const steps = (word = 'crate') => lines(16, (n) => `${n}. Check ${word} number ${n} and write the result in the log.`);
const task = (title: string, more = '', word = title) => `## ${title}\n\n${steps(word)}\n${more}`;
const INDEX = `# Guides\n\nSee [help](help.md).\n\n${lines(30, (n) => `- [Guide ${n}](guides/${n}.md): all about part ${n}.`)}`;

async function open(files: Files | Scratch, client = 'claude-code') {
  const result = await analyse(files, { client });
  const { levers } = textLevers([result.analysis]);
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
    it(`maps the example's index, and offers its tasks, for ${client}`, async () => {
      const before = await open(Scratch.ofExamples(), client);
      const certain = before.levers.filter(({ id, optional }) => !optional && !id.startsWith('scope:'));
      assert.deepEqual(
        certain.map(({ id }) => id),
        ['map:docs/index.md'],
      );
      assert.ok(before.ids.includes('move:AGENTS.md#refunding-an-order'));
      const after = await before.apply(before.levers.flatMap(({ edits }) => edits));
      assert.doesNotMatch(after.sent, /HC-1000|Stop any refund/);
    });
  }

  it('offers the twelve heaviest sections, whatever they are about', async () => {
    const text = lines(20, (n) => `## Security ${n}\n\n${steps('crate'.repeat(n))}`);
    const { ids, levers } = await open({ 'CLAUDE.md': text });
    assert.deepEqual([ids.length, ids[0], ids[11]], [12, 'move:CLAUDE.md#security-20', 'move:CLAUDE.md#security-9']);
    assert.ok(levers.every(({ optional, givesUp }) => optional && /about [\d,]+ tokens/.test(givesUp)));
  });

  it('maps only the entries of an index, and no list of rules that cite documents', async () => {
    const { changed } = await open({ 'CLAUDE.md': `${INDEX}- Force-pushing is banned.\n\nSecrets stay out.\n` });
    assert.match(changed()['CLAUDE.md'] ?? '', /guides\.md`\n\n- Force-pushing is banned\.\n\nSecrets stay out\.\n$/);
    const rules = lines(30, (n) => `- Crate ${n} is off limits ([why](why/${n}.md)).`);
    const { levers } = await open({ 'CLAUDE.md': `## Crates\n\n${rules}` });
    assert.deepEqual(
      levers.map(({ optional }) => optional),
      [true],
    );
  });

  it('names a file in the script of its heading, and a path to each of two equal headings', async () => {
    const { ids, changed } = await open({ 'CLAUDE.md': task('Rückgabe') + task('Rückgabe', '', 'box') + task('返品') });
    assert.deepEqual(ids.sort(), ['move:CLAUDE.md#rückgabe', 'move:CLAUDE.md#rückgabe-1', 'move:CLAUDE.md#返品']);
    const names = Object.values(changed()).flatMap((text) => /^name: (.*)/m.exec(text)?.[1] ?? []);
    assert.match(names.join(), /^ruckgabe,ruckgabe-2$/);
    assert.ok('docs/agents/返品.md' in changed());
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
    assert.deepEqual(Object.keys(changed(levers.slice(0, 1))), ['.claude/skills/packing-2/SKILL.md', 'AGENTS.md']);
  });

  it('keeps an import in place, and makes none from a heading', async () => {
    const { changed } = await open({
      'CLAUDE.md': task('Intro') + task('Ask @ops', '@more.md\n', 'crate'),
      'more.md': 'More.',
    });
    assert.deepEqual(changed()['CLAUDE.md']?.match(/@\S+/g), ['@ops', '@more.md']);
  });

  it('replaces the only import of an index with a map', async () => {
    const { changed } = await open({ 'CLAUDE.md': 'Hello.\n\n@docs/index.md\n', 'docs/index.md': INDEX });
    assert.deepEqual(Object.keys(changed()), ['CLAUDE.md']);
    assert.match(changed()['CLAUDE.md'] ?? '', /\[help\]\(docs\/help\.md\)[^@]*Guides → `docs\/index\.md`/);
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
      'CLAUDE.md': 'See [tape](docs/agents/rules.md#tape).\n\n## Rules\n\nRules: Tape → `docs/agents/rules.md`\n',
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

const table = (name: string, count = 18) =>
  `| Name | Meaning |\n|---|---|\n${lines(count, (n) => `| ${name}_${n} | The value that the ${name} reports in position ${n} of its answer. |`)}\n`;
const ABOUT = '# Shop\n\n## Overview\n\nA shop for the parts of bicycles.\n\n';
const main = async (text: string, more: Files = {}) => {
  const result = await open({ 'CLAUDE.md': ABOUT + text, ...more });
  const files = result.changed();
  return { ...result, files, left: files['CLAUDE.md']?.slice(ABOUT.length) ?? '' };
};

describe('a heavy rule', () => {
  it('is offered whole, and leaves a pointer made of its headings', async () => {
    const { changed } = await open({
      '.claude/rules/sensors.md': `# Sensors\n\n## Speed\n\n${table('speed')}## Tilt\n\n${table('tilt')}`,
    });
    assert.match(changed()['.claude/rules/sensors.md'] ?? '', /^# Sensors\n\nSensors: Speed, Tilt → `\S+`\n+$/);
  });
});

describe('standing orders', () => {
  it('stay whole, with their subheading and what they introduce', async () => {
    const orders = '### Calibration\n\nAlways reset with:\n\n```sh\nreset --all\n```\n';
    const rest =
      '\nThe value is never logged.\n\n`never` turns it off.\n\n- Do not round it,\n  even for display.\n- It is in volts.\n';
    const { left, files } = await main(`## Sensors\n\n${table('sensor')}${orders}${rest}`);
    assert.ok(left.endsWith(`\`\n\n${orders}\n- Do not round it,\n  even for display.\n`), left);
    assert.ok(files['.claude/skills/sensors/SKILL.md']?.endsWith(orders + rest));
  });

  for (const [title, order, path] of [
    ['Messfühler', 'Lösche niemals die Daten.', '.claude/skills/messfuhler/SKILL.md'],
    ['传感器', '禁止删除数据。', 'docs/agents/传感器.md'],
    ['Датчики', 'Никогда не удаляй данные.', 'docs/agents/датчики.md'],
  ])
    it(`stay under "${title}", below a pointer with no words of ours`, async () => {
      const { left } = await main(`## ${title}\n\n${table('s')}${order}\n`);
      assert.equal(left, `## ${title}\n\n${title} → \`${path}\`\n\n${order}\n`);
    });
});

describe('wishes', () => {
  const text = `## Style\n\nTabs.\n\nNever shout.\n\n## Tone\n\nWarm.\n\n## Sensors\n\n${table('sensor')}`;

  it('move a group, and leave the rest to the user', async () => {
    const { analysis, changed } = await open({ 'CLAUDE.md': text });
    const wish = {
      subject: 'CLAUDE.md#style',
      with: ['CLAUDE.md#tone'],
      name: 'voice',
      trigger: 'Use when writing.',
      keep: [3],
    };
    const files = changed(textLevers([analysis], undefined, [wish]).levers.filter(({ optional }) => !optional));
    assert.deepEqual(Object.keys(files), ['.claude/skills/voice/SKILL.md', 'CLAUDE.md']);
    assert.match(files['CLAUDE.md'] ?? '', /Use when writing\. → .*\n\n### Style\n\nTabs\.\n\n## Sensors/);
  });
});
