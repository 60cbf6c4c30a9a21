import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { mock } from 'node:test';
import { reportOf, type Analysis } from '../src/analysis/analysis';
import { CLIENTS } from '../src/clients/registry';
import { openSession } from '../src/features/session';
import { RULES } from '../src/lint';
import { breakdownOf } from '../src/report/parts';
import { RULE_IDS } from '../src/report/rules';
import { totalOf } from '../src/report/totals';
import { rowsOf, type Row } from '../src/views/rows';
import { prose, Scratch, skill } from './support/workspace';

const FILES = {
  'CLAUDE.md': `# Shop\n\n## Packing\n\n${prose(4)}\n\n## Sending\n\n${prose(2)}\n`,
  'AGENTS.md': `# Shop\n\n${prose(3)}\n`,
  'GEMINI.md': `# Shop\n\n${prose(1)}\n`,
  '.claude/skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'),
  '.claude/skills/blank/SKILL.md': skill('blank', 'TODO'),
  '.mcp.json': { mcpServers: { parcels: { command: 'parcels' } } },
  '.cursor/mcp.json': { mcpServers: { labels: { command: 'labels' } } },
  'context-rent.yaml': 'ignore: [{ rule: overlap, subjects: [till/pay], reason: x }]\n',
  'src/other.ts': 'export {};\n',
};

const analyse = (scratch: Scratch, more = {}, observe?: (path: string) => void) =>
  openSession(scratch.host).analyse({ folder: scratch.dir, client: 'claude-code', ...more }, observe);
const everythingIn = (analysis: Analysis) => JSON.stringify([reportOf(analysis, true), analysis.faults()]);

/** The paths that a task gives to these functions of the file system. */
async function touchedBy(
  names: readonly ('statSync' | 'readFileSync' | 'readdirSync')[],
  task: () => Promise<unknown>,
) {
  const spies = names.map((name) => mock.method(fs, name));
  try {
    await task();
    return spies.flatMap((spy) => spy.mock.calls.map((call) => String(call.arguments[0])));
  } finally {
    mock.restoreAll();
  }
}

