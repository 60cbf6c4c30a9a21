import assert from 'node:assert/strict';
import { lensesFor } from '../../src/views/lenses';
import { remarkOf, rowsMatching } from '../../src/views/rows';
import { analyse } from '../support/analyse';
import { prose } from '../support/workspace';

const clerk = (fields = '') => `---\nname: clerk\ndescription: Answers questions.\n${fields}---\nCheck the ledger.\n`;

describe('who is talking', () => {
  it("counts a main agent's prompt, tools and model in place of the client's", async () => {
    const report = await analyse({
      '.claude/agents/clerk.md': clerk('tools: Read, Grep\nmodel: claude-sonnet-4-5\n'),
      '.claude/settings.json': { agent: 'clerk' },
    });
    assert.deepEqual([report.model, report.sent.trim()], ['claude-sonnet-4-5', 'Check the ledger.']);
    assert.equal(report.item('subagent:clerk').reason, 'Removed by the tool list of clerk.');
    assert.ok(report.total < 4000);
  });

  it('says so when no file defines the main agent', async () => {
    const { notes } = await analyse({ '.claude/settings.json': { agent: 'nobody' } });
    assert.match(notes.join(), /No file defines the main agent nobody/);
  });

  it("shows a subagent's start as a share of its own window, on its row and lens", async () => {
    const report = await analyse({
      'CLAUDE.md': prose(400),
      '.claude/agents/clerk.md': clerk('tools: Read\nmodel: claude-haiku-4-5\n'),
    });
    const { startTokens, startShare, startComplete, source } = report.item('subagent:clerk');
    assert.ok(startTokens! > report.item('instruction:CLAUDE.md').tokens! / 2);
    assert.deepEqual([startShare, startComplete], [startTokens! / 200_000, true]);
    const words = /starts at ≈[\d,]+ tokens, [\d.]+% of its own window$/;
    const row = rowsMatching(report.analysis, 'clerk')[0]!;
    assert.match(remarkOf(row, undefined, row.start!()), words);
    assert.match((await lensesFor(report.session, report.analysis, source!.path))[0]!.title, words);
  });

  it('calls a start incomplete only if the subagent may use the unmeasured server', async () => {
    const isComplete = async (fields: string) =>
      (
        await analyse({
          '.claude/agents/clerk.md': clerk(fields),
          '.mcp.json': { mcpServers: { a: { command: 'a' } } },
        })
      ).item('subagent:clerk').startComplete;
    assert.deepEqual([await isComplete(''), await isComplete('tools: Read\n')], [false, true]);
  });
});
