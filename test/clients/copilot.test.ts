import assert from 'node:assert/strict';
import { schemaForClaude, schemaForOthers } from '../../src/clients/copilot/schema';
import { copilotHome } from '../../src/clients/copilot/settings';
import { analyse } from '../support/analyse';
import { prose, Scratch, server, skill, tool, type Files } from '../support/workspace';

const scan = (files: Files | Scratch, options = {}) => analyse(files, { client: 'copilot', ...options });
const times = (text: string, word: string) => text.split(word).length - 1;

function withTools(count: number, entry = {}, files: Files = {}) {
  const scratch = new Scratch({
    'tools.json': Array.from({ length: count }, (_, index) => tool(`t${index}`)),
    ...files,
  });
  return scratch.write({ '.mcp.json': { mcpServers: { shop: { ...server(scratch.path('tools.json')), ...entry } } } });
}

describe('Copilot CLI', () => {
  describe('instructions', () => {
    it('counts linked files and linked skills once', async () => {
      const report = await scan({
        'AGENTS.md': 'Round once.\n',
        'CLAUDE.md': { link: 'AGENTS.md' },
        '.agents/skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'),
        '.claude/skills': { link: '../.agents/skills' },
      });
      assert.deepEqual([times(report.sent, 'Round once.'), times(report.sent, 'Ships a parcel.')], [1, 1]);
      assert.deepEqual(report.problems, []);
    });

    it('counts an imported AGENTS.md twice, and once after the fix', async () => {
      const report = await scan({ 'AGENTS.md': 'Round once.\n', 'CLAUDE.md': '@AGENTS.md\n' });
      assert.equal(times(report.sent, 'Round once.'), 2);
      assert.equal(report.item('import:AGENTS.md').reason, 'Imported by CLAUDE.md.');
      const fixed = await report.fix('sent-twice');
      assert.deepEqual([times(fixed.sent, 'Round once.'), fixed.problems], [1, []]);
    });

    it('sends two copies that differ in white space, and one after the fix', async () => {
      const report = await scan({ 'AGENTS.md': 'Round once.\n', 'GEMINI.md': 'Round once.\n\n' });
      assert.equal(times(report.sent, 'Round once.'), 2);
      assert.equal(times((await report.fix('sent-twice')).sent, 'Round once.'), 1);
    });

    it('imports nothing from code, from outside the project or from GEMINI.md', async () => {
      const { items } = await scan({
        'AGENTS.md': 'See @a.md, `@b.md` and @../home/c.md.',
        'GEMINI.md': '@b.md',
        'a.md': 'Back to @AGENTS.md',
        'b.md': 'B',
        '~/c.md': 'C',
      });
      assert.deepEqual(
        items.filter(({ kind }) => kind === 'import').map(({ name }) => name),
        ['a.md'],
      );
    });

    it('imports a link that was checked out as text, unless Copilot reads its target anyway', async () => {
      const report = await scan({ 'CLAUDE.md': 'docs/guide.md', 'docs/guide.md': 'Round once.' });
      assert.doesNotMatch(report.sent, /Round once/);
      assert.match((await report.fix('link-as-text')).sent, /Round once/);
      const read = await scan({ 'CLAUDE.md': 'AGENTS.md', 'AGENTS.md': 'Round once.' });
      assert.deepEqual([times(read.sent, 'Round once.'), read.analysis.setup.findings], [1, []]);
    });

    it('leaves out a rule that is saved as UTF-16', async () => {
      const report = await scan({
        '~/.copilot/instructions/a.instructions.md': Buffer.from('\ufeffRound once.', 'utf16le'),
      });
      assert.deepEqual([report.sent.trim(), report.problems], ['', ['wrong-encoding']]);
    });

    it('reports a .claude/CLAUDE.md that leaves Copilot without instructions', async () => {
      assert.deepEqual((await scan({ '.claude/CLAUDE.md': 'Round once.' })).problems, ['hidden-instructions']);
    });

    for (const [path, key] of [
      ['.github/instructions/a.instructions.md', 'applyTo'],
      ['.claude/rules/a.md', 'paths'],
    ] as const)
      it(`renames globs to ${key} in ${path}, keeping its mark and line ends`, async () => {
        const report = await scan({ [path]: '\ufeff---\r\nglobs: "src/**"\r\n---\r\nRound once.\r\n' });
        assert.equal(report.item(`rule:${path}`).load, 'always');
        const fixed = await report.fix('always-loaded');
        assert.equal(fixed.item(`rule:${path}`).load, 'conditional');
        assert.equal(fixed.scratch.read(path), `\ufeff---\r\n${key}: "src/**"\r\n---\r\nRound once.\r\n`);
      });
  });

  describe('skills and subagents', () => {
    it('sends only names past the budget', async () => {
      const description = prose(5).replaceAll('\n', ' ');
      const names = Array.from({ length: 80 }, (_, index) => `s${index}`);
      const report = await scan(
        Object.fromEntries(names.map((name) => [`.github/skills/${name}/SKILL.md`, skill(name, description)])),
      );
      const whole = times(report.sent, description);
      assert.ok(whole > 30 && whole < 45, `${whole} descriptions`);
      assert.equal(report.finding('listing-budget').subjects.length, 80 - whole);
    });

    it('rejects an unquoted colon, and lists the skill once it is quoted', async () => {
      const report = await scan({
        '.github/skills/triage/SKILL.md': skill('triage', 'Triage a bug. Use when: unlabelled'),
        '.github/skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'),
      });
      assert.deepEqual([report.item('skill:triage').load, report.item('skill:ship').load], ['never', 'always']);
      const fixed = await report.fix('rejected');
      assert.deepEqual([fixed.item('skill:triage').load, fixed.problems], ['always', []]);
    });

    it('rejects a description over 1,024 characters', async () => {
      const report = await scan({ '.github/skills/a/SKILL.md': skill('a', 'x'.repeat(1025)) });
      assert.match(report.finding('rejected').message, /over 1,024 characters/);
    });

    it("accepts a byte order mark, CRLF and other clients' keys", async () => {
      const text = skill('ship', 'Ships a parcel.', 'context: fork\nallowed-tools: Read\nx-team: billing\n');
      const report = await scan({ '.github/skills/ship/SKILL.md': `\ufeff${text.replaceAll('\n', '\r\n')}` });
      assert.deepEqual([report.item('skill:ship').load, report.problems], ['always', []]);
    });

    it('turns off a skill and a subagent', async () => {
      const report = await scan({
        '.github/skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'),
        '.github/agents/audit.agent.md': skill('audit', 'Audits the books.'),
      });
      assert.match(report.sent, /Ships[^]*Audits/);
      const off = await report.apply(report.analysis.setup.items.flatMap(({ offSwitch }) => offSwitch ?? []));
      assert.doesNotMatch(off.sent, /Ships|Audits/);
    });
  });

  describe('servers', () => {
    for (const [model, count, load] of [
      ['claude-sonnet-4.6', 12, 'always'],
      ['claude-sonnet-4.6', 13, 'on-demand'],
      ['gpt-5.5', 14, 'on-demand'],
      ['gpt-4.1', 14, 'always'],
    ] as const)
      it(`loads ${count} tools ${load} on ${model}`, async () => {
        assert.equal((await scan(withTools(count), { model, measure: true })).item('tool:shop/t0').load, load);
      });

    it('offers to turn deferral back on', async () => {
      const scratch = withTools(20, { deferTools: 'never' }, { '~/.copilot/settings.json': { toolSearch: false } });
      const report = await scan(scratch, { measure: true });
      assert.equal(report.item('tool:shop/t0').load, 'always');
      const deferred = await report.apply(report.analysis.setup.levers.flatMap(({ edits }) => edits));
      assert.equal(deferred.item('tool:shop/t0').load, 'on-demand');
    });

    it('turns off two tools at once', async () => {
      const report = await scan(withTools(3), { measure: true });
      const chosen = report.analysis.setup.items.filter(({ name }) => name === 't0' || name === 't2');
      const { items } = await report.apply(chosen.flatMap(({ offSwitch }) => offSwitch ?? []));
      assert.deepEqual(
        items.filter(({ kind, load }) => kind === 'tool' && load === 'always').map(({ name }) => name),
        ['t1'],
      );
    });

    it('replaces a switch that Copilot ignores', async () => {
      const report = await scan({ '.mcp.json': { mcpServers: { shop: { command: 'shop', enabled: false } } } });
      assert.equal((await report.fix('ignored-switch')).item('server:shop').load, 'never');
    });

    it("accepts a comment in the user's file and not in the project's", async () => {
      const config = (name: string) => `// Ours.\n{ "mcpServers": { "${name}": { "command": "shop" } } }`;
      const report = await scan({ '.mcp.json': config('ours'), '~/.copilot/mcp-config.json': config('mine') });
      assert.deepEqual(
        report.items.filter(({ kind }) => kind === 'server').map(({ name }) => name),
        ['mine'],
      );
      assert.deepEqual(report.finding('broken-file').subjects, ['.mcp.json']);
    });

    it('expands its own variables, and does not measure a server with an unset one', async () => {
      const args = ['$SHOP', '${DIR:-docs}', '{env:SHOP}', '${UNSET}'];
      const scratch = new Scratch({ '.mcp.json': { mcpServers: { shop: { command: 'shop', args } } } });
      scratch.env.SHOP = 'north';
      const report = await scan(scratch);
      const launch = report.analysis.setup.servers[0]?.definition.launch;
      assert.deepEqual(launch && 'args' in launch && launch.args, ['north', 'docs', '{env:SHOP}', '${UNSET}']);
      assert.equal(report.item('server:shop').tokens, null);
    });

    it('moves bounds into the description, and for Claude defaults too', () => {
      const schema = { type: 'object', properties: { format: { type: 'integer', maximum: 5, default: 1 } } };
      assert.deepEqual(schemaForOthers(schema).properties, {
        format: { type: 'integer', default: 1, description: '{maximum: 5}' },
      });
      assert.deepEqual(schemaForClaude(schema).properties, {
        format: { type: 'integer', description: '{maximum: 5}\n\n{default: 1}' },
      });
    });
  });

  it('names hooks and plugins as not measured', async () => {
    const { items } = await scan({
      '.github/hooks/start.json': { version: 1, hooks: { sessionStart: [{ type: 'command', bash: 'date' }] } },
      '~/.copilot/settings.json': { enabledPlugins: { 'ship@shop': true } },
    });
    assert.deepEqual(
      items
        .filter(({ tokens }) => tokens === null)
        .map(({ kind }) => kind)
        .sort(),
      ['hook', 'plugin'],
    );
  });

  it('finds its folder on Windows and macOS', () => {
    assert.equal(copilotHome({ platform: 'win32', home: 'C:\\Users\\Zoë', env: {} }), 'C:\\Users\\Zoë\\.copilot');
    assert.equal(
      copilotHome({ platform: 'win32', home: 'C:\\Users\\Zoë', env: { COPILOT_HOME: 'D:\\my ai' } }),
      'D:\\my ai',
    );
    assert.equal(copilotHome({ platform: 'darwin', home: '/Users/zoe', env: {} }), '/Users/zoe/.copilot');
  });
});
