import assert from 'node:assert/strict';
import { flattenParts, breakdownOf } from '../../src/report/parts';
import { analyse } from '../support/analyse';
import { FIXTURE_SERVER, prose, Scratch, server, skill, tool } from '../support/workspace';

const ownAgent = (tools: object[], agent = '') => ({
  'context-rent.yaml': `agents:\n  mine:\n    model: claude-opus-4-5\n    tools: [tools.json]\n${agent}`,
  'tools.json': tools,
});
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `item${index}`);

describe('counts', () => {
  it('charges the shared overhead once, and each tool its own size', async () => {
    const two = await analyse(ownAgent([tool('tiny'), tool('large', 'Large.', numbered(30))]));
    assert.ok(two.item('tool:tools/large').tokens! > 10 * two.item('tool:tools/tiny').tokens!);
    const ten = await analyse(ownAgent(numbered(10).map((name) => tool(name))));
    assert.deepEqual(
      ten.items.filter(({ kind }) => kind === 'preamble').map(({ tokens }) => tokens),
      [496],
    );
    assert.ok(ten.total < 496 + 10 * 60);
  });

  it('prices deferred tools by name, and in full once tool search is off', async () => {
    const scratch = new Scratch({
      '.mcp.json': { mcpServers: { many: server('many.json') } },
      'many.json': numbered(48).map((name) => tool(name, prose(3))),
    });
    const deferred = await analyse(scratch, { measure: true });
    const one = deferred.item('tool:many/item7');
    assert.deepEqual([one.load, one.text], ['on-demand', 'mcp__many__item7']);
    assert.ok(one.tokens! < 20 && one.loadedTokens! > 80);
    assert.match(deferred.notes.join(), /Tool search is on/);

    scratch.env.ENABLE_TOOL_SEARCH = 'false';
    const full = await analyse(scratch);
    assert.deepEqual([full.item(one.id).load, full.item(one.id).tokens], ['always', one.loadedTokens]);
    assert.match(full.notes.join(), /Tool search is off/);
    assert.deepEqual(full.environment, ['ENABLE_TOOL_SEARCH']);
  });

  it("counts only a skill's listing entry, and nothing for a manual one", async () => {
    const listed = (
      await analyse({ '.claude/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.', '', prose(500)) })
    ).item('skill:pack');
    assert.equal(listed.text, '- pack: Packs a parcel.');
    assert.ok(listed.tokens! < 20 && listed.loadedTokens! > 5000);
    const manual = (
      await analyse({ '.claude/skills/pack/SKILL.md': skill('pack', 'Packs.', 'disable-model-invocation: true\n') })
    ).item('skill:pack');
    assert.equal(manual.tokens, 0);
    assert.match(manual.reason!, /disable-model-invocation/);
  });

  it("divides by the model's window, and says when that is assumed", async () => {
    const scratch = new Scratch({ ...ownAgent([], '    system: [prompt.md]\n'), 'prompt.md': prose(6000) });
    const small = await analyse(scratch);
    assert.deepEqual([small.window, small.share, small.level], [200_000, small.total / 200_000, 'over']);
    const large = await analyse(scratch, { model: 'claude-opus-4-6' });
    assert.deepEqual([large.window, large.level, large.windowAssumed], [1_000_000, 'ok', false]);
    assert.ok((await analyse(scratch, { model: 'home-made' })).windowAssumed);
    const chosen = await analyse(scratch, { model: 'home-made', window: 32_000 });
    assert.deepEqual([chosen.window, chosen.windowAssumed], [32_000, false]);
  });

  it('is near from 35% and over from 40%', async () => {
    const scratch = new Scratch({ 'CLAUDE.md': 'Be brief.' });
    const { total } = await analyse(scratch);
    const levelAt = async (share: number) => (await analyse(scratch, { window: total / share })).level;
    assert.deepEqual([await levelAt(0.349), await levelAt(0.351), await levelAt(0.401)], ['ok', 'near', 'over']);
  });

  it('gives the rent where the price is known, and takes an override', async () => {
    const { rent, total } = await analyse(ownAgent([tool('tiny')]));
    assert.equal(rent!.perTurn.uncached, (total / 1e6) * 5);
    assert.equal(rent!.per1000Turns.cached, 1000 * (total / 1e6) * 0.5);
    assert.equal((await analyse(ownAgent([]), { model: 'home-made' })).rent, undefined);
    const own = await analyse(ownAgent([], 'models:\n  home-made: { window: 9000, input: 2 }\n'), {
      model: 'home-made',
    });
    assert.deepEqual([own.window, own.rent!.prices], [9000, 'override']);
  });

  it('counts a file or skill that is reached twice once', async () => {
    const report = await analyse({
      'AGENTS.md': 'Marker of the notes.',
      'CLAUDE.md': { link: 'AGENTS.md' },
      'CLAUDE.local.md': '@AGENTS.md',
      '.agents/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.'),
      '.claude/skills': { link: '../.agents/skills' },
    });
    for (const { sent, problems } of [report, await analyse(report.scratch, { client: 'opencode' })]) {
      assert.deepEqual([sent.split('Marker').length, sent.split('Packs').length, problems], [2, 2, []]);
    }
  });

  it("splits a file into headings that add up, on the file's own lines", async () => {
    const { analysis } = await analyse({
      'CLAUDE.md': `<!-- note -->\r\nIntro.\r\n# A\r\n${prose(3)}\r\n## B\r\n${prose(9)}\r\n`,
    });
    const item = analysis.items.find(({ name }) => name === 'CLAUDE.md')!;
    const parts = breakdownOf(item, analysis.setup.context.counter);
    assert.equal(
      parts.reduce((total, { tokens }) => total + tokens, 0),
      item.tokens,
    );
    assert.deepEqual(
      flattenParts(parts).map(({ names, part }) => [names.join('/'), part.source?.line]),
      [
        ['A', 3],
        ['A/B', 7],
        ['File label and text before the first heading', undefined],
      ],
    );
  });
});