describe('the invariants of docs/contributing/architecture.md', () => {
  it('analysing starts no program but git', async () => {
    const scratch = new Scratch({ ...FILES, 'bin/parcels': '#!/bin/sh\n: > "$0.ran"\n' }).commit();
    for (const name of ['parcels', 'claude', 'codex', 'gemini']) {
      fs.copyFileSync(scratch.path('bin/parcels'), scratch.path(`~/${name}`));
      fs.chmodSync(scratch.path(`~/${name}`), 0o755);
    }
    scratch.env = { PATH: `${scratch.home}:${process.env.PATH}` };
    for (const { id } of CLIENTS) everythingIn(await analyse(scratch, { client: id, revision: 'HEAD' }));
    assert.deepEqual(
      fs.readdirSync(scratch.home).filter((name) => name.endsWith('.ran')),
      [],
    );
  });

  it('an analysis does not change once it is returned', async () => {
    const scratch = new Scratch(FILES);
    const [early, late] = [await analyse(scratch), await analyse(scratch)];
    const expected = everythingIn(early);
    scratch.write({
      'CLAUDE.md': 'Other.\n',
      '.claude/skills/blank/SKILL.md': skill('blank', 'Prints a label.'),
      '.claude/skills/new/SKILL.md': skill('new', 'TODO'),
      '.mcp.json': '{',
      'context-rent.yaml': 'rules: { empty-description: off }\n',
      '.context-rent/opinions.json': '{',
      '.context-rent/evals.json': '{',
      '.codex/config.toml': '{',
    });
    assert.equal(everythingIn(late), expected);
    assert.notEqual(everythingIn(await analyse(scratch)), expected);
  });

  it('an analysis reads each file once, and tells the watcher of all that it reads', async () => {
    const scratch = new Scratch(FILES);
    const observed = new Set<string>();
    const run = async () => everythingIn(await analyse(scratch, {}, (path) => observed.add(path)));
    const inProject = (path: string) => path.startsWith(scratch.dir);
    const read = (await touchedBy(['readFileSync'], run)).filter(inProject);
    assert.deepEqual(read, [...new Set(read)]);
    assert.ok(read.includes(scratch.path('src/other.ts')) && read.includes(scratch.path('.cursor/mcp.json')));
    const examined = (await touchedBy(['statSync', 'readFileSync', 'readdirSync'], run)).filter(inProject);
    assert.deepEqual(
      examined.filter((path) => !observed.has(path)),
      [],
    );
  });

  it('broken input is ordinary input, and rows add up', async () => {
    const settings = ['.mcp.json', '.codex/config.toml', '.gemini/settings.json', 'opencode.json', '.cursor/mcp.json'];
    const broken = [...settings, '.vscode/mcp.json', '.github/mcp.json'].map((name) => [name, '{ [ = "']);
    const check = (row: Row): void => {
      const children = row.children?.() ?? [];
      // A heading has text of its own above its subheadings.
      if (row.kind === 'part') assert.ok(totalOf(children) <= row.tokens!, row.id);
      else if (children.length > 0 && !row.idle) assert.equal(totalOf(children), row.tokens ?? 0, row.id);
      children.forEach(check);
    };
    for (const files of [FILES, { ...FILES, ...Object.fromEntries(broken) }]) {
      const scratch = new Scratch(files);
      for (const { id } of CLIENTS) {
        const analysis = await analyse(scratch, { client: id, alone: true });
        const { items, summary, counter } = analysis;
        const faults = analysis.faults().filter(({ rule }) => rule === 'broken-file');
        assert.equal(faults.length > 0, files !== FILES, id);
        assert.equal(new Set(faults.map(({ source }) => source?.path)).size, faults.length, id);
        assert.ok(
          items.some(({ file, tokens }) => file && tokens),
          id,
        );
        assert.equal(totalOf(rowsOf(analysis)), summary.total, id);
        rowsOf(analysis).forEach(check);
        for (const item of items.filter(({ file, tokens }) => file && tokens))
          assert.equal(totalOf(breakdownOf(item, counter)), item.tokens, item.id);
      }
    }
    const { items, summary } = await analyse(new Scratch(FILES));
    assert.deepEqual([items.find(({ id }) => id === 'server:parcels')?.tokens, summary.complete], [null, false]);
  });

  it('every rule is in the registry, and every entry of it is reported somewhere', () => {
    const source = new URL('../src/', import.meta.url);
    const code = fs
      .readdirSync(source, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts') && !/^report.rules\.ts$/.test(name))
      .map((name) => fs.readFileSync(new URL(name, source), 'utf8'))
      .join('\n');
    const reported = [
      ...RULES.map(({ id }) => id),
      ...Array.from(code.matchAll(/\brule: '(\w+-[\w-]+)'/g), ([, id]) => id),
    ];
    assert.deepEqual(
      reported.filter((id) => !RULE_IDS.includes(id as never)),
      [],
    );
    assert.deepEqual(
      RULE_IDS.filter((id) => !code.includes(`'${id}'`)),
      [],
    );
  });

  it('an unchanged file is the same object', async () => {
    const scratch = new Scratch(FILES);
    // A file that has only just been written is read again, since its dates could hide a second write.
    while (Date.now() - fs.statSync(scratch.path('src/other.ts')).ctimeMs < 50) await sleep(10);
    const session = openSession(scratch.host);
    const files = async () => {
      const { place } = await session.analyse({ folder: scratch.dir, client: 'claude-code' });
      return ['CLAUDE.md', '.mcp.json'].map((name) => place.tree.read(scratch.path(name)));
    };
    const before = await files();
    scratch.write({ 'CLAUDE.md': 'Other.\n' });
    assert.deepEqual(
      (await files()).map((file, index) => file === before[index]),
      [false, true],
    );
  });

  it('no file for others names what git does not share', async () => {
    const scratch = new Scratch({
      ...FILES,
      '.gitignore': '.claude/skills/hush*\nCLAUDE.local.md\n',
      'CLAUDE.local.md': '## Hush one\n\nMine.\n',
      '.claude/skills/hush-two/SKILL.md': skill('hush-two', 'TODO'),
      '~/.claude/skills/hush-three/SKILL.md': skill('hush-three', 'TODO'),
      '.mcp.json': {},
      '.cursor/mcp.json': {},
    }).commit();
    assert.match((await scratch.cli('report', '--all')).stdout, /Hush one[^]*hush-t[^]*hush-t|hush-t[^]*Hush one/);
    const commands = ['baseline', 'page --out page.html', 'ceiling --reason x', 'lint --sarif lint.sarif', 'cases'];
    for (const command of commands) await scratch.cli(...command.split(' '), '--client', 'claude-code');
    const written = scratch.git('ls-files', '--modified', '--others', '--exclude-standard').trim().split('\n');
    assert.equal(written.length, commands.length);
    for (const name of written) assert.doesNotMatch(scratch.read(name), /hush/i, name);
  }).timeout(60_000);

  it('only the host knows the machine', async () => {
    const [scratch, other] = [new Scratch(FILES), new Scratch()];
    const names = ['HOME', 'USERPROFILE', 'XDG_CACHE_HOME', 'XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME'];
    const before = { ...process.env };
    for (const name of names) process.env[name] = other.home;
    try {
      const touched = await touchedBy(['statSync', 'readFileSync', 'readdirSync'], async () => {
        for (const { id } of CLIENTS) everythingIn(await analyse(scratch, { client: id }));
      });
      assert.ok(touched.some((path) => path.startsWith(scratch.home)));
      assert.deepEqual(
        touched.filter((path) => path.startsWith(other.base)),
        [],
      );
    } finally {
      for (const name of names) delete process.env[name];
      Object.assign(process.env, before);
    }
  });

  it("the terminal's report leaves the descriptions to lint, and its JSON does not", async () => {
    const scratch = new Scratch({ ...FILES, '.mcp.json': '{' });
    const { stdout } = await scratch.cli('report');
    assert.match(stdout, /\[broken-file\][^]*context-rent lint/);
    assert.doesNotMatch(stdout, /empty-description/);
    assert.match((await scratch.cli('report', '--json')).stdout, /empty-description/);
  });
});
