import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { inSafeOrder } from '../../src/files/transfers';
import { writeChanges } from '../../src/files/write';
import { prose, ROOT, Scratch, server } from '../support/workspace';

const STEPS = prose(40).replace(/^/gm, '1. ');
const GUIDE = `# Project\n\nBe brief.\n\n## Releasing\n\nWhen you cut a release, follow these steps.\n\n${STEPS}\n\n## Style\n\nUse tabs.\n`;
const NODE_OPTIONS = `--require ${JSON.stringify(path.join(ROOT, 'test/support/disturbWrites.cjs'))}`;
const MOVE = 'move:CLAUDE.md#releasing';
const YAML = 'context-rent.yaml';
const ceiling = (project: Scratch, client: string) => project.cli('ceiling', '--client', client, '--reason', 'New');
const leftovers = (project: Scratch) =>
  fs.readdirSync(project.dir, { recursive: true, encoding: 'utf8' }).filter((name) => /-writing|\.tmp$/.test(name));

describe('writing to a project', function () {
  this.timeout(180_000);

  it('loses no line and shows git no stray file, wherever a run is killed', async () => {
    let kills = 0;
    for (; ; kills++) {
      const project = new Scratch({ 'CLAUDE.md': GUIDE }).commit();
      project.env = { NODE_OPTIONS, KILL_AT: String(kills + 1) };
      if ((await project.cli('plan', '--apply', MOVE)).status === 0) break;
      const visible = project.git('ls-files', '--cached', '--others').trim().split('\n');
      for (const name of visible) assert.match(name, /\.md$/);
      const text = visible.map((name) => project.read(name)).join('\n');
      for (const line of GUIDE.split('\n')) assert.ok(text.includes(line), line);
      project.env = {};
      assert.equal((await ceiling(project, 'claude-code')).status, 0);
      assert.deepEqual(leftovers(project), []);
    }
    assert.ok(kills >= 8, `only ${kills} kills`);
  });

  it('keeps the ceiling of every run that succeeds, and refuses the others', async () => {
    const clients = ['claude-code', 'codex', 'opencode'];
    for (const files of [{}, { [YAML]: 'version: 1\n' }] as Record<string, string>[]) {
      const project = new Scratch({ 'CLAUDE.md': GUIDE, 'AGENTS.md': GUIDE, ...files });
      project.env = { NODE_OPTIONS, RENAME_MS: '1500' };
      const runs = await Promise.all(clients.map((client) => ceiling(project, client)));
      const winners = clients.filter((_, index) => runs[index]!.status === 0);
      assert.deepEqual(Object.keys(parse(project.read(YAML)).ceilings).sort(), winners);
      for (const { status, stderr } of runs)
        if (status !== 0) assert.match(stderr, /context-rent\.yaml: changed since .* nothing was written/);
      assert.deepEqual(leftovers(project), []);
    }
  });

  it('ends two applies at once as one would', async () => {
    const [alone, raced] = [new Scratch({ 'CLAUDE.md': GUIDE }).commit(), new Scratch({ 'CLAUDE.md': GUIDE }).commit()];
    await alone.cli('plan', '--apply', MOVE);
    raced.env = { NODE_OPTIONS, RENAME_MS: '1000' };
    const runs = await Promise.all([1, 2].map(() => raced.cli('plan', '--apply', MOVE, '--json')));
    assert.equal(runs.filter(({ json }) => json?.written.length > 0).length, 1);
    assert.equal(raced.commit().git('ls-tree', '-r', 'HEAD'), alone.commit().git('ls-tree', '-r', 'HEAD'));
  });

  it('is not held up by an old stage whose process id is in use again', () => {
    const project = new Scratch();
    const stage = project.path(`.context-rent-writing/.git/${process.ppid}-${randomUUID()}`);
    fs.mkdirSync(stage, { recursive: true });
    fs.utimesSync(stage, 0, 0);
    writeChanges([{ path: project.path('a'), after: 'a' }]);
    assert.deepEqual(fs.readdirSync(project.dir), ['a']);
  });

  it('writes each destination before its source', () => {
    const changes = [
      { path: 'a', before: 'one\n', after: '' },
      { path: 'b', before: 'two\n', after: 'one\n' },
      { path: 'c', before: '', after: 'two\n' },
    ];
    assert.deepEqual(inSafeOrder(changes), changes.toReversed());
  });

  if (process.platform !== 'win32') {
    it('gives a mode to a new file only', () => {
      const project = new Scratch({ old: '' });
      fs.chmodSync(project.path('old'), 0o664);
      writeChanges([
        { path: project.path('old'), before: '', after: 'a', mode: 0o600 },
        { path: project.path('docs/new'), after: 'a', mode: 0o600 },
      ]);
      const modes = ['old', 'docs/new'].map((name) => fs.statSync(project.path(name)).mode & 0o777);
      assert.deepEqual(modes, [0o664, 0o600]);
    });
  }

  it('changes only one of two ceilings that share an anchor, and nothing the second time', async () => {
    const shared = 'version: 1\nceilings:\n  claude-code: &c { tokens: 9000, reason: shared } # both\n  codex: *c\n';
    for (const [client, other] of [
      ['claude-code', 'codex'],
      ['codex', 'claude-code'],
    ] as const) {
      const project = new Scratch({ 'CLAUDE.md': 'Hi\n', 'AGENTS.md': GUIDE, [YAML]: shared });
      await ceiling(project, client);
      const once = project.read(YAML);
      const { ceilings } = parse(once);
      assert.deepEqual([ceilings[client].reason, ceilings[other]], ['New', { tokens: 9000, reason: 'shared' }]);
      assert.match(once, /# both/);
      assert.equal((await ceiling(project, client)).status, 0);
      assert.equal(project.read(YAML), once);
    }
  });

  it('predicts a failure of the check exactly when it comes', async () => {
    const project = new Scratch({ 'AGENTS.md': GUIDE, '.mcp.json': { mcpServers: { maps: server('maps.json') } } });
    const predicts = async (fails: boolean, ...runs: { stderr: string }[]) => {
      for (const { stderr } of runs) assert.equal(/maps, so "check" will fail/.test(stderr), fails, stderr);
      assert.equal((await project.cli('check')).status, Number(fails));
    };
    await predicts(false, await ceiling(project, 'codex'), await project.cli('snapshot'));
    project.write({ 'context-rent.yaml': 'ceilings:\n  claude-code: { tokens: 9000, reason: First }\n' });
    await predicts(true, await ceiling(project, 'codex'), await project.cli('snapshot'));
  });
});
