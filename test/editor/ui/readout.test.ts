import assert from 'node:assert/strict';
import { launch, until, type Editor } from '../harness/editor';
import { prose, Scratch, server, tool } from '../../support/workspace';

const HEAVY = `# Shop\n\n## Style\n\n${prose(20)}\n\n## Releases\n\n${prose(2000)}\n`;

describe('the readout, in the editor', () => {
  let editor: Editor;
  let scratch: Scratch;
  const bar = (pattern: RegExp) =>
    until(`a bar like ${pattern}`, async () => pattern.test((await editor.statusItem('budget'))?.text ?? ''));
  const tooltip = (pattern: RegExp) =>
    until(`a tooltip like ${pattern}`, async () => pattern.exec(await editor.tooltip('budget'))?.input);
  const row = (pattern: RegExp) =>
    until(`a row like ${pattern}`, async () => (await editor.treeRows()).find((it) => pattern.test(it)));

  before(async () => {
    scratch = new Scratch({ 'CLAUDE.md': '# Shop\n\nBe brief.\n', 'AGENTS.md': 'Be brief.\n' }).commit();
    const settings = { 'contextRent.client': 'claude-code', 'contextRent.window': 1_000_000 };
    editor = await launch({ folder: scratch.dir, home: scratch.home, settings });
    await bar(/Claude Code/);
    await editor.openView('Context Rent');
  });
  after(() => editor?.close());

  it('says of a light project that nothing needs doing', async () => {
    await tooltip(/Light: lighter than .* public repositories.*Nothing needs doing/);
    await row(/^Light lighter than/);
    await row(/^Nothing needs doing/);
  });

  it('calls a heavy project heavy far below the line, with its heaviest section and one step', async () => {
    scratch.write({ 'CLAUDE.md': HEAVY });
    await row(/^Heavy heavier than/);
    await row(/^Heaviest: "Releases" in CLAUDE\.md/);
    await row(/^Next: Slim with My Agent/);
    assert.doesNotMatch(await tooltip(/Heavy: heavier than.*Next: Slim with My Agent/), /\bfine\b/);
    assert.equal((await editor.statusItem('budget'))?.kind, undefined);
    await editor.clickTooltipLink('Releases');
    await until('the section', async () =>
      /^Ln 26,/.test((await editor.statusItem('status.editor.selection'))?.text ?? ''),
    );
  });

  it('gives one own figure in the tooltip, the ceiling and the plan', async () => {
    scratch.write({
      'CLAUDE.md': `# Shop\n\n${prose(60)}\n`,
      'context-rent.yaml': 'ceilings:\n  claude-code: { tokens: 9000, reason: Enough }\n',
    });
    const text = await tooltip(/servers take ≈([\d,]+) tokens.*Ceiling: \1 of 9,000 tokens.*left/);
    const own = /servers take ≈([\d,]+)/.exec(text)![1];
    await editor.runCommand('Context Rent: Slimming Plan');
    await editor
      .webview()
      .getByText(new RegExp(`own: ≈?${own}|${own} are the project's own`))
      .first()
      .waitFor();
  });

  it("warns while another agent's ceiling fails, and follows that agent's files", async () => {
    scratch.write({
      'context-rent.yaml': 'ceilings:\n  codex: { tokens: 200, reason: Enough }\n',
      'AGENTS.md': prose(60),
    });
    await bar(/Claude Code · over the ceiling for Codex/);
    assert.equal((await editor.statusItem('budget'))?.kind, 'warning');
    await tooltip(/over its ceiling for Codex.*allows 200/);
    scratch.write({ 'AGENTS.md': 'Be brief.\n' });
    await bar(/Claude Code$/);
  });

  it('leads a deferred tool and its parts with what they cost when used', async () => {
    scratch.write({
      '.mcp.json': { mcpServers: { garden: server('tools.json') } },
      'tools.json': [tool('a_long_name_for_a_light_tool'), tool('dig', prose(8), ['depth'])],
    });
    await editor.treeRow('Measure it').click();
    await editor.clickDialogButton('Measure');
    await row(/· garden measured today/);
    await editor.expand('· garden');
    await editor.expand('· dig');
    await row(/when used · Description/);
    const rows = (await editor.treeRows()).flatMap((it) => /^≈(\d+) when used/.exec(it)?.[1] ?? []).map(Number);
    const [dig, light, parts] = [rows[0], rows.at(-1)!, rows.slice(1, -1)];
    assert.ok(dig > light);
    assert.equal(
      parts.reduce((a, b) => a + b),
      dig,
    );
  });

  it('gives a tiny lower bound one mark', async () => {
    scratch.write({ 'CLAUDE.md': 'Be brief.', '.cursor/mcp.json': { mcpServers: { shop: { command: 'shop' } } } });
    await editor.configure({ 'contextRent.client': 'cursor' });
    await bar(/^≥0(\.0\d)?% · \d+ · Cursor$/);
  });
});
