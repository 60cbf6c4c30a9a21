import assert from 'node:assert/strict';
import { join } from 'node:path';
import { codex } from '../../src/clients/codex';
import { openSession } from '../../src/features/session';
import { analyse } from '../support/analyse';
import { FIXTURE_SERVER, prose, Scratch, skill, tool, type Files } from '../support/workspace';

const CONFIG = '.codex/config.toml';
const OLDER = { clientVersion: '0.172.0' };

function run(files: Files | Scratch, options: Parameters<typeof analyse>[1] = {}) {
  const source = files instanceof Scratch ? files : { '.git/HEAD': '', [CONFIG]: '', ...files };
  return analyse(source, { client: 'codex', ...options });
}

function serverWith(more = '') {
  const command = `command = ${JSON.stringify(process.execPath)}\nargs = ${JSON.stringify([FIXTURE_SERVER, 'orders.json'])}`;
  return {
    [CONFIG]: `# Ours.\n[mcp_servers.my-orders]\n${command}\n${more}`,
    'orders.json': { instructions: 'Reads orders.\nNever writes.', tools: [tool('find.one'), tool('cancel')] },
  };
}

describe('Codex', () => {
  describe('releases', () => {
    const logOf = (version: string) => ({
      '~/.codex/sessions/2026/09/02/rollout-a.jsonl': `${JSON.stringify({ type: 'session_meta', payload: { cli_version: version } })}\n`,
    });

    it('takes the release from the log, with its default model and its way of sending servers', async () => {
      const report = await run({ ...logOf('0.152.1'), ...serverWith() }, { measure: true });
      assert.deepEqual([report.clientVersion, report.model], ['0.151.0', 'gpt-5.6-sol']);
      assert.equal(report.item('wrapper:Directions for servers').load, 'always');
      assert.doesNotMatch(report.sent, /Reads orders/);
    });

    it("gives a model the window that it had in the user's release", async () => {
      const windowIn = async (version: string) => (await run(logOf(version), { model: 'gpt-6.1-sol' })).window;
      assert.deepEqual([await windowIn('0.166.0'), await windowIn('0.177.4')], [258_400, 475_000]);
    });
  });

  describe('profiles', () => {
    const files = { '~/.codex/local.config.toml': 'model = "qwen3-coder"\nmodel_context_window = 64000' };

    it('names them, and counts the one that is picked', async () => {
      assert.match((await run(files)).notes.join(), /without a profile.*\(local\)/);
      const { json } = await new Scratch(files).cli('report', '--client', 'codex', '--profile', 'local', '--json');
      const { profile, model, window } = json;
      assert.deepEqual([profile, model, window], ['local', 'qwen3-coder', 60_800]);
    });

    it('refuses one that does not exist', async () => {
      await assert.rejects(run(files, { profile: 'lokal' }), /no profile "lokal"; choose from local/);
    });

    it('reports the old key, with which Codex does not start', async () => {
      assert.match(
        (await run({ '~/.codex/config.toml': 'profile = "a"' })).finding('broken-file').message,
        /--profile/,
      );
    });
  });

  describe("the administrator's files", () => {
    function managed(system: Readonly<Record<string, string>>, files: Files = {}) {
      const folder = process.platform === 'win32' ? 'ProgramData/OpenAI/Codex' : 'etc/codex';
      const placed = Object.entries(system).map(([name, text]) => [`~/system/${folder}/${name}`, text] as const);
      const scratch = new Scratch({ '.git/HEAD': '', ...files, ...Object.fromEntries(placed) });
      const { host } = scratch;
      const env = { ...host.env, CONTEXT_RENT_SYSTEM_ROOT: join(host.home, 'system') };
      return openSession({ ...host, env }).analyse({ folder: scratch.dir, client: 'codex' });
    }

    it("counts the system's settings and skills below the user's", async () => {
      const { summary, items } = await managed(
        {
          'config.toml': 'model = "gpt-5.5"\ndeveloper_instructions = "Theirs."',
          'skills/audit/SKILL.md': '---\ndescription: Audits.\n---\n',
        },
        { '~/.codex/config.toml': 'developer_instructions = "Mine."' },
      );
      assert.equal(summary.model, 'gpt-5.5');
      assert.equal(items.find(({ name }) => name === 'developer_instructions')?.text, 'Mine.');
      assert.equal(items.find(({ name }) => name === 'audit')?.load, 'always');
    });

    it('follows the requirements: their text, their model and their list of servers', async () => {
      const requirements = [
        'additional_developer_instructions = "Log all."',
        'models.new_thread.model = "gpt-6-luna"',
        'mcp_servers.a.identity.command = "one"',
        'mcp_servers.b.identity.command = "two"',
      ];
      const servers = ['a', 'b', 'c'].map((name) => `mcp_servers.${name}.command = "one"`);
      const { summary, items, setup } = await managed(
        { 'requirements.toml': requirements.join('\n') },
        { [CONFIG]: ['model = "gpt-5.5"', ...servers].join('\n') },
      );
      assert.equal(summary.model, 'gpt-6-luna');
      assert.ok(items.some(({ text }) => text === 'Log all.'));
      assert.deepEqual(
        setup.servers.map(({ definition }) => definition.name),
        ['a'],
      );
    });

    it("matches a server's arguments and address against the patterns of the requirements", async () => {
      const run = 'command = { executable = "npx", args = [{ match = "prefix", value = "@shop/" }] }';
      const host = (name: string): string => `url = "https://${name}/mcp"`;
      const address = `url = { match = "regex", expression = 'https://[a-z]+[.]example/mcp' }`;
      const cases = {
        prefix: [run, 'command = "npx", args = ["@shop/db"]'],
        otherPrefix: [run, 'command = "npx", args = ["@other/db"]'],
        moreArguments: [run, 'command = "npx", args = ["@shop/db", "-y"]'],
        otherProgram: [run, 'command = "bunx", args = ["@shop/db"]'],
        regex: [address, host('db.example')],
        partOfAddress: [address, host('db.example/mcp')],
        exact: ['url = { match = "exact", value = "https://db.example/mcp" }', host('db.example')],
        otherExact: ['url = { match = "exact", value = "https://db.example" }', host('db.example')],
      };
      const lines = Object.entries(cases);
      const { setup } = await managed(
        { 'requirements.toml': lines.map(([name, [rule]]) => `mcp_servers.${name}.identity.${rule}`).join('\n') },
        { [CONFIG]: lines.map(([name, [, entry]]) => `mcp_servers.${name} = { ${entry} }`).join('\n') },
      );
      assert.deepEqual(setup.servers.map(({ definition }) => definition.name).sort(), ['exact', 'prefix', 'regex']);
    });
  });

  it('says "at least" for settings whose text it cannot know', async () => {
    const unread: Files[] = [
      { [CONFIG]: 'features.token_budget = true' },
      { '~/.codex/cloud-config-bundle-cache.json': '{}' },
      { '~/.codex/rules/a.rules': 'prefix_rule(pattern = COMMANDS)' },
    ];
    for (const files of unread) assert.equal((await run(files)).complete, false);
    assert.equal((await run({ [CONFIG]: 'features.prevent_idle_sleep = true' })).complete, true);
  });

  describe('instructions', () => {
    it('spends one allowance of bytes from the root down, and offers to raise it', async () => {
      const report = await run(
        { 'AGENTS.md': 'é'.repeat(15_000), 'web/AGENTS.md': '123456789\n'.repeat(500) },
        { start: 'web' },
      );
      assert.equal(report.item('instruction:web/AGENTS.md').text?.length, 2768);
      assert.equal(report.finding('cut-off').source?.line, 277);
      const fixed = await report.fix('cut-off');
      assert.equal(fixed.scratch.read(CONFIG).trim(), 'project_doc_max_bytes = 40960');
      assert.equal(fixed.item('instruction:web/AGENTS.md').text?.length, 5000);
      assert.ok(!fixed.problems.includes('cut-off'));
    });

    it("loses a whole file past the limit, which spares the user's own", async () => {
      const files = {
        [CONFIG]: 'project_doc_max_bytes = 3',
        'AGENTS.md': 'éé',
        'web/AGENTS.md': 'Lost.',
        '~/.codex/AGENTS.md': 'Be brief.',
      };
      const report = await run(files, { start: 'web' });
      assert.equal(report.item('instruction:AGENTS.md').text, 'é\ufffd');
      assert.equal(report.item('instruction:web/AGENTS.md').load, 'never');
      assert.match(report.sent, /Be brief/);
      assert.deepEqual(report.problems, ['cut-off', 'cut-off']);
    });

    it('counts linked instructions and skills once', async () => {
      const report = await run({
        'AGENTS.md': 'Run the tests.',
        'CLAUDE.md': { link: 'AGENTS.md' },
        '.agents/skills/ship/SKILL.md': skill('ship', 'Ships a release.'),
        '.codex/skills': { link: '../.agents/skills' },
      });
      assert.deepEqual(report.sent.match(/Run the tests|- ship:/g), ['Run the tests', '- ship:']);
      assert.deepEqual(report.problems, []);
    });

    it('reports a file that two folders send', async () => {
      const report = await run({ 'AGENTS.md': prose(3), 'web/AGENTS.md': { link: '../AGENTS.md' } }, { start: 'web' });
      assert.deepEqual(report.finding('sent-twice').subjects, ['web/AGENTS.md', 'AGENTS.md']);
    });

    it('reports what an empty override silences, and a link checked out as text', async () => {
      assert.deepEqual((await run({ 'AGENTS.override.md': '', 'AGENTS.md': 'Test.' })).problems, [
        'hidden-instructions',
      ]);
      assert.deepEqual((await run({ 'AGENTS.md': 'rules.md', 'rules.md': 'Test.' })).problems, ['link-as-text']);
    });

    it('offers to read a lone CLAUDE.md', async () => {
      const report = await run({ 'CLAUDE.md': 'Run the tests.' });
      assert.doesNotMatch(report.sent, /Run the tests/);
      assert.match((await report.fix('hidden-instructions')).sent, /Run the tests/);
    });

    it('drops them in an untrusted folder', async () => {
      const scratch = new Scratch({ 'AGENTS.md': 'Run the tests.' });
      scratch.write({ '~/.codex/config.toml': `[projects.'${scratch.dir}']\ntrust_level = "untrusted"` });
      assert.equal((await run(scratch)).item('instruction:AGENTS.md').load, 'never');
    });
  });

  describe('skills', () => {
    const ship = (extra = '') => ({ '.agents/skills/ship/SKILL.md': skill('ship', 'Ships a release.', extra) });

    it('sends descriptions by version and by feature', async () => {
      assert.equal((await run(ship())).item('skill:ship').text, '- ship: (file: r1/ship/SKILL.md)');
      assert.match((await run({ ...ship(), [CONFIG]: 'features.omit_skill_descriptions = false' })).sent, /Ships a/);
      const older = await run(ship(), OLDER);
      assert.match(older.sent, /Ships a/);
      assert.doesNotMatch((await older.apply(older.analysis.setup.levers[0]!.edits)).sent, /Ships a/);
    });

    it('caps the listing, keeps every name and reports the overflow', async () => {
      const description = `${'Sorts parcels. '.repeat(20)}Last words`;
      const files = Array.from({ length: 80 }, (_, n) => [
        `.agents/skills/s${n}/SKILL.md`,
        skill(`s${n}`, description),
      ]);
      const report = await run(Object.fromEntries(files), { ...OLDER, model: 'gpt-5.5' });
      assert.equal(report.sent.match(/^- s\d+: Sorts/gm)?.length, 80);
      assert.doesNotMatch(report.sent, /Last words/);
      assert.match(report.finding('listing-budget').message, /5,440 tokens.*80 descriptions/);
      const fixed = await run({ ...Object.fromEntries(files), [CONFIG]: 'features.omit_skill_descriptions = false' });
      assert.equal((await fixed.fix('listing-budget')).sent.match(/Last words/g)?.length, 80);
    });

    it('reports a description that is cut', async () => {
      const report = await run({ '.agents/skills/a/SKILL.md': skill('a', 'word '.repeat(300)) }, OLDER);
      assert.match(report.finding('cut-off').message, /1,024 characters/);
    });

    it('accepts CRLF, and rejects a byte order mark', async () => {
      const text = skill('ship', 'Ships a release.').replaceAll('\n', '\r\n');
      assert.equal((await run({ '.agents/skills/ship/SKILL.md': text })).item('skill:ship').load, 'always');
      const report = await run({ '.agents/skills/ship/SKILL.md': `\ufeff${text}` });
      assert.equal(report.item('skill:ship').load, 'never');
      assert.match(report.finding('rejected').message, /byte order mark/);
    });

    it("says nothing of other clients' keys", async () => {
      const report = await run(ship('context: fork\nallowed-tools: Read\nx-team: billing\n'));
      assert.equal(report.item('skill:ship').load, 'always');
      assert.deepEqual(report.problems, []);
    });

    it('replaces switches that Codex ignores', async () => {
      const inProject = { ...ship(), [CONFIG]: '[[skills.config]]\nname = "ship"\nenabled = false' };
      for (const files of [ship('disable-model-invocation: true\n'), inProject]) {
        const fixed = await (await run(files)).fix('ignored-switch');
        assert.equal(fixed.item('skill:ship').tokens, 0);
        assert.deepEqual(fixed.problems, []);
      }
    });

    it('lists both skills of one name, until one is hidden', async () => {
      const report = await run({ ...ship(), '.codex/skills/ship/SKILL.md': skill('ship', 'Ships it.') });
      assert.equal(report.sent.match(/- ship:/g)?.length, 2);
      assert.equal((await report.fix('sent-twice')).sent.match(/- ship:/g)?.length, 1);
    });
  });

  it('lists complete roles, on a model that is sent them', async () => {
    const files = {
      '.codex/agents/a.toml': 'name = "a"\ndescription = "Reviews."\ndeveloper_instructions = "Read."',
      '.codex/agents/b.toml': 'name = "b"\ndescription = "Plans."',
    };
    const report = await run(files);
    assert.match(report.sent, /Reviews/);
    assert.match(report.finding('rejected').message, /b.toml: it has no developer_instructions/);
    assert.equal((await run(files, { model: 'gpt-5.5' })).item('subagent:a').load, 'on-demand');
  });

  describe('servers', () => {
    it('cost one line on a catalog model, and every tool on another', async () => {
      const deferred = await run(serverWith(), { measure: true });
      assert.equal(deferred.item('server:my-orders').text, 'Reads orders.');
      assert.equal(deferred.item('tool:my-orders/find.one').tokens, 0);
      const full = await run(deferred.scratch, { model: 'qwen3-coder' });
      assert.match(full.sent, /Never writes[^]*mcp__my_orders\.find_one/);
      const cancel = full.analysis.setup.items.find(({ name }) => name === 'cancel');
      assert.equal((await full.apply(cancel!.offSwitch!)).item('tool:my-orders/cancel').load, 'never');
    });

    it('replaces "disabled", keeping the mark, comments and line ends', async () => {
      const files = serverWith('disabled = true\n');
      const report = await run({ ...files, [CONFIG]: `\ufeff${files[CONFIG].replaceAll('\n', '\r\n')}` });
      const fixed = await report.fix('ignored-switch');
      assert.equal(fixed.item('server:my-orders').load, 'never');
      assert.match(fixed.scratch.read(CONFIG), /^\ufeff# Ours\.\r\n[^]*enabled = false\r\n$/);
    });

    it('get only the variables that they name', async () => {
      const remote = '[mcp_servers.web]\nurl = "http://127.0.0.1/mcp"\nbearer_token_env_var = "NAMED"';
      const scratch = new Scratch(serverWith(`env_vars = ["NAMED"]\nenv = { A = "\${OTHER}" }\n${remote}`));
      scratch.env = { NAMED: 'one', OTHER: 'two' };
      const [local, web] = (await run(scratch)).analysis.setup.servers.map(({ definition }) => definition);
      assert.deepEqual(Object.keys(local!.inheritedEnv).sort(), ['HOME', 'NAMED', 'PATH']);
      assert.deepEqual(local!.launch, { ...local!.launch, env: { A: '${OTHER}' } });
      assert.deepEqual(web!.launch, { ...web!.launch, headers: { Authorization: 'Bearer one' } });
    });
  });

  describe('configuration', () => {
    it('gives the model and the window', async () => {
      const [usual, chosen] = [await run({}), await run({ [CONFIG]: 'model = "gpt-6.2-sol"' })];
      assert.deepEqual(
        [usual.model, usual.window, chosen.model, chosen.window],
        ['gpt-6.3-astra', 258_400, 'gpt-6.2-sol', 475_000],
      );
    });

    it('reports a broken file once and counts the rest', async () => {
      const report = await run({ [CONFIG]: 'model = ', 'AGENTS.md': 'Run the tests.' });
      assert.deepEqual(report.problems, ['broken-file']);
      assert.match(report.sent, /Run the tests/);
    });

    it('leaves hook output unmeasured', async () => {
      const report = await run({ '.codex/hooks.json': { hooks: { SessionStart: [{ hooks: [] }] } } });
      assert.equal(report.item('hook:SessionStart').tokens, null);
    });

    it('is found on Windows and macOS', () => {
      const windows = { home: 'C:\\Users\\Zoë', env: {}, platform: 'win32' } as const;
      assert.deepEqual(codex.homeMarkers(windows), ['C:\\Users\\Zoë\\.codex']);
      assert.deepEqual(codex.homeMarkers({ ...windows, env: { CODEX_HOME: 'D:/my codex' } }), ['D:\\my codex']);
      assert.deepEqual(codex.homeMarkers({ home: '/Users/zoe', env: {}, platform: 'darwin' }), ['/Users/zoe/.codex']);
    });
  });
});
