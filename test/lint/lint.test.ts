import assert from 'node:assert/strict';
import fs from 'node:fs';
import { priceFixes } from '../../src/features/plan/prices';
import { catalogFindings } from '../../src/views/catalogDocument';
import { summarised } from '../../src/views/serverFindings';
import { analyse } from '../support/analyse';
import { ORDER_TOOLS, PYTHON_SERVER, twoServers, TYPESCRIPT_SERVER } from '../support/rivals';
import { Scratch, server, tool } from '../support/workspace';

const ownAgent = (extra = '') => ({
  'context-rent.yaml': `# Ours.\nagents:\n  mine: { tools: tools.json }\n${extra}`,
  'tools.json': [...ORDER_TOOLS, tool('print_label', 'Print a shipping label.')],
});
const severities = (findings: readonly { rule: string; severity: string }[]) =>
  findings.filter(({ rule }) => rule === 'missing-when-not').map(({ severity }) => severity);

describe('overlap and missing-when-not', () => {
  it("warns once of a rival, informs on the user's own tool, and only hints at other people's", async () => {
    const own = await analyse(ownAgent());
    assert.deepEqual(own.finding('overlap').subjects, ['tools/get_order', 'tools/find_order']);
    assert.deepEqual(severities(own.findings), ['info', 'info', 'info']);
    const foreign = await analyse(
      { '.mcp.json': { mcpServers: { a: server('a.json') } }, 'a.json': [tool('print_label')] },
      { measure: true },
    );
    assert.deepEqual(severities(foreign.findings), ['hint']);
  });

  it('is dismissed with a reason, or turned down', async () => {
    const dismissed = await analyse(
      ownAgent('ignore:\n  - { rule: overlap, subjects: [tools/find_order, tools/get_order], reason: Known }\n'),
    );
    assert.deepEqual(dismissed.problems, []);
    const quiet = await analyse(ownAgent('rules: { overlap: hint, missing-when-not: off }\n'));
    assert.deepEqual([quiet.finding('overlap').severity, severities(quiet.findings)], ['hint', []]);
  });

  it('reads as one finding for two servers, with the details in the catalog document', async () => {
    const report = await analyse(twoServers(), { measure: true });
    const shown = summarised(report.analysis).filter(({ severity }) => severity === 'warning');
    assert.deepEqual(
      shown.map(({ covers }) => covers.length),
      [2],
    );
    assert.equal(catalogFindings(report.analysis, 'second').filter(({ rule }) => rule === 'overlap').length, 2);
    assert.deepEqual((await report.apply(shown[0]!.fixes![0]!.edits)).problems, []);
  });

  it('is settled by a routing line', async () => {
    const report = await analyse(twoServers(), { measure: true });
    const routed = await report.fix('overlap', /^Prefer/);
    assert.equal(routed.findings.filter(({ rule }) => rule === 'overlap').length, 1);
  });

  for (const client of ['claude-code', 'opencode']) {
    it(`saves what it promises when 17 of 20 tools are turned off in ${client}`, async () => {
      const { command, args } = server('many.json');
      const tools = Array.from({ length: 20 }, (_, index) => tool(`tool${index}`));
      const files = {
        'many.json': tools,
        '.mcp.json': { mcpServers: { many: { command, args } } },
        'opencode.json': { mcp: { many: { type: 'local', command: [command, ...args] } } },
      };
      const report = await analyse(files, { client, measure: true, model: 'claude-sonnet-4-6' });
      const edits = report.analysis.items
        .filter(({ tool }) => tool)
        .slice(3)
        .flatMap(({ offSwitch }) => offSwitch!);
      const [fix] = await priceFixes(report.session, report.analysis, [{ title: 'Keep three', edits }]);
      const after = await report.apply(edits);
      assert.equal(after.items.filter(({ kind, load }) => kind === 'tool' && load !== 'never').length, 3);
      assert.equal(after.total - report.total, fix!.tokens);
    });
  }
});

