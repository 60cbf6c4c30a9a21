import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FIXTURE_SERVER, procedure, prose, server, skill, tool, type Scratch } from '../support/workspace';
import { crlf, windowsProject } from './project';

const STEPS = prose(40).replace(/^/gm, '1. ');
const GUIDE = `# Café\n\nBe brief.\n\n## Releasing\n\nWhen you cut a release, follow these steps.\n\n${STEPS}\n\n## Style\n\nUse tabs.\n`;
const TOOLS = { 'les outils.json': [tool('find_parcel'), tool('weigh_parcel')] };
const BARE_LF = /(?<!\r)\n/;

async function succeeding(project: Scratch, ...args: string[]) {
  const { status, stderr, stdout, json } = await project.cli(...args, '--client', 'claude-code', '--json');
  assert.equal(status, 0, stderr + stdout);
  return json;
}

async function assertMeasures(project: Scratch) {
  const { items, complete } = await succeeding(project, 'report', '--measure', '--timeout', '90');
  assert.ok(complete, JSON.stringify(items.filter(({ tokens }) => tokens === null)));
  assert.equal(items.filter(({ kind }) => kind === 'tool').length, 2);
}

describe('the command line on Windows, in a CRLF checkout', () => {
  it('reports files, imports and skills under names with forward slashes', async () => {
    const project = windowsProject({
      'CLAUDE.md': 'Be brief.\n\n@docs/style.md\n',
      'docs/style.md': 'Use tabs.\n',
      '.claude/skills/release/SKILL.md': skill('release', 'Cuts a release. Use when asked to publish.'),
      '~/.claude/CLAUDE.md': 'Answer in French.\n',
    });
    const { items } = await succeeding(project, 'report');
    for (const name of ['CLAUDE.md', 'docs/style.md', 'release', '~/.claude/CLAUDE.md'])
      assert.ok(items.find((item) => item.name === name)?.tokens > 0, name);
  });

  it('measures a stdio server, and lists its tools from the cache', async () => {
    const project = windowsProject({ ...TOOLS, '.mcp.json': { mcpServers: { post: server('les outils.json') } } });
    await assertMeasures(project);
    const { tools } = await succeeding(project, 'tools');
    assert.deepEqual(tools.map(({ name }) => name).sort(), ['find_parcel', 'weigh_parcel']);
  });

  it('measures a server that is started through npx.cmd', async () => {
    const post = { command: 'npx', args: ['--offline', '--no', 'post-server', 'les outils.json'] };
    const project = windowsProject({
      ...TOOLS,
      'package.json': { private: true },
      'node_modules/.bin/post-server': '',
      'node_modules/.bin/post-server.cmd': `@node "${FIXTURE_SERVER}" %*\n`,
      '.mcp.json': { mcpServers: { post } },
    });
    project.env.npm_config_update_notifier = 'false';
    await assertMeasures(project);
  });

  it('fills in a variable whatever its case', async () => {
    const post = { command: 'node', args: [FIXTURE_SERVER, '${Catalog_File}'] };
    const project = windowsProject({ ...TOOLS, '.mcp.json': { mcpServers: { post } } });
    project.env.catalog_file = 'les outils.json';
    await assertMeasures(project);
  });

  it('repairs a file and keeps its line ends', async () => {
    const project = windowsProject({ '.mcp.json': '{\n  "mcpServers": {},\n}\n' });
    await succeeding(project, 'lint', '--fix');
    assert.equal(project.read('.mcp.json'), crlf('{\n  "mcpServers": {}\n}\n'));
  });

  it('applies a plan, loses no line and leaves nothing else behind', async () => {
    const project = windowsProject({ 'CLAUDE.md': GUIDE });
    const { written, before, after } = await succeeding(project, 'plan', '--apply', 'move:CLAUDE.md#releasing');
    assert.ok(written.length > 1 && after < before);
    const texts = written.map((name) => project.read(name)).join('');
    for (const line of GUIDE.split('\n')) assert.ok(texts.includes(line), line);
    assert.doesNotMatch(texts, BARE_LF);
    assert.doesNotMatch(texts, /\\/);
    assert.ok(!fs.readdirSync(project.dir).includes('.context-rent-writing'));
  });

  it('sets a ceiling that holds with either line end, and fails above it', async () => {
    const project = windowsProject({ 'CLAUDE.md': GUIDE, 'context-rent.yaml': '# Our limits\nversion: 1\n' });
    await succeeding(project, 'ceiling', '--reason', 'Première mesure');
    assert.match(project.read('context-rent.yaml'), /^# Our limits\r\n[^]*Première mesure/);
    assert.doesNotMatch(project.read('context-rent.yaml'), BARE_LF);
    const { ceilings } = await succeeding(project, 'check');
    assert.deepEqual((await succeeding(project.write({ 'CLAUDE.md': GUIDE }), 'check')).ceilings, ceilings);
    project.write({ 'CLAUDE.md': crlf(GUIDE + procedure('Packing')) });
    assert.equal((await project.cli('check')).status, 1);
  });
});
