import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Session } from '../../../src/analysis/session';
import { gatedFigure } from '../../../src/features/ceilings/gatedFigure';
import { totalOf } from '../../../src/report/totals';
import { CLIENTS } from '../../../src/clients/registry';
import { prose, Scratch, server, skill, tool } from '../../support/workspace';

const GUIDE = `# Guide\n\n## Style\n\n${prose(10)}\n`;
const GROWN = `${GUIDE}\n## Releases\n\n${prose(20)}\n`;
const SNAPSHOT = 'context-rent.catalogs.json';
const analyse = (it: Scratch, more = {}) => new Session(it.host).analyse({ folder: it.dir, ...more });
const kinds = ({ json }: { json: any }) => json.failures.map(({ kind }: any) => kind);

describe('ceilings', function () {
  this.timeout(120_000);

  it('fails a branch that adds a section, names the heading, and agrees with the editor', async () => {
    const project = new Scratch({ 'CLAUDE.md': GUIDE });
    const set = (await project.cli('ceiling', '--reason', 'First', '--json')).json;
    assert.equal(set.tokens, Math.ceil((set.used * 102) / 100));
    assert.equal((await project.commit().cli('check')).status, 0);
    project.write({ 'CLAUDE.md': GROWN }).commit();
    const run = await project.cli('check', '--base', 'HEAD~1', '--json');
    assert.deepEqual([run.status, kinds(run)], [1, ['ceiling']]);
    const [{ grew, used }] = run.json.ceilings;
    assert.equal(grew[0].name, 'CLAUDE.md');
    assert.match(grew[0].headings[0].name, /Releases$/);
    assert.deepEqual((await analyse(project)).summary.ceiling, { tokens: set.tokens, used });
  });

  it('wants a new reason to raise or remove a ceiling, and keeps comments', async () => {
    const yaml = '# Ours\nversion: 1\nceilings:\n  claude-code:\n    tokens: 10 # tight\n    reason: First\n';
    const project = new Scratch({ 'CLAUDE.md': GUIDE, 'context-rent.yaml': yaml }).commit();
    const check = async () => kinds(await project.cli('check', '--base', 'HEAD', '--json'));
    assert.equal((await project.cli('ceiling', '--reason', 'first.')).status, 2);
    await project.cli('ceiling', '--reason', 'Second');
    assert.match(project.read('context-rent.yaml'), /# Ours[^]*tokens: \d{3} # tight\n {4}reason: Second/);
    assert.deepEqual(await check(), []);
    project.write({ 'context-rent.yaml': yaml.replace('10', '9000') });
    assert.deepEqual(await check(), ['reason']);
    project.write({ 'context-rent.yaml': 'version: 1\n' });
    assert.deepEqual(await check(), ['reason']);
    project.write({ 'context-rent.yaml': 'ignore: [{ rule: ceiling, subjects: [claude-code], reason: Moved }]\n' });
    assert.deepEqual(await check(), []);
  });

  it('fails at the limit without a ceiling and on a broken file, and refuses an unknown base', async () => {
    const project = new Scratch({ 'CLAUDE.md': GUIDE, 'context-rent.yaml': 'ceilings: [' }).commit();
    assert.deepEqual(kinds(await project.cli('check', '--window', '9000', '--json')), ['project-file', 'limit']);
    assert.equal((await project.cli('check', '--base', 'nowhere')).status, 2);
  });

  it('gives two clones the same figure, whatever their paths, homes and line ends', async () => {
    const files = {
      'CLAUDE.md': `${GUIDE}@docs/more.md\n`,
      'AGENTS.md': GUIDE,
      'GEMINI.md': GUIDE,
      'docs/more.md': GROWN,
      '.claude/skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'),
      '.agents/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.'),
    };
    const crlf = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')]));
    const first = new Scratch(files, 'a').commit();
    const second = new Scratch(crlf, 'a much longer/path to/the clone').write({
      '../CLAUDE.md': GROWN,
      'CLAUDE.local.md': GROWN,
      '.claude/settings.local.json': { model: 'haiku' },
      '~/.claude/skills/ship/SKILL.md': skill('ship', prose(1)),
      '~/.codex/AGENTS.md': GROWN,
    });
    second.env = { ANTHROPIC_MODEL: 'claude-haiku-4-5', OPENCODE_DISABLE_PROJECT_CONFIG: '1' };
    for (const { id } of CLIENTS) {
      const figure = async (clone: Scratch) =>
        totalOf((await gatedFigure(new Session(clone.host), await analyse(clone), id, {})).weights.items);
      assert.ok((await figure(first)) > 100, id);
      assert.equal(await figure(second), await figure(first), id);
    }
  });

  it('lets another machine check from a snapshot without secrets or private paths', async () => {
    const author = new Scratch();
    const parcels = { ...server('tools.json'), env: { API_TOKEN: '${PARCEL_TOKEN}' } };
    const tools = [tool('track', `Reads ${author.dir}/data and ${author.home}/notes with s3cr3t-9f8e7d6c.`)];
    author.write({ '.mcp.json': { mcpServers: { parcels } }, 'tools.json': { tools } });
    author.env = { PARCEL_TOKEN: 's3cr3t-9f8e7d6c' };
    const { used } = (await author.cli('ceiling', '--measure', '--reason', 'First', '--json')).json;
    await author.cli('ceiling', '--server', 'parcels', '--reason', 'One tool');
    assert.match(author.read(SNAPSHOT), /Reads \/project\/data and \/home\/user\/notes with ‹hidden›/);
    assert.equal((await author.cli('snapshot', '--measure', '--json')).json.written, false);

    const other = new Scratch({}, 'elsewhere');
    fs.cpSync(author.dir, other.dir, { recursive: true });
    const passed = await other.cli('check', '--json');
    assert.deepEqual([passed.status, passed.json.ceilings[0].used], [0, used]);
    assert.ok((await analyse(other)).summary.complete);

    other.write({ '.mcp.json': { mcpServers: { parcels: server('tools.json', 'v2'), maps: server('maps.json') } } });
    const { stdout } = await other.cli('check');
    assert.match(stdout, /parcels has changed since the catalog snapshot. Run "context-rent snapshot --measure"/);
    assert.match(stdout, /maps is missing from/);
    const excuses = 'unmeasured: [{ server: parcels, reason: Private }, { server: maps, reason: Private }]\n';
    other.write({ 'context-rent.yaml': other.read('context-rent.yaml') + excuses });
    assert.deepEqual(kinds(await other.cli('check', '--json')), []);

    author.commit().write({ 'tools.json': { tools: [tool('track', prose(9))] } });
    const grown = await author.cli('check', '--measure', '--json');
    assert.ok(grown.json.failures.some(({ subject }: any) => subject === 'server:parcels'));
    assert.equal(grown.json.ceilings[1].grew[0].id, 'tool:parcels/track');
  });
});

describe('a git revision', () => {
  it('has its own files and links, and ignored files from disk', async () => {
    const project = new Scratch({
      '.gitignore': '*.local.md\n',
      'docs/guide.md': GUIDE,
      'app/CLAUDE.md': { link: '../docs/guide.md' },
      'app/CLAUDE.local.md': 'Mine.\n',
    }).commit();
    const at = async (revision?: string) => {
      const { items } = await analyse(project, { start: 'app', client: 'claude-code', revision });
      return items.filter(({ scope }) => scope !== 'built-in').map(({ id, tokens }) => [id, tokens]);
    };
    const committed = await at();
    project.write({ 'docs/guide.md': GROWN, 'CLAUDE.md': GUIDE });
    assert.notDeepEqual(await at(), committed);
    assert.deepEqual(await at('HEAD'), committed);
    for (const bad of ['--all', 'nowhere', 'HEAD:docs']) await assert.rejects(at(bad), /is not a commit/);
  }).timeout(30_000);
});
