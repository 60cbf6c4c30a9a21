import assert from 'node:assert/strict';
import peers from '../../src/report/peers.json';
import { standingOf } from '../../src/report/standing';
import { prose, Scratch, server, skill, tool, type Files } from '../support/workspace';

const HEAVY = `# Shop\n\n## Style\n\n${prose(20)}\n\n## Releases\n\n${prose(3000)}\n`;
const report = async (files: Files, ...args: string[]) => (await new Scratch(files).cli('report', ...args)).stdout;

describe('the readout', () => {
  it('places a figure among the quantiles, and claims no more than they show', () => {
    const at = (percentile: number) => standingOf(peers.quantiles.o200k[percentile] + 1, 'o200k');
    assert.deepEqual([at(10).weight, at(60).weight, at(80).weight], ['light', 'middling', 'heavy']);
    assert.deepEqual([at(90).heavierThan, at(100).heavierThan], [90, 100]);
    assert.equal(standingOf(peers.quantiles.o200k[90], 'o200k').heavierThan, 89);
  });

  it('calls a heavy project heavy in a wide window, and names its heaviest section', async () => {
    const text = await report({ 'AGENTS.md': HEAVY }, '--client', 'opencode', '--window', '1000000');
    assert.match(text, /^Heavy: heavier than (9 in 10|all) of \d+ public repositories\.$/m);
    assert.match(text, /^Heaviest: "Releases" in AGENTS\.md.*\nNext: "context-rent slim --client opencode"/m);
    assert.doesNotMatch(text, /\bfine\b/);
  });

  it('names a section of the heaviest file, though a lighter file has a longer one', async () => {
    const index = Array.from({ length: 30 }, (_, at) => `## Page ${at}\n\n${prose(at + 1)}\n`).join('\n');
    const text = await report({ 'CLAUDE.md': `@index.md\n\n## Style\n\n${prose(50)}\n`, 'index.md': index });
    assert.match(text, /^Heaviest: "Page 29" in index\.md, at ≈\d+ of that file's ≈[\d,]+ tokens\.$/m);
  });

  it("accounts for a heaviest part that this machine's paths make larger than the own tokens", async () => {
    const names = Array.from({ length: 20 }, (_, at) => `s${at}`);
    const skills = Object.fromEntries(names.map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name, prose(1))]));
    const text = await report(skills, '--client', 'gemini');
    const figures = /servers take ≈([\d,]+) .* they come to ≈([\d,]+)\..*\nHeaviest: .* at ≈([\d,]+)/.exec(text)!;
    const [own, here, heaviest] = figures.slice(1).map((figure) => Number(figure.replace(',', '')));
    assert.ok(own < heaviest && heaviest <= here, text);
    assert.doesNotMatch(await report({ ...skills, 'GEMINI.md': prose(40) }, '--client', 'gemini'), /they come to/);
  });

  it('says that nothing needs doing only when nothing does', async () => {
    const light = { 'CLAUDE.md': 'Be brief.' };
    assert.match(await report(light), /^Light: lighter than[^]*^Nothing needs doing/m);
    for (const [files, step] of [
      [{ '.mcp.json': { mcpServers: { shop: { command: 'shop' } } } }, /Light so far[^]*Next: .*--measure/],
      [{ '.mcp.json': '{ "a": {} "b": {} }' }, /Light so far: .*broken is not counted[^]*Next: mend the file/],
      [
        { '.mcp.json': { mcpServers: { shop: { comand: 'shop' } } } },
        /Light so far: .*broken[^]*Next: mend the MCP server/,
      ],
      [{ '~/.claude/CLAUDE.md': HEAVY }, /Your personal ones take[^]*Next: trim your personal/],
      [{ 'context-rent.yaml': 'ceilings: { claude-code: { tokens: 1, reason: Tight } }' }, /Next: .*plan/],
    ] as const)
      assert.match(await report({ ...light, ...files }), step);
  });

  it('names a heavy server, and says that the sample has none', async () => {
    const files = { '.gemini/settings.json': { mcpServers: { shop: server('tools.json') } } };
    const tools = Array.from({ length: 60 }, (_, index) => tool(`tool_${index}`, prose(40)));
    assert.match(
      await report({ ...files, 'tools.json': tools }, '--client', 'gemini', '--measure'),
      /Heavy: .*whose servers were not measured[^]*Heaviest: the server shop.*\nNext: "context-rent plan/,
    );
  });

  for (const client of ['claude-code', 'codex', 'opencode', 'gemini', 'copilot', 'vscode-chat', 'cursor'])
    it(`gives one own figure in every command for ${client}`, async () => {
      const scratch = new Scratch({
        'AGENTS.md': `# Shop\n\n${prose(30)}\n`,
        'CLAUDE.md': '@AGENTS.md\n',
        'GEMINI.md': '@AGENTS.md\n',
        '.claude/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.'),
        '.agents/skills/ship/SKILL.md': skill('ship', 'Ships a parcel.'),
        '.gitignore': 'CLAUDE.local.md\n',
        'CLAUDE.local.md': prose(5),
        '~/.claude/CLAUDE.md': prose(5),
      }).commit();
      const json = async (...args: string[]) => (await scratch.cli(...args, '--client', client, '--json')).json;
      const { ownTokens } = await json('report');
      const audited = (await json('audit')).clients.find((it: any) => it.client === client);
      const slim = /is sent ([\d,]+) tokens/.exec((await scratch.cli('slim', '--client', client)).stdout)![1];
      const others = [(await json('plan')).ownBefore, audited.before, Number(slim.replace(',', ''))];
      others.push((await json('ceiling', '--reason', 'Enough')).used);
      assert.deepEqual(others, [ownTokens, ownTokens, ownTokens, ownTokens]);
    });
});