describe('what loads', () => {
  it('lets CLAUDE.md hide AGENTS.md, and offers to import it', async () => {
    const alone = await analyse({ 'AGENTS.md': 'Use tabs.\n' });
    assert.deepEqual(
      [alone.client, alone.clientAssumed, alone.item('instruction:AGENTS.md').load],
      ['claude-code', true, 'always'],
    );
    const hidden = await analyse(alone.scratch.write({ 'CLAUDE.md': 'Be brief.\r\n' }));
    assert.equal(hidden.item('instruction:AGENTS.md').load, 'never');
    const fixed = await hidden.fix('hidden-instructions');
    assert.equal(fixed.scratch.read('CLAUDE.md'), 'Be brief.\r\n\r\n@AGENTS.md\r\n');
    assert.deepEqual([fixed.item('import:AGENTS.md').load, fixed.problems], ['always', []]);
  });

  it('lets AGENTS.md hide CLAUDE.md in OpenCode', async () => {
    const report = await analyse({ 'AGENTS.md': 'Use tabs.', 'CLAUDE.md': 'Be brief.' }, { client: 'opencode' });
    assert.deepEqual(
      [report.item('instruction:AGENTS.md').load, report.item('instruction:CLAUDE.md').load],
      ['always', 'never'],
    );
  });

  it("sends a scoped rule's import at the start", async () => {
    const report = await analyse({
      '.claude/rules/python.md': '---\npaths: ["**/*.py"]\n---\n@../../docs/python.md\n',
      'docs/python.md': 'Use types.',
    });
    assert.deepEqual(
      [report.item('rule:.claude/rules/python.md').load, report.item('import:docs/python.md').load],
      ['conditional', 'always'],
    );
  });

  it('folds a multi-line description', async () => {
    const report = await analyse({
      '.claude/skills/pack/SKILL.md': skill('pack', '>-\n  Packs a parcel\n  with care.'),
    });
    assert.equal(report.item('skill:pack').text, '- pack: Packs a parcel with care.');
  });

  it('takes no @ in code, packages or addresses for an import', async () => {
    const text = '```py\n@tool.md\n```\nWe use @acme/ui. Write to help@tool.md.\n\n@docs/release.md: follow it\n';
    const report = await analyse({ 'CLAUDE.md': text, 'tool.md': 'No.', 'docs/release.md': 'Tag it.' });
    assert.deepEqual(
      report.items.filter(({ kind }) => kind === 'import').map(({ name }) => name),
      ['docs/release.md'],
    );
    assert.deepEqual(report.findings, []);
  });

  it('has no cost and no findings for ordinary documents', async () => {
    const report = await analyse({
      'README.md': prose(9),
      'docs/guide.md': prose(9),
      'samples/skills/a/SKILL.md': skill('a', ''),
    });
    assert.deepEqual([report.items.filter(({ scope }) => scope !== 'built-in'), report.findings], [[], []]);
  });

  it('chooses the client from the project file, then its files, then the home folder', async () => {
    const scratch = new Scratch({ 'AGENTS.md': 'Hi.', '~/.config/opencode/opencode.json': {} });
    assert.equal((await analyse(scratch)).client, 'opencode');
    assert.equal((await analyse(scratch.write({ 'CLAUDE.md': 'Hi.' }))).client, 'claude-code');
    assert.equal((await analyse(scratch.write({ 'context-rent.yaml': 'client: opencode' }))).client, 'opencode');
  });

  it("leaves the client's cost and the home folder out of the project scope", async () => {
    const { items } = await analyse({ 'CLAUDE.md': 'Ours.', '~/.claude/CLAUDE.md': 'Mine.' }, { scope: 'project' });
    assert.deepEqual(
      items.map(({ name }) => name),
      ['CLAUDE.md', 'Instructions header'],
    );
  });
});

