import assert from 'node:assert/strict';
import { priceFixes } from '../../../src/features/plan/prices';
import { overlap } from '../../../src/lint/rules/overlap';
import type { Choice } from '../../../src/report/item';
import { entriesOf } from '../../../src/views/entries';
import { summarised } from '../../../src/views/serverFindings';
import { analyse } from '../../support/analyse';
import { ORDER_TOOLS, TYPESCRIPT_SERVER } from '../../support/rivals';
import { check, own, tool } from '../../support/ruleTable';
import { Scratch, server, skill, tool as definition } from '../../support/workspace';

const [a, b, c, d, e] = [...'abcde'].map((name) => tool(name, `Does ${name}.`)) as [
  Choice,
  Choice,
  Choice,
  Choice,
  Choice,
];
const found = (...pairs: [Choice, Choice, boolean, string?][]) =>
  check(overlap, {
    opinions: {
      rivalries: pairs.map(([a, b, isSure, judge]) => ({
        a,
        b,
        isSure,
        judge,
        reason: 'their names mean the same',
        interchangeable: false,
      })),
      hasCompared: () => true,
      guidanceOf: () => undefined,
    },
  });
const lines = (findings: ReturnType<typeof found>) =>
  findings.map(({ severity, message }) => `${severity}: ${message}`);

describe('overlap', () => {
  it('warns when sure, asks otherwise, and says who judged', () => {
    assert.deepEqual(lines(found([a, b, true, 'reader'], [a, own(c), false], [d, e, false])), [
      'warning: A model could pick either shop/a or shop/b: their names mean the same, and neither says how to choose. Judged by reader.',
      'info: Could a model pick either shop/c or shop/a? Their names mean the same, and neither says how to choose.',
      'hint: Could a model pick either shop/d or shop/e? Their names mean the same, and neither says how to choose.',
    ]);
  });

  it('gives the second place of two tools with one name', () => {
    const [finding] = found([own(a), own({ ...a }), true]);
    assert.match(finding!.message, /^A model could pick either shop\/a or a second one at [\w.]+:\d+: their/);
  });

  it('leaves two tools alone that each name the other', () => {
    const count = (after: string) =>
      check(overlap, {
        choices: [
          tool('get_crate', 'Gets a crate from the depot. Call it before fetch_crate.'),
          tool('fetch_crate', `Gets a crate from the depot. Call it after ${after}.`),
        ],
      }).length;
    assert.deepEqual([count('get_crate'), count('packing')], [0, 1]);
  });

  it('is one line for a group, which a likely pair does not widen', () => {
    const findings = found([a, b, true], [b, c, true, 'reader'], [a, c, false], [c, d, false], [d, e, false]);
    assert.deepEqual(lines(entriesOf(findings, { choices: [a, b, c, d, e] })), [
      'warning: A model could confuse shop/a, shop/b and shop/c, which do not say how to choose. For the first two, their names mean the same. Judged in part by reader.',
      'hint: 2 pairs look alike, and a model can judge whether they compete: c or d; d or e.',
    ]);
  });

  it('is one warning in Problems for three skills, each of which shows there and has fixes', async () => {
    const names = ['review-pr', 'review-pull-request', 'pr-review'];
    const text = 'Review a pull request for bugs and style problems.';
    const report = await analyse(
      Object.fromEntries(names.map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name, text)])),
    );
    assert.deepEqual(report.problems, ['overlap', 'overlap', 'overlap']);
    const shown = (id: string) => summarised(report.analysis).filter(({ rule }) => rule === id);
    assert.deepEqual(
      shown('overlap').map(({ severity, covers, fixes }) => [severity, covers.length, fixes!.length > 0]),
      [
        ['warning', 2, true],
        ['hint', 2, true],
        ['hint', 2, true],
      ],
    );
    assert.deepEqual(shown('missing-when-not'), []);
    assert.equal((await report.scratch.cli('lint')).stdout.match(/\[overlap\]/g)?.length, 1);
  });

  it('says why turning off a deferred tool raises the total', async () => {
    const filler = (name: string) => definition(name, 'Checks the crate and writes down the result. '.repeat(80));
    const scratch = new Scratch({
      '.mcp.json': { mcpServers: { shop: server('shop.json') } },
      'shop.json': [...ORDER_TOOLS, ...Array.from({ length: 30 }, (_, index) => filler(`crate${index}`))],
      '.claude/settings.json': { env: { ENABLE_TOOL_SEARCH: 'auto' } },
    });
    const { session, analysis } = await analyse(scratch, { measure: true, model: 'claude-sonnet-4-5' });
    const edits = analysis.items.filter(({ name }) => name.startsWith('crate')).flatMap(({ offSwitch }) => offSwitch!);
    const [fix] = await priceFixes(session, analysis, [{ title: 'Turn off', edits }]);
    assert.match(fix!.title, /\(\+[\d,]+ tokens, as Claude Code then stops deferring, and sends 2 tools in full\)$/);
  });
});

describe('the server of a tool in source', () => {
  const undeclared = TYPESCRIPT_SERVER.replace(/const server.*\n/, '');
  const sources = 'sources: ["**/index.ts"]\n';
  for (const [title, files, name] of [
    ['declares itself', { 'src/index.ts': TYPESCRIPT_SERVER }, 'shop'],
    [
      'runs the file',
      {
        'src/index.ts': TYPESCRIPT_SERVER,
        '.mcp.json': { mcpServers: { till: { command: 'tsx', args: ['src/index.ts'] } } },
      },
      'till',
    ],
    ['is a package', { 'src/index.ts': undeclared, 'package.json': { name: '@acme/orders' } }, 'orders'],
    ['is a folder', { 'depot/src/index.ts': undeclared }, 'depot'],
  ] as const) {
    it(`is the one that ${title}`, async () => {
      const report = await analyse({ 'context-rent.yaml': sources, ...files });
      assert.deepEqual(report.finding('overlap').subjects, [`${name}/get_order`, `${name}/find_order`]);
    });
  }

  it("still answers to the file's name under ignore", async () => {
    const { findings } = await analyse({
      'context-rent.yaml': `${sources}ignore:
  - { rule: overlap, subjects: [index/get_order, index/find_order], reason: Known }
  - { rule: missing-when-not, subjects: [index/get_order], reason: Known }\n`,
      'src/index.ts': TYPESCRIPT_SERVER,
    });
    assert.deepEqual(
      findings.filter(({ severity }) => severity !== 'hint').map(({ subjects }) => subjects),
      [['shop/find_order']],
    );
  });

  it('is known under ignore while its file is not read', async () => {
    const { findings } = await analyse({
      'context-rent.yaml': 'ignore:\n  - { rule: overlap, subjects: [shop/get_order, shop/get_orde], reason: Known }\n',
      'src/index.ts': TYPESCRIPT_SERVER,
    });
    assert.deepEqual(
      findings.map(({ subjects }) => subjects),
      [['shop/get_orde']],
    );
  });
});