describe('tools in source', () => {
  for (const [name, text] of [
    ['server.ts', TYPESCRIPT_SERVER],
    ['server.py', PYTHON_SERVER],
  ] as const) {
    it(`lints and fixes ${name} without running it`, async () => {
      const report = await analyse({ 'context-rent.yaml': 'sources: [src/*]', [`src/${name}`]: text });
      assert.equal(report.finding('overlap').source!.path, report.scratch.path(`src/${name}`));
      const [fix] = await priceFixes(report.session, report.analysis, report.finding('overlap').fixes!);
      assert.match(fix!.title, /\(\+\d+ tokens\)$/);
      assert.deepEqual((await report.fix('overlap')).problems, []);
    });
  }

  it('marks the measured catalog stale when its source is saved', async () => {
    const scratch = new Scratch({
      'context-rent.yaml': 'sources: server.ts',
      'server.ts': TYPESCRIPT_SERVER,
      'a.json': ORDER_TOOLS,
      '.mcp.json': { mcpServers: { shop: server('a.json') } },
    });
    const fresh = await analyse(scratch, { measure: true });
    assert.deepEqual(fresh.finding('overlap').subjects, ['shop/get_order', 'shop/find_order']);
    assert.ok(!fresh.findings.some(({ rule }) => rule === 'stale-catalog'));
    fs.utimesSync(scratch.path('server.ts'), new Date(), new Date(Date.now() + 1000));
    assert.deepEqual((await analyse(scratch)).finding('stale-catalog').subjects, ['shop']);
  });
});

describe('lint on the command line', () => {
  it('applies only the safe fixes, and nothing the second time', async () => {
    const scratch = new Scratch({
      ...ownAgent(),
      '.claude/rules/a.md': '---\nglobs: "src/**"\n---\nTypes.\n',
      'AGENTS.md': 'Hidden.',
      'CLAUDE.md': 'Hi.',
    });
    const { json } = await scratch.cli('lint', '--fix', '--json');
    assert.deepEqual(
      json.findings.filter(({ severity }: any) => severity === 'warning').map(({ rule }: any) => rule),
      ['hidden-instructions', 'overlap'],
    );
    assert.match(scratch.read('.claude/rules/a.md'), /^paths:/m);
    assert.deepEqual(JSON.parse(scratch.read('tools.json')), ownAgent()['tools.json']);
    assert.equal((await scratch.cli('lint', '--fix')).stderr, '');
  });

  it('reads and fixes only the catalog, wherever it lies, and starts no server', async () => {
    const $defs = { Unused: { description: 'An address that nothing refers to. '.repeat(40) } };
    const scratch = new Scratch({
      '~/far.json': [
        { ...tool('get_order', 'Obtiene un pedido por su número.'), inputSchema: { type: 'object', $defs } },
      ],
      '.mcp.json': { mcpServers: { shop: server('near.json') } },
      'near.json': ORDER_TOOLS,
      '.claude/rules/a.md': '---\nglobs: "src/**"\n---\nTypes.\n',
    });
    const flags = ['--catalog', scratch.path('~/far.json'), '--scope', 'project', '--measure', '--fix', '--json'];
    const { json, stderr } = await scratch.cli('lint', ...flags);
    assert.match(stderr, /^context-rent: fixed: Remove the unused definitions[^\n]*\n$/);
    assert.deepEqual(JSON.parse(scratch.read('~/far.json'))[0].inputSchema, { type: 'object' });
    assert.match(scratch.read('.claude/rules/a.md'), /^globs:/m);
    assert.deepEqual([...new Set(json.findings.flatMap(({ subjects }: any) => subjects))], ['far/get_order']);
    // The built program has the language detector's table in a form of its own.
    const { fixes } = json.findings.find(({ rule }: any) => rule === 'missing-when-not');
    assert.match(fixes[0].edits[0].text, /No usar para ____/);
  });

  it('lints catalog files as one setup, and writes SARIF', async () => {
    const scratch = new Scratch({ 'one.json': { tools: ORDER_TOOLS.slice(0, 1) }, 'two.json': ORDER_TOOLS.slice(1) });
    const { json, status } = await scratch.cli(
      'lint',
      '--catalog',
      'one.json',
      '--catalog',
      'two.json',
      '--sarif',
      'out.sarif',
      '--json',
    );
    assert.deepEqual([status, json.findings[0].subjects], [0, ['one/get_order', 'two/find_order']]);
    const [result] = JSON.parse(scratch.read('out.sarif')).runs[0].results;
    assert.deepEqual(
      [result.ruleId, result.level, result.locations[0].physicalLocation.artifactLocation.uri],
      ['overlap', 'warning', 'one.json'],
    );
  });
});
