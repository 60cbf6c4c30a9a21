import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import { headingLevers, wishLevers } from '../../../src/features/plan/moves/wished';
import { resolveEdits } from '../../../src/formats/edits';
import { textLevers } from '../../../src/features/plan/moves';
import { holdsPointer } from '../../../src/features/plan/moves/phrases';
import { planOf } from '../../../src/features/plan/plan';
import { analyse } from '../../support/analyse';
import { procedure, Scratch, skill, type Files } from '../../support/workspace';

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n + 1)).join('\n') + '\n';
const steps = (word = 'crate') => lines(16, (n) => `${n}. Check ${word} number ${n} and write the result in the log.`);
const task = (title: string, more = '', word = title) => `## ${title}\n\n${steps(word)}\n${more}`;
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

  it('names a file in the script of its heading, and a path to each of two equal headings', async () => {
    const { ids, changed } = await open({ 'CLAUDE.md': task('Rückgabe') + task('Rückgabe', '', 'box') + task('返品') });
    assert.deepEqual(ids, ['move:CLAUDE.md#rückgabe', 'move:CLAUDE.md#rückgabe-1', 'move:CLAUDE.md#返品']);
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
    assert.deepEqual(Object.keys(changed(levers.slice(1))), ['.claude/skills/packing-2/SKILL.md', 'AGENTS.md']);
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
    assert.match(
      changed()['CLAUDE.md'] ?? '',
      /\[help\]\(docs\/help\.md\)[^@]*`docs\/index\.md` first when a task involves "Guides"/,
    );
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
        'See [tape](docs/agents/rules.md#tape).\n\n## Rules\n\nRead `docs/agents/rules.md` first when a task involves "Rules" (Tape).\n',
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

describe('what moves', () => {
  it('is reference material, and not what most tasks need', async () => {
    const commands = `\`\`\`sh\n${lines(40, (n) => `npm run test -- part${n} # checks one part`)}\`\`\`\n\n`;
    const advice = lines(30, (n) => `- Prefer \`helper${n}\` to a loop of your own in new code.`);
    const router = lines(30, (n) => `- Part ${n}: \`parts/${n}/AGENTS.md\` says how to work on it.`);
    const { ids } = await main(
      `## Scripts\n\n${commands}## Helpers\n\n${advice}\n## Task router\n\n${router}\n## Sensors\n\n${table('sensor')}`,
    );
    assert.deepEqual(ids, ['move:CLAUDE.md#sensors']);
  });

  it('is a run of small sections as one group, which a second plan leaves alone', async () => {
    const tools = ['oil', 'pump', 'truer'].map((name) => `## ${name} — Workshop tool\n\n${table(name, 8)}`);
    const { left, files, levers, apply } = await main(`${tools.join('')}Never run the truer twice.\n`);
    assert.deepEqual(Object.keys(files), ['docs/agents/oil-pump-truer.md', 'CLAUDE.md']);
    assert.match(
      left,
      /^## oil, pump, truer\n\nRead .*"pump — Workshop tool".*\n\n### truer.*\n\nNever run the truer twice\.\n$/,
    );
    const after = await apply(levers.flatMap(({ edits }) => edits));
    assert.deepEqual(textLevers(after.session, [after.analysis]).levers, []);
  });

  it('is a whole rule, which leaves a stub', async () => {
    const { changed } = await open({
      '.claude/rules/sensors.md': `# Sensors\n\n## Speed\n\n${table('speed')}## Tilt\n\n${table('tilt')}`,
    });
    assert.match(changed()['.claude/rules/sensors.md'] ?? '', /^# Sensors\n\nRead .* "Sensors" \(Speed, Tilt\)\.\n+$/);
  });

  it('goes beside the skill, or into a rule for the folder, that its heading names', async () => {
    const { files } = await main(
      `## The wheels skill\n\n${table('rim', 45)}## Sensors in \`firmware/\`\n\n${table('tilt', 45)}`,
      {
        '.claude/skills/wheels/SKILL.md': skill('wheels', 'Builds wheels.'),
        'firmware/a.c': '',
      },
    );
    assert.match(files['.claude/skills/wheels/SKILL.md'] ?? '', /`\.claude\/skills\/wheels\/the-wheels-skill\.md`/);
    assert.match(files['.claude/rules/sensors-in-firmware.md'] ?? '', /^---\npaths:\n {2}- firmware\/\*\*\n---/);
  });

  it('saves in a file that is cut off, where no move does alone', async () => {
    const jobs = [1, 2, 3, 4, 5, 6].map((n) => procedure(`Releasing part ${n}`, 110)).join('');
    const { session, analysis } = await analyse({ 'AGENTS.md': ABOUT + jobs }, { client: 'codex' });
    const { steps, ownBefore, ownAfter } = await planOf(session, analysis);
    assert.equal(steps.length, 6);
    assert.ok(ownAfter < ownBefore / 5);
  });
});

describe('standing orders', () => {
  it('stay whole, with their subheading and what they introduce', async () => {
    const orders = '### Calibration\n\nAlways reset with:\n\n```sh\nreset --all\n```\n';
    const rest =
      '\nThe value is never logged.\n\n`never` turns it off.\n\n- Do not round it,\n  even for display.\n- It is in volts.\n';
    const { left, files, levers } = await main(`## Sensors\n\n${table('sensor')}${orders}${rest}`);
    assert.ok(left.endsWith(`.\n\n${orders}\n- Do not round it,\n  even for display.\n- It is in volts.\n`), left);
    assert.ok(files['docs/agents/sensors.md']?.endsWith(orders + rest));
    assert.ok(!levers[0]?.optional);
  });

  const languages = [
    [
      'Sensores',
      'El valor que devuelve el sensor en la posición',
      'Nunca borres los datos.',
      /^Lee primero .*sensores\.md/m,
    ],
    [
      'Messfühler',
      'Der Wert, den der Fühler für die Stelle liefert',
      'Lösche niemals die Daten.',
      /^Lies zuerst .*messfuhler\.md/m,
    ],
    ['传感器', '传感器在这个位置返回的数值以及它的单位和范围', '禁止删除数据。', /请先阅读 .*传感器\.md/],
    ['センサー', 'センサーがこの位置で返す値とその単位', '必ず校正してから測る。', /センサー\.md. を読む。/],
    [
      'Датчики',
      'Значение, которое этот датчик выдаёт для позиции',
      'Никогда не удаляй данные.',
      /^Сначала прочитай .*датчики\.md/m,
    ],
    [
      'Αισθητήρες',
      'Η τιμή που επιστρέφει ο αισθητήρας στη θέση',
      'Ποτέ μη σβήνεις δεδομένα.',
      /^"Αισθητήρες".* → .docs/m,
    ],
  ] as const;
  for (const [title, meaning, order, pointer] of languages)
    it(`stay under "${title}", with a pointer in that language`, async () => {
      const rows = lines(19, (n) => `| s${n} | ${meaning} ${n}: ${meaning} |`);
      const { left, levers, apply } = await main(`## 3. 📡 ${title}\n\n| a | b |\n|---|---|\n${rows}\n${order}\n`);
      assert.match(left, pointer);
      assert.ok(left.endsWith(`\n\n${order}\n`) && holdsPointer(left), left);
      const after = await apply(levers.flatMap(({ edits }) => edits));
      assert.deepEqual(textLevers(after.session, [after.analysis]).levers, []);
    });
});

describe('wishes', () => {
  const text = `## Style\n\nTabs.\n\nNever shout.\n\n## Tone\n\nWarm.\n\n## Sensors\n\n${table('sensor')}`;

  it('alone decide what moves in their file', async () => {
    const { session, analysis, changed } = await open({ 'CLAUDE.md': text });
    const wish = {
      subject: 'CLAUDE.md#style',
      with: ['CLAUDE.md#tone'],
      name: 'voice',
      trigger: 'Use when writing.',
      keep: [3],
    };
    const files = changed(textLevers(session, [analysis], undefined, [wish]).levers);
    assert.deepEqual(Object.keys(files), ['.claude/skills/voice/SKILL.md', 'CLAUDE.md']);
    assert.match(files['CLAUDE.md'] ?? '', /Use when writing\. → .*\n\n### Style\n\nTabs\.\n\n## Sensors/);
  });

  it('move a section of any size, as a skill or a linked file', async () => {
    const { session, analysis } = await open({ 'CLAUDE.md': text });
    const ids = wishLevers(session, [analysis], { subject: 'CLAUDE.md#tone' }).map(({ id }) => id);
    assert.deepEqual(ids, ['move:CLAUDE.md#tone', 'link:CLAUDE.md#tone']);
  });
});
