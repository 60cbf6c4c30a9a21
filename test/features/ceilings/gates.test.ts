import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { changesSince } from '../../../src/features/changes/changes';
import { check } from '../../../src/features/ceilings/check';
import { planCeiling } from '../../../src/features/ceilings/setCeiling';
import { RULE_IDS } from '../../../src/report/rules';
import { reviewOf } from '../../../src/features/evals/review';
import { projectFileEdits } from '../../../src/project/projectFile';
import { analyse } from '../../support/analyse';
import { prose, ROOT, Scratch, server, skill, tool, type Files } from '../../support/workspace';

const YAML = 'context-rent.yaml';
const ceiling = (key: string) => `ceilings:\n  ${key}: { tokens: 9000, reason: First }\n`;
const agent = (fields: string) => ({
  [YAML]: `client: a\nagents:\n  a: { model: claude-opus-4-5, ${fields} }\n${ceiling('a')}`,
  'prompts/system.md': 'You are a shop assistant.\n',
});
const claude = (files: Files) => ({ [YAML]: ceiling('claude-code'), 'CLAUDE.md': 'Be brief.\n', ...files });

async function checked(source: Files | Scratch, base?: string) {
  const { session, analysis } = await analyse(source);
  const result = await check(session, analysis, { base });
  return { ...result, session, analysis, text: result.failures.map(({ message }) => message).join('\n') };
}

describe('a ceiling that is exceeded', () => {
  it("names the command that raises this one, and not the default agent's", async () => {
    const scratch = new Scratch({
      [YAML]: 'client: codex\nceilings:\n  claude-code: { tokens: 1, reason: First }\n',
      'CLAUDE.md': 'Be brief.\n',
    });
    const [, command = ''] = /"context-rent (ceiling .*?)"/.exec((await checked(scratch)).text) ?? [];
    await scratch.cli(...command.split(' '));
    assert.equal((await checked(scratch)).text, '');
  });
});

describe('a gate that could not count', () => {
  const faults: Record<string, [Files, RegExp]> = {
    'a mistyped system path': [
      agent('system: [prompt/system.md]'),
      /^context-rent.yaml:3: prompt\/system.md .*mean "prompts\/system.md"/,
    ],
    'a mistyped tools path': [{ ...agent('tools: tool.json'), 'tools.json': [] }, /tool.json .*mean "tools.json"/],
    'an unmatched glob': [agent('system: "prompts/*.txt"'), /prompts\/\*.txt .*matches no file/],
    'a broken tools file': [{ ...agent('tools: tools.json'), 'tools.json': '[{' }, /tools.json cannot be counted/],
    'a tool without a name': [
      { ...agent('tools: tools.json'), 'tools.json': [tool('a'), { description: 'b' }] },
      /counted in part/,
    ],
    'a broken MCP file': [claude({ '.mcp.json': '{"mcpServers": {' }), /\.mcp\.json is rejected/],
    'a dismissed one': [
      claude({ '.mcp.json': '{', [YAML]: 'rules: { broken-file: off }\n' }),
      /\.mcp\.json is rejected/,
    ],
    'an invalid server': [claude({ '.mcp.json': { mcpServers: { db: { comand: 'x' } } } }), /leaves out the server db/],
    'broken settings': [claude({ '.claude/settings.json': '{' }), /settings\.json is rejected/],
    'a broken Codex config': [{ [YAML]: ceiling('codex'), '.codex/config.toml': '[mcp' }, /config\.toml is rejected/],
    'an unknown agent': [claude({ [YAML]: 'client: claude-cod\n' }), /unknown agent "claude-cod".*mean "claude-code"/],
    'a broken project file': [claude({ [YAML]: 'ceilings: [' }), /^context-rent.yaml:1: it is not valid YAML/],
  };
  for (const [name, [files, cause]] of Object.entries(faults))
    it(`fails check, ceiling and review on ${name}`, async () => {
      const { ok, failures, text, session, analysis } = await checked(files);
      assert.deepEqual([ok, failures.length], [false, 1], text);
      assert.match(text, cause);
      await assert.rejects(
        planCeiling(session, analysis, { reason: 'Second' }),
        new RegExp(cause.source.replace('^', '')),
      );
      const { verdicts } = await reviewOf(session, analysis);
      assert.deepEqual(
        verdicts.filter(({ verdict }) => verdict === 'pass'),
        [],
      );
    });

  it('exits 1 from check, and 2 from ceiling, which writes nothing', async () => {
    const files = agent('system: [prompt/system.md]');
    const project = new Scratch(files);
    const { status, stdout } = await project.cli('check');
    assert.equal(status, 1);
    assert.match(stdout, /Failed: .*prompt\/system\.md/);
    assert.equal((await project.cli('ceiling', '--reason', 'Second')).status, 2);
    assert.equal(project.read(YAML), files[YAML]);
  });

  it("names an unknown ceiling, another agent's path, and a file outside the counted folder", async () => {
    assert.match((await checked({ [YAML]: ceiling('codx') })).text, /unknown agent "codx".*mean "codex"/);
    assert.match((await checked({ [YAML]: 'agents: { a: {}, b: { system: gone.md } }\n' })).text, /gone\.md/);
    const outside = { ...agent('system: ../shared.md'), '../shared.md': 'Shared.\n' };
    assert.match((await checked(outside)).text, /shared\.md: .*outside the folder/);
    assert.deepEqual((await analyse(outside, { scope: 'project' })).problems, []);
  });

  it('passes over hooks, personal files, and the files of a client that it does not gate', async () => {
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'date' }] }] };
    const { text, ok } = await checked(
      claude({
        '.claude/settings.json': { hooks },
        '.claude/settings.local.json': '{',
        '~/.claude/settings.json': '{',
        '.cursor/mcp.json': '{',
      }),
    );
    assert.deepEqual([ok, text], [true, '']);
  });

  it('passes the change that mends the project file, and says what it could not compare', async () => {
    const project = new Scratch(claude({ [YAML]: 'ceilings: [' })).commit().write(claude({}));
    const { ok, notes } = await checked(project, 'HEAD');
    assert.ok(ok);
    assert.match(notes.join(), /was broken at HEAD/);
  });
});

