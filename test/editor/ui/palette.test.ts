import assert from 'node:assert/strict';
import { Scratch, server } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe('the command palette', () => {
  const [CEILING, AUDIT, MEASURE] = ['Set Ceiling', 'Audit Changed Instructions', 'Measure MCP Servers'];
  let editor: Editor;
  let scratch: Scratch;

  /** Only the rows in view exist, so the list is walked until it comes round. */
  async function offered(): Promise<string> {
    const { page } = editor;
    await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill('>Context Rent: ');
    const focused = page.locator('.quick-input-list .monaco-list-row.focused', { hasText: 'Context Rent: ' });
    const seen = new Set<string>();
    while (!seen.has(await focused.innerText())) {
      seen.add(await focused.innerText());
      await page.keyboard.press('ArrowDown');
    }
    return [...seen].join('\n');
  }

  async function assertOffers(awaited: string, expected: string[]): Promise<void> {
    const titles = await until(awaited, () => offered().then((all) => all.includes(awaited) && all));
    assert.deepEqual(
      [CEILING, AUDIT, MEASURE].filter((title) => titles.includes(title)),
      expected,
    );
  }

  before(async () => {
    scratch = new Scratch({ 'notes.txt': 'Nothing for agents.\n' });
    editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      settings: { 'contextRent.client': 'claude-code' },
    });
    await editor.openView('Context Rent');
    await editor.page.getByText('No agent configuration in this folder').waitFor();
  });
  after(() => editor?.close());

  it('sets no ceiling of nothing from the walkthrough', async () => {
    await editor.pressInWalkthrough('Hold it', 'Set Ceiling');
    await editor.page.locator('.notification-list-item', { hasText: 'nothing to hold' }).waitFor();
    assert.ok(!scratch.exists('context-rent.yaml'));
    await editor.runCommand('View: Close All Editors');
  });

  it('offers a command only once the folder has the files, repository or servers that it needs', async () => {
    await assertOffers('Weigh a Server', []);
    scratch.write({ 'CLAUDE.md': 'Be brief.\n' });
    await assertOffers(CEILING, [CEILING]);
    scratch.commit();
    await assertOffers(AUDIT, [CEILING, AUDIT]);
    scratch.write({ '.mcp.json': { mcpServers: { notes: server('notes.json') } } });
    await assertOffers(MEASURE, [CEILING, AUDIT, MEASURE]);
  });
});
