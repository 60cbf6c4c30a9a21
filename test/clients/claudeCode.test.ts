import assert from 'node:assert/strict';
import { CLAUDE_CODE_SWITCHES } from '../conformance/fixtures/claudeCodeConfig';
import { configFolder, projectSlug, statePath } from '../../src/clients/claude-code/settings';
import { analyse as analyseAny } from '../support/analyse';
import { FIXTURE_SERVER, prose, Scratch, skill, type Files } from '../support/workspace';

const analyse = (files: Scratch | Files, options = {}) => analyseAny(files, { client: 'claude-code', ...options });
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('Claude Code', () => {
  it("sends none of the user's text in safe mode, and little of its own in bare mode", async () => {
    const files = { 'CLAUDE.md': prose(9), '.claude/skills/a/SKILL.md': skill('a', 'Packs a parcel.') };
    const inMode = (name: string) => analyse({ ...files, '.claude/settings.json': { env: { [name]: '1' } } });
    const [empty, safe, bare] = [
      await analyse({}),
      await inMode('CLAUDE_CODE_SAFE_MODE'),
      await inMode('CLAUDE_CODE_SIMPLE'),
    ];
    for (const { sent } of [safe, bare]) assert.doesNotMatch(sent, /parcel/);
    assert.ok(safe.total < empty.total - 500 && safe.total > empty.total - 1000, `${safe.total}`);
    assert.ok(bare.total > 1200 && bare.total < 2000, `${bare.total}`);
  });

  it('caps a skill listing that is over its budget, and can raise the budget', async () => {
    const names = Array.from({ length: 80 }, (_, index) => `task-${index + 10}`);
    const report = await analyse(
      Object.fromEntries(
        names.map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name, 'Sorts it. '.repeat(31))]),
      ),
    );
    const described = ({ items }: typeof report) => items.filter(({ text }) => text?.includes('Sorts it.')).length;
    assert.ok(names.every((name) => report.sent.includes(`- ${name}`)));
    assert.ok(described(report) > 65 && described(report) < 80);
    assert.equal(report.finding('listing-budget').subjects.length, 80 - described(report));

    const fixed = await report.fix('listing-budget');
    assert.equal(described(fixed), 80);
    assert.ok(!fixed.problems.includes('listing-budget'));
  });

  it('warns of a folded description that another field spoils, and mends it', async () => {
    const spoilt = skill('move', '>-\n  Moves a parcel.', 'argument-hint: [from] [to]\n', '# Steps\n');
    const report = await analyse({ '.claude/skills/move/SKILL.md': spoilt });
    assert.deepEqual([report.item('skill:move').text, report.problems], ['- move: Steps', ['broken-file']]);
    const fixed = await report.fix('broken-file');
    assert.deepEqual([fixed.item('skill:move').text, fixed.problems], ['- move: Moves a parcel.', []]);
  });

  it('turns a link that was checked out as text into an import', async () => {
    const report = await analyse({ 'CLAUDE.md': 'AGENTS.md', 'AGENTS.md': prose(2) });
    assert.deepEqual(report.problems, ['link-as-text']);
    assert.ok(!report.sent.includes('Step 1'));

    const fixed = await report.fix('link-as-text');
    assert.equal(fixed.scratch.read('CLAUDE.md'), '@AGENTS.md');
    assert.ok(fixed.sent.includes('Step 1'));
    assert.deepEqual(fixed.problems, []);
  });

  it('counts a rule with globs as always loaded, and scopes it without losing BOM or CRLF', async () => {
    const rule = (key: string) => `\ufeff---\r\n${key}: "src/**/*.ts"\r\n---\r\nUse cents.\r\n`;
    const report = await analyse({ '.claude/rules/money.md': rule('globs') });
    assert.equal(report.item('rule:.claude/rules/money.md').text, 'Use cents.');
    assert.deepEqual(report.problems, ['always-loaded']);

    const fixed = await report.fix('always-loaded');
    assert.equal(fixed.scratch.read('.claude/rules/money.md'), rule('paths'));
    assert.equal(fixed.item('rule:.claude/rules/money.md').load, 'conditional');
    assert.deepEqual(fixed.problems, []);
  });

  it('lists a skill with BOM and CRLF, and finds its description', async () => {
    const text = skill('ship', 'Ships a release.').replaceAll('\n', '\r\n');
    const report = await analyse({ '.claude/skills/ship/SKILL.md': `\ufeff${text}` });
    const { site } = report.analysis.items.find(({ id }) => id === 'skill:ship')?.choice ?? {};
    assert.equal(report.item('skill:ship').text, '- ship: Ships a release.');
    assert.equal(text.slice(site?.span.start, site?.span.end), 'Ships a release.');
    assert.deepEqual(report.problems, []);
  });

  it('accepts an unquoted colon, and keys that it or nobody knows', async () => {
    const extra = 'context: fork\nallowed-tools: Read\nx-team: billing\n';
    const report = await analyse({
      '.claude/skills/triage/SKILL.md': skill('triage', 'Triage a bug. Use when: unlabelled', extra),
    });
    assert.equal(report.item('skill:triage').text, '- triage: Triage a bug. Use when: unlabelled');
    assert.deepEqual(report.problems, []);
  });

  it('gives one item to a file that is skipped in one way and imported in another', async () => {
    const linked = await analyse({ 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': prose(1) });
    const deep = await analyse({
      'CLAUDE.md': '@1.md @5.md',
      ...Object.fromEntries([1, 2, 3, 4, 5].map((hop) => [`${hop}.md`, `Then @${hop + 1}.md`])),
    });
    const loads = ({ items }: typeof deep, file: string) =>
      items.filter(({ name }) => name === file).map(({ load }) => load);
    assert.deepEqual(loads(linked, 'AGENTS.md'), ['always']);
    assert.deepEqual(loads(deep, '5.md'), ['always']);
  });

  it('understands UTF-16 in settings, and garbles it in memory', async () => {
    const report = await analyse({
      '~/.claude/settings.json': utf16('{ "autoMemoryDirectory": "~/memory" }'),
      '~/memory/MEMORY.md': utf16('- Tabs'),
    });
    assert.equal(report.item('memory:~/memory/MEMORY.md').text, '> \ufffd\ufffd- Tabs');
    assert.deepEqual(report.finding('wrong-encoding').subjects, ['~/memory/MEMORY.md']);
    assert.deepEqual(report.problems, ['wrong-encoding']);
  });

  it('makes the very edits that conformance proves on the real client', async () => {
    const scratch = new Scratch();
    const filled = (text: string) =>
      JSON.parse(text, (_, value) =>
        typeof value === 'string'
          ? value.replace('%FIXTURE_SERVER%', () => FIXTURE_SERVER).replace('%PROJECT%', () => scratch.dir)
          : value,
      );
    for (const [path, text] of Object.entries(CLAUDE_CODE_SWITCHES.before))
      scratch.write({ [path]: path.endsWith('.json') ? filled(text) : text });
    scratch.env = CLAUDE_CODE_SWITCHES.env;
    const report = await analyse(scratch, { measure: true });
    const { items, setup } = report.analysis;
    const chosen = items.filter(({ id, kind }) =>
      kind === 'tool' ? /orders\/.*cancel/.test(id) : id !== 'server:orders',
    );
    await report.apply([
      ...chosen.flatMap(({ offSwitch = [] }) => offSwitch),
      ...setup.levers.flatMap(({ id, edits }) => (id.startsWith('built-in:') ? [] : edits)),
    ]);
    for (const [path, text] of Object.entries(CLAUDE_CODE_SWITCHES.after))
      assert.deepEqual(JSON.parse(scratch.read(path)), filled(text), path);
  });

  it('finds its folders on Windows and macOS', () => {
    const windows = { home: 'C:\\Users\\Zoë B', env: {}, platform: 'win32' } as const;
    const moved = { ...windows, env: { CLAUDE_CONFIG_DIR: 'D:\\claude' } };
    const mac = { home: '/Users/zoe', env: {}, platform: 'darwin' } as const;
    assert.deepEqual(
      [windows, moved, mac].map((host) => [configFolder(host), statePath(host)]),
      [
        ['C:\\Users\\Zoë B\\.claude', 'C:\\Users\\Zoë B\\.claude.json'],
        ['D:\\claude', 'D:\\claude\\.claude.json'],
        ['/Users/zoe/.claude', '/Users/zoe/.claude.json'],
      ],
    );
    assert.equal(projectSlug('C:\\code\\café app'), 'C--code-caf--app');
  });
});
