import assert from 'node:assert/strict';
import fs from 'node:fs';
import { releaseOf, VERSIONS } from '../../src/clients/claude-code/releases';
import { projectSlug } from '../../src/clients/claude-code/settings';
import { analyse } from '../support/analyse';
import { prose, Scratch, type Files } from '../support/workspace';

const [LATEST] = VERSIONS;
const PACKAGE = '~/node/v22.1.0/lib/node_modules';

function machine(files: Files = {}): Scratch {
  const scratch = new Scratch({ 'CLAUDE.md': prose(20), ...files });
  scratch.env = { PATH: scratch.path('~/node/v22.1.0/bin') };
  return scratch;
}

function withProgram(scratch: Scratch, link: string, target: string): Scratch {
  scratch.write({ [target]: '', [link]: { link: scratch.path(target) } });
  fs.chmodSync(scratch.path(target), 0o755);
  return scratch;
}

function withPackage(scratch: Scratch, program: string, name: string, version: string): Scratch {
  scratch.write({ [`${PACKAGE}/${name}/package.json`]: { name, version } });
  return withProgram(scratch, `~/node/v22.1.0/bin/${program}`, `${PACKAGE}/${name}/bin/${program}`);
}

function log(scratch: Scratch, records: object[], ageSeconds = 0, cwd = scratch.dir): Scratch {
  const name = `~/.claude/projects/${projectSlug(cwd)}/a.jsonl`;
  scratch.write({ [name]: records.map((record) => `${JSON.stringify({ type: 'user', cwd, ...record })}\n`).join('') });
  const time = Date.now() / 1000 - ageSeconds;
  fs.utimesSync(scratch.path(name), time, time);
  return scratch;
}

function run(scratch: Scratch, options: Parameters<typeof analyse>[1] = {}) {
  return analyse(scratch, { client: 'claude-code', ...options });
}

describe('the installed version', () => {
  it('comes from a log, also of another folder, and gives the model and window of that release', async () => {
    const report = await run(log(machine(), [{ version: '2.1.320' }], 0, '/elsewhere'));
    assert.deepEqual([report.clientVersion, report.model, report.window], ['2.1.317', 'claude-opus-5-5', 1_000_000]);
    assert.match(report.notes.join(), /2\.1\.320 is counted with the figures of 2\.1\.317/);
  });

  it('comes from the end of a long log that a newer release resumed', async () => {
    const records = [...Array.from({ length: 3000 }, () => ({ version: '2.1.258' })), { version: '2.1.317' }];
    assert.equal((await run(log(machine(), records))).clientVersion, '2.1.317');
  });

  it('comes from a native install or an extension, and never from the folder of Node.js', async () => {
    const native = withProgram(machine(), '~/.local/bin/claude', '~/.local/share/claude/versions/2.1.258');
    const extension = machine({ '~/.vscode/extensions/anthropic.claude-code-2.1.317-linux-x64/package.json': {} });
    const script = withProgram(machine(), '~/node/v22.1.0/bin/claude', '~/node/v22.1.0/bin/script');
    const reports = [await run(native), await run(extension), await run(script)];
    assert.deepEqual(
      reports.map(({ clientVersion }) => clientVersion),
      ['2.1.258', '2.1.317', LATEST],
    );
    assert.doesNotMatch(reports.flatMap(({ notes }) => notes).join(), /nearest/);
  });

  it('is that of the package or of the log, whichever was written last', async () => {
    const scratch = withPackage(machine(), 'claude', '@anthropic-ai/claude-code', '2.1.317');
    assert.equal((await run(log(scratch, [{ version: '2.1.258' }], 60))).clientVersion, '2.1.317');
    assert.equal((await run(log(scratch, [{ version: '2.1.258' }], -60))).clientVersion, '2.1.258');
    assert.equal((await run(scratch, { withoutLogs: true })).clientVersion, '2.1.317');
    assert.equal((await run(scratch, { scope: 'committed' })).clientVersion, LATEST);
  });

  for (const [client, name] of Object.entries({
    gemini: '@google/gemini-cli',
    opencode: 'opencode-ai',
    copilot: '@github/copilot',
  }))
    it(`comes from the package of ${client}`, async () => {
      const { notes } = await run(withPackage(machine(), client, name, '0.0.7'), { client });
      assert.match(notes.join(), /0\.0\.7 is counted with/);
    });

  it('survives broken logs and packages', async () => {
    const scratch = withPackage(machine(), 'claude', '@anthropic-ai/claude-code', '2.1.317').write({
      [`${PACKAGE}/@anthropic-ai/claude-code/package.json`]: '{',
      '~/.claude/projects/a/a.jsonl': '{"version"\n\0',
      '~/.claude/projects/a/b.jsonl/c': '',
    });
    assert.equal((await run(scratch)).clientVersion, LATEST);
  });

  it('gives way to any version that is asked for', async () => {
    const scratch = log(machine(), [{ version: '2.1.258' }]);
    assert.equal((await run(scratch, { clientVersion: 'v9.0.0' })).clientVersion, LATEST);
    assert.equal((await run(scratch, { clientVersion: '1.0.0' })).clientVersion, VERSIONS.at(-1));
    await assert.rejects(run(scratch, { clientVersion: 'new' }), /"new" is not a version number/);
  });
});

describe('older releases of Claude Code', () => {
  it('count every kind of model', async () => {
    for (const clientVersion of VERSIONS)
      for (const model of [undefined, 'claude-opus-4-7', 'claude-opus-4-6', 'qwen3.5-35b']) {
        const { total, model: id } = await run(machine(), { clientVersion, model });
        assert.ok(total > 8000 && total < 50_000, `${clientVersion} on ${id}: ${total}`);
        assert.equal(id, model ?? releaseOf(clientVersion).opus.model);
      }
  });

  it('read no AGENTS.md at first', async () => {
    const own = async (clientVersion: string) =>
      (await run(new Scratch({ 'AGENTS.md': prose(20) }), { clientVersion, scope: 'project' })).total;
    assert.equal(await own('2.1.258'), 0);
    assert.ok((await own('2.1.281')) > 200);
  });

  it('give a chosen model 200,000 tokens behind a gateway, unless it has [1m]', async () => {
    const windowOf = async (clientVersion: string, model?: string, url = 'https://gateway.example') =>
      (await run(machine({ '.claude/settings.json': { model, env: { ANTHROPIC_BASE_URL: url } } }), { clientVersion }))
        .window;
    for (const model of ['opus', 'sonnet']) assert.equal(await windowOf('2.1.284', model), 200_000);
    const others: Parameters<typeof windowOf>[] = [
      ['2.1.284'],
      ['2.1.284', 'opus[1m]'],
      ['2.1.284', 'opus', ''],
      ['2.1.288', 'opus'],
    ];
    for (const other of others) assert.equal(await windowOf(...other), 1_000_000, other.join());
  });

  it('have no tool search behind a gateway, which a variable or the log shows', async () => {
    const isOff = async (scratch: Scratch, clientVersion = '2.1.258') =>
      (await run(scratch, { clientVersion })).notes.join().includes('Tool search is off');
    const gateway = machine({ '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: 'https://gateway.example' } } });
    assert.deepEqual(
      [await isOff(machine()), await isOff(gateway), await isOff(gateway, '2.1.304')],
      [false, true, false],
    );
    const records = [{ attachment: { type: 'skill_listing' } }, { type: 'assistant' }];
    assert.equal(await isOff(log(machine(), records)), true);
    assert.equal(await isOff(log(machine(), [{ attachment: { type: 'deferred_tools_delta' } }, ...records])), false);
  });
});
