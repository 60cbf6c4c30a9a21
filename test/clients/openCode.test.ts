import assert from 'node:assert/strict';
import { OPENCODE_SWITCHES } from '../conformance/fixtures/openCode';
import { globalFolder } from '../../src/clients/opencode/config';
import { analyse as analyseAny } from '../support/analyse';
import { FIXTURE_SERVER, prose, Scratch, skill, type Files } from '../support/workspace';

const analyse = (files: Scratch | Files, options = {}) => analyseAny(files, { client: 'opencode', ...options });

describe('OpenCode', () => {
  it('has no budget for its skill listing', async () => {
    const names = Array.from({ length: 80 }, (_, index) => `task-${index}`);
    const report = await analyse(
      Object.fromEntries(
        names.map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name, 'Sorts it. '.repeat(31))]),
      ),
    );
    assert.equal(report.items.filter(({ text }) => text?.includes('Sorts it.')).length, 80);
    assert.ok(!report.problems.includes('listing-budget'));
  });

  it('warns of a link that was checked out as text, and offers no import, as it follows none', async () => {
    const report = await analyse({ 'AGENTS.md': 'CLAUDE.md', 'CLAUDE.md': prose(2) });
    assert.equal(report.finding('link-as-text').fixes, undefined);
    assert.equal(report.item('instruction:CLAUDE.md').load, 'never');
  });

  it('sends a configured rule whole, whatever its front matter says', async () => {
    const rule = '---\nglobs: "src/**/*.ts"\n---\nUse cents.\n';
    const report = await analyse({ 'opencode.json': { instructions: ['rules/*.md'] }, 'rules/money.md': rule });
    assert.equal(report.item('instruction:rules/money.md').text, rule);
  });

  it('accepts BOM, CRLF, an unquoted colon and keys of other clients', async () => {
    const extra = 'context: fork\nallowed-tools: Read\nx-team: billing\n';
    const text = skill('triage', 'Triage a bug. Use when: unlabelled', extra);
    const report = await analyse({
      '.agents/skills/triage/SKILL.md': text,
      '.agents/skills/ship/SKILL.md': `\ufeff${skill('ship', 'Ships a release.').replaceAll('\n', '\r\n')}`,
    });
    assert.match(report.item('skill:triage').text ?? '', />Triage a bug. Use when: unlabelled</);
    assert.match(report.item('skill:ship').text ?? '', />Ships a release.</);
    assert.deepEqual(report.problems, []);
  });

  it('leaves out a skill with other invalid YAML until the value is quoted', async () => {
    const report = await analyse({ '.agents/skills/ship/SKILL.md': skill('ship', '[Beta] Ships a release.') });
    assert.equal(report.item('skill:ship').load, 'never');
    const fixed = await report.fix('rejected');
    assert.match(fixed.item('skill:ship').text ?? '', />\[Beta\] Ships a release.</);
    assert.deepEqual(fixed.problems, []);
  });

  it('names the files that keep it from starting', async () => {
    const report = await analyse({
      'opencode.json': Buffer.from('\ufeff{}', 'utf16le'),
      '.opencode/agents/lead.md': skill('lead', '[plans, reviews]'),
    });
    assert.deepEqual(
      report.findings
        .filter(({ severity }) => severity === 'error')
        .flatMap(({ subjects }) => subjects)
        .sort(),
      ['.opencode/agents/lead.md', 'opencode.json'],
    );
  });

  it('makes the very edits that conformance proves on the real client', async () => {
    const scratch = new Scratch();
    const filled = (text: string) =>
      JSON.parse(text, (_, value) =>
        typeof value === 'string'
          ? value.replace('%FIXTURE_SERVER%', () => FIXTURE_SERVER).replace('%PROJECT%', () => scratch.dir)
          : value,
      );
    for (const [path, text] of Object.entries(OPENCODE_SWITCHES.before))
      scratch.write({ [path]: path.endsWith('.json') ? JSON.stringify(filled(text)) : text });
    const report = await analyse(scratch, { measure: true });
    const chosen = report.analysis.items.filter(({ id, kind }) =>
      kind === 'tool' ? id.includes('cancel') : id !== 'server:orders',
    );
    await report.apply(chosen.flatMap(({ offSwitch = [] }) => offSwitch));
    assert.deepEqual(JSON.parse(scratch.read('opencode.json')), filled(OPENCODE_SWITCHES.after['opencode.json']));
  });

  it('keeps to the XDG layout on Windows and macOS', () => {
    const windows = { home: 'C:\\Users\\Zoë B', env: { APPDATA: 'C:\\Roaming' }, platform: 'win32' } as const;
    assert.equal(globalFolder(windows), 'C:\\Users\\Zoë B\\.config\\opencode');
    assert.equal(globalFolder({ ...windows, env: { XDG_CONFIG_HOME: 'D:\\config' } }), 'D:\\config\\opencode');
    assert.equal(globalFolder({ home: '/Users/zoe', env: {}, platform: 'darwin' }), '/Users/zoe/.config/opencode');
  });
});