describe('server config', () => {
  it('loses every server of a strict file with a comment, in one finding, and scans on', async () => {
    const entry =
      '{\n// why\n"mcpServers": {"a": {"command": "a"}}, "mcp": {"a": {"type": "local", "command": ["a"]},}}';
    const claude = await analyse({ '.mcp.json': entry, 'opencode.jsonc': entry, 'CLAUDE.md': 'Still counted.' });
    assert.deepEqual([claude.problems, claude.finding('broken-file').source!.line], [['broken-file'], 2]);
    assert.ok(!claude.items.some(({ kind }) => kind === 'server') && claude.sent.includes('Still counted.'));
    assert.equal((await analyse(claude.scratch, { client: 'opencode' })).item('server:a').tokens, null);
  });

  it("expands each file's own variables, and names the unset one where a server fails", async () => {
    const local = (file: string) => ({ type: 'local', command: [process.execPath, FIXTURE_SERVER, file] });
    const scratch = new Scratch({
      'docs.json': [tool('find')],
      '.mcp.json': {
        mcpServers: {
          fallback: server('${DIR:-docs}.json'),
          unset: server('${MISSING}'),
          foreign: server('{env:FILE}'),
        },
      },
      'opencode.json': { mcp: { own: local('{env:FILE}'), unset: local('{env:MISSING}'), foreign: local('${FILE}') } },
    });
    scratch.env.FILE = 'docs.json';
    for (const [client, working] of [
      ['claude-code', 'fallback'],
      ['opencode', 'own'],
    ]) {
      const report = await analyse(scratch, { client, measure: true });
      assert.deepEqual(
        report.items.filter(({ kind }) => kind === 'tool').map(({ server }) => server),
        [working],
      );
      assert.deepEqual(
        [report.item('server:unset').tokens, report.item('server:foreign').tokens, report.complete],
        [null, null, false],
      );
      assert.match(report.item('server:unset').reason!, /MISSING/);
    }
  });

  it("turns tools and servers off with each client's own switch", async () => {
    const scratch = new Scratch({
      'two.json': [tool('keep'), tool('drop')],
      '.mcp.json': { mcpServers: { two: server('two.json') } },
      'opencode.jsonc': `// Kept.\n${JSON.stringify({ mcp: { two: { type: 'local', command: [process.execPath, FIXTURE_SERVER, 'two.json'] } } })}`,
    });
    for (const client of ['claude-code', 'opencode']) {
      let report = await analyse(scratch, { client, measure: true });
      for (const id of ['tool:two/drop', 'server:two']) {
        assert.ok(report.item('tool:two/keep').tokens! > 0);
        report = await report.apply(report.analysis.items.find((item) => item.id === id)!.offSwitch!);
        assert.deepEqual([report.item(id).load, report.item(id).tokens], ['never', 0]);
      }
    }
    assert.match(scratch.read('opencode.jsonc'), /^\/\/ Kept\./);
  });
});