describe('names in the project file', () => {
  const files = {
    'CLAUDE.md': '# Project\n\n## Releasing `v2`\n\nTag it.\n\n## Style\n\nTabs.\n',
    'src/server.ts': 'export {};\n',
    'saved/shop.json': [tool('pay')],
    'tools.json': { tools: [tool('track')] },
    '.mcp.json': { mcpServers: { parcels: server('tools.json') } },
    '.claude/skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'),
    '.codex/config.toml': 'model = "qwen3-coder"\n[mcp_servers.tracker]\ncommand = "tracker"\n',
    '~/.claude/skills/diary/SKILL.md': skill('diary', 'Keeps a diary.'),
  };
  const warnings = async (yaml: string, options = {}, more = {}) =>
    (await analyse({ ...files, ...more, [YAML]: yaml }, { client: 'claude-code', ...options })).findings.filter(
      ({ rule }) => rule === 'unknown-name',
    );

  it('warns on the line of each that matches nothing, with the nearest match', async () => {
    const lines = [
      ['rules: { overlaps: error }', 'overlap'],
      ['ignore:'],
      ['  - { rule: overlpa, reason: x }', 'overlap'],
      ['  - { rule: overlap, subjects: [ship, parcels/trak], reason: x }', 'parcels/track'],
      ['  - { rule: overlap, subjects: [trackr/find], reason: x }', 'tracker/find'],
      ['  - { rule: cut-off, subjects: [shipp], reason: x }', 'ship'],
      ['upfront:'],
      ['  - { item: CLAUDE.md#stlye, reason: x }', 'CLAUDE.md#style'],
      ['  - { item: CLAUD.md, reason: x }', 'CLAUDE.md'],
      ['unmeasured:'],
      ['  - { server: traker, reason: x }', 'tracker'],
      ['  - { server: nope, reason: x }', ''],
      ['sources: [srv/**/*.ts]', 'src/**/*.ts'],
      ['models: { claude-opsu-4-5: { window: 1000 } }', 'claude-opus-4-5'],
      ['agents: { a: { model: gpt-4oo } }', 'gpt-4o'],
      ['ceilings:'],
      ['  codx: { tokens: 1, reason: x }', 'codex'],
      ['  server:parcel: { tokens: 1, reason: x }', 'server:parcels'],
      ['  gemini: { tokens: 1, reason: x, model: gemini-2.5-prro }', 'gemini-2.5-pro'],
    ];
    const found = await warnings(lines.map(([line]) => line).join('\n'), { measure: true });
    assert.deepEqual(
      found
        .map(
          ({ source, message, severity }) => [source!.line, /mean "(.*?)"/.exec(message)?.[1] ?? '', severity] as const,
        )
        .sort(([a], [b]) => a - b),
      lines.flatMap(([, nearest], index) => (nearest === undefined ? [] : [[index + 1, nearest, 'warning']])),
    );
  });

  it("is silent on another client's names, unmeasured servers, and what the scope leaves out", async () => {
    const yaml = `
agents: { a: { model: local-7b }, b: { model: other, window: 8000 } }
sources: src/**/*.ts
models: { qwen3-coder: { window: 9000 }, local-7b: { window: 9000 }, anthropic/claude-opus-4.5: { input: 1 } }
ceilings: { codex: { tokens: 1, reason: x, model: qwen3-coder }, "server:tracker": { tokens: 1, reason: x } }
unmeasured: [{ server: tracker, reason: x }]
upfront:
${['./CLAUDE.md', 'CLAUDE.md#releasing-v2', 'Style', '#style', 'skill:ship', 'parcels', 'diary', 'find_open_tickets'].map((item) => `  - { item: "${item}", reason: x }`).join('\n')}
ignore:
  - { rule: overlap, subjects: [tracker/find, parcels/track, shop/pay, server/open_tool, diary], reason: x }
  - { rule: unknown-tool, subjects: [CLAUDE.md, gone_tool], reason: x }
  - { rule: ceiling, subjects: [retired], reason: x }
rules: { listing-budget: off }
`;
    for (const scope of ['all', 'project']) assert.deepEqual(await warnings(yaml, { scope, alone: true }), []);
    const broken = { '.mcp.json': '{"mcpServers": {"parcels": ' };
    assert.deepEqual(await warnings('unmeasured: [{ server: parcels, reason: x }]', {}, broken), []);
  });

  it('knows every rule of the manual', () => {
    const manual = fs.readFileSync(path.join(ROOT, 'docs/rules.md'), 'utf8');
    assert.deepEqual(RULE_IDS.toSorted(), [...manual.matchAll(/^### ([a-z-]+)$/gm)].map(([, id]) => id).sort());
  });
});

describe('context-rent.yml with a quoted version', () => {
  const YML = 'context-rent.yml';
  const text = 'version: "1"\nceilings:\n  claude-code: { tokens: 1, reason: First }\n';

  it('is read, written to, and found in a git revision', async () => {
    const project = new Scratch({ [YML]: text, 'CLAUDE.md': prose(3) }).commit();
    assert.deepEqual(
      (await checked(project)).failures.map(({ kind }) => kind),
      ['ceiling'],
    );
    assert.equal((await project.cli('ceiling', '--reason', 'Second')).status, 0);
    const { analysis, apply } = await analyse(project);
    const { problems } = await apply(
      projectFileEdits(analysis.project, 'add-to-list', ['ignore'], { rule: 'overlap', reason: 'x' }),
    );
    assert.deepEqual([problems, project.exists(YAML)], [[], false]);
    assert.match(project.read(YML), /^version: "1"\n[^]*Second[^]*overlap/);
    project.write({ [YML]: text.replace('tokens: 1', 'tokens: 900') });
    assert.match((await checked(project, 'HEAD')).text, /raised from 1 to 900 without a new reason/);
  });

  it('is not passed over in silence beside a context-rent.yaml', async () => {
    const { finding } = await analyse({ [YML]: text, [YAML]: 'version: 1\n' });
    assert.match(finding('broken-file').message, /context-rent\.yml is not read/);
  });
});

describe('diff with files that git does not hold', () => {
  it('counts new ignored and untracked files after only, and older ignored ones on both sides', async () => {
    const project = new Scratch({
      '.gitignore': '*.local.md\n.claude/skills/\n',
      'CLAUDE.md': prose(3),
      '.claude/skills/old/SKILL.md': skill('old', 'Packs a parcel.'),
    }).commit();
    const { total: before } = await analyse(project);
    project.write({
      'CLAUDE.local.md': prose(5),
      '.claude/skills/new/SKILL.md': skill('new', 'Ships a parcel.'),
      '.claude/rules/untracked.md': prose(2),
    });
    const { session, analysis, total: after } = await analyse(project);
    const { difference } = await changesSince(session, analysis, 'HEAD');
    assert.deepEqual([difference.before, difference.after], [before, after]);
    assert.deepEqual(
      difference.items
        .filter((item) => item.before === 0 && item.after)
        .map(({ name }) => name)
        .sort(),
      ['.claude/rules/untracked.md', 'CLAUDE.local.md', 'new'],
    );
  });
});
